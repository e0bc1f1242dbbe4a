import type { Modifier } from "../../model/modifier.ts";

/** A modifier in force on a squad or a unit. */
export type AppliedModifier = {
  /** Unique in the battle: the id that it was given, unless another has that already. */
  id: string;
  on: "squad" | "unit";
  target: string;
  modifier: Modifier;
  /** The tick at which it expires. */
  until: number | null;
};

/** What a unit's modifiers come to, where that cannot be kept in its row. */
export type Adjustment = Pick<Modifier, "offset" | "facing">;

/** Modifiers in force, by id and by what they are on. */
export class Modifiers {
  readonly byId = new Map<string, AppliedModifier>();
  private readonly byTarget = {
    squad: new Map<string, AppliedModifier[]>(),
    unit: new Map<string, AppliedModifier[]>(),
  };

  on(kind: AppliedModifier["on"], target: string | null): readonly AppliedModifier[] {
    return (target !== null && this.byTarget[kind].get(target)) || NO_MODIFIERS;
  }

  /** The one of that id on a target. */
  find(kind: AppliedModifier["on"], target: string, name: string): AppliedModifier | undefined {
    return this.on(kind, target).find(({ id, modifier }) => name === (modifier.id ?? id));
  }

  add(applied: AppliedModifier): void {
    const byPriority = (a: AppliedModifier, b: AppliedModifier): number =>
      (a.modifier.priority ?? 0) - (b.modifier.priority ?? 0);
    this.byId.set(applied.id, applied);
    this.byTarget[applied.on].set(
      applied.target,
      [...this.on(applied.on, applied.target), applied].sort(byPriority),
    );
  }

  removeAll(kind: AppliedModifier["on"], target: string): void {
    for (const { id } of this.on(kind, target)) this.byId.delete(id);
    this.byTarget[kind].delete(target);
  }

  remove(applied: AppliedModifier): void {
    const rest = this.on(applied.on, applied.target).filter((other) => other !== applied);
    this.byId.delete(applied.id);
    if (rest.length > 0) this.byTarget[applied.on].set(applied.target, rest);
    else this.byTarget[applied.on].delete(applied.target);
  }
}

export const NO_MODIFIERS: readonly AppliedModifier[] = [];
