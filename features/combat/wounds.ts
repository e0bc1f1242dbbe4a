import type { Needs } from "../../actors/world.ts";
import { troopOf } from "../../field/units/modifiers.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import type { DamageRule, HitKind } from "../../model/combat.ts";
import { syncResult } from "../../model/host-code.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { quote } from "../../model/text.ts";

/** A sum of fractions may fall this far short of a unit's health and still kill it. */
const ROUNDING = 1e-9;

type Deps = Needs<"field" | "registry" | "views" | "departures" | "log" | "publish">;

export type SavedWounds = { taken: Float64Array; hasRule: boolean; hasRuleFailed: boolean };

/** The damage that units have taken, from built-in combat and from the host. */
export class Wounds {
  /** By row, in foot soldiers' health. It is empty until it is first needed. */
  private taken = new Float64Array(0);
  /** Those whose wounds have come to their health, by row, each with its killer. */
  private readonly dying = new Map<number, string | null>();
  private hasRuleFailed = false;

  constructor(private readonly deps: Deps) {}

  get isInUse(): boolean {
    return this.taken.length > 0;
  }

  /** The share of its health that a unit has left. */
  healthAt(row: number): number {
    return Math.max(0, 1 - (this.taken[row] ?? 0) / this.fullHealth(row));
  }

  readHealth(into: Float64Array): void {
    for (let row = 0; row < into.length; row++) if (this.taken[row] > 0) into[row] = this.healthAt(row);
  }

  reset(row: number): void {
    if (row < this.taken.length) this.taken[row] = 0;
  }

  /** Has a unit keep its share of a full health that has changed. */
  rescale(row: number, factor: number): void {
    if (row < this.taken.length) this.taken[row] *= factor;
  }

  /** A hit of built-in combat, which the host's rule may reckon its own way. */
  strike(row: number, from: number, kind: "melee" | "missile", amount: number): void {
    const { field, registry } = this.deps;
    const reckoned = registry.damage && this.reckon(registry.damage, row, from, kind, amount);
    this.add(row, reckoned ?? amount, kind, recordAt(field, from).id);
  }

  /** Below 0 it heals, which is no hit. Nobody falls until `removeDead`. */
  add(row: number, amount: number, kind: HitKind, by: string | null): void {
    const { field, publish } = this.deps;
    if (row >= this.taken.length) this.makeRoom(this.taken);
    this.taken[row] = Math.max(0, this.taken[row] + amount);
    if (amount < 0) return;
    publish({ type: "unit.hit", unit: recordAt(field, row).id, by, amount, kind });
    if (this.taken[row] >= this.fullHealth(row) - ROUNDING && !this.dying.has(row)) this.dying.set(row, by);
  }

  removeDead(): void {
    const { field, departures } = this.deps;
    if (this.dying.size === 0) return;
    const units = Array.from(this.dying.keys(), (row) => recordAt(field, row).id);
    departures.removeUnits(units, "died", [...this.dying.values()]);
    this.dying.clear();
  }

  save(): SavedWounds {
    const { field, registry } = this.deps;
    // Its length must not depend on when it last grew, which a restored battle does not share.
    if (this.isInUse && this.taken.length < field.records.length) this.makeRoom(this.taken);
    const taken = this.taken.subarray(0, field.records.length);
    return {
      taken,
      hasRule: field.settings.combat === "builtin" && registry.damage !== undefined,
      hasRuleFailed: this.hasRuleFailed,
    };
  }

  restore({ taken, hasRule, hasRuleFailed }: SavedWounds): void {
    if (hasRule && !this.deps.registry.damage)
      throw new InputError("The snapshot needs the registry that it was taken with: it has no `damage`");
    if (taken.length > 0) this.makeRoom(taken);
    this.hasRuleFailed = hasRuleFailed;
  }

  private makeRoom(taken: Float64Array): void {
    this.taken = new Float64Array(this.deps.field.units.x.length);
    this.taken.set(taken);
  }

  private fullHealth(row: number): number {
    return troopOf(this.deps.field, recordAt(this.deps.field, row)).health;
  }

  /** Where the rule fails, the hit does its usual damage. Only the first failure is logged, since there may be thousands. */
  private reckon(
    rule: DamageRule,
    row: number,
    from: number,
    kind: "melee" | "missile",
    amount: number,
  ): number | undefined {
    const { views, log } = this.deps;
    const describe = (): string | undefined => {
      if (this.hasRuleFailed) return undefined;
      this.hasRuleFailed = true;
      return "The registry's damage failed, and wherever it does a hit does its usual damage";
    };
    return log.tryHostCode(describe, () => {
      const given = syncResult(rule({ by: views.unit(from), unit: views.unit(row), kind, amount }));
      if (typeof given === "number" && given >= 0) return Math.min(given, LIMITS.health);
      throw new Error(
        `it gave ${typeof given === "string" ? `the text ${quote(given)}` : String(given)}, and damage must be a number from 0`,
      );
    });
  }
}
