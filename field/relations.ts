import type { Relation, SidePair } from "../model/relation.ts";

/** Who is friend and who is foe. Sides are enemies until the host says otherwise, and each is its own ally. */
export class Relations {
  /** Rises with each change. */
  version = 0;
  /** Pairs that are not enemies. */
  size = 0;
  private readonly bySide = new Map<string, Map<string, Relation>>();

  between(a: string, b: string): Relation {
    return a === b ? "ally" : (this.bySide.get(a)?.get(b) ?? "enemy");
  }

  areEnemies(a: string, b: string): boolean {
    return this.between(a, b) === "enemy";
  }

  areAllies(a: string, b: string): boolean {
    return this.between(a, b) === "ally";
  }

  set(a: string, b: string, relation: Relation): void {
    this.size += Number(this.areEnemies(a, b)) - Number(relation === "enemy");
    this.version++;
    for (const [side, other] of [
      [a, b],
      [b, a],
    ]) {
      const others = this.bySide.get(side) ?? new Map<string, Relation>();
      if (relation === "enemy") others.delete(other);
      else others.set(other, relation);
      if (others.size > 0) this.bySide.set(side, others);
      else this.bySide.delete(side);
    }
  }

  /** Each pair once, in an order that does not depend on history. */
  list(): SidePair[] {
    const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);
    return [...this.bySide]
      .sort(byName)
      .flatMap(([a, others]) =>
        [...others].sort(byName).flatMap(([b, relation]) => (a < b ? { a, b, relation } : [])),
      );
  }
}
