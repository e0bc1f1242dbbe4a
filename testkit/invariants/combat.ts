import type { UnitView } from "../../index.ts";
import { quote } from "../../model/text.ts";
import type { Invariant, Moment } from "../invariant.ts";

/** A unit as it is, or as it last was. */
const lastSeen = ({ units, before, events }: Moment, id: string | null): UnitView | undefined =>
  units.get(id ?? "") ??
  events.flatMap((event) => (event.type === "unit.died" && event.unit === id ? event.last : []))[0] ??
  before.units.get(id ?? "");

export const onlyEnemiesFight: Invariant = {
  name: "only-enemies-fight",
  about: "Built-in combat strikes and shoots only at enemies.",
  check(now) {
    // A host's mode may answer a hit by changing sides or relations, in the same tick.
    if (now.events.some(({ type }) => type === "relation.changed")) return;
    for (const event of now.events) {
      if (event.type !== "unit.hit" || event.kind === "host") continue;
      const [by, unit] = [lastSeen(now, event.by), lastSeen(now, event.unit)];
      if (by && unit && now.battle.relation(by.side, unit.side) !== "enemy")
        return `unit ${quote(by.id)} hit unit ${quote(unit.id)}, who is no enemy`;
    }
  },
};

export const hitsExplainWounds: Invariant = {
  name: "hits-explain-wounds",
  about: "A unit loses health only to the hits that are reported, and no more than they add up to.",
  watch() {
    let fullHealth: Map<string, number> | undefined;
    return ({ battle, units, before, events }) => {
      fullHealth ??= new Map(battle.troops().map(({ name, health }) => [name, health]));
      for (const { id, troop, health = 1 } of units.values()) {
        const lost = ((before.units.get(id)?.health ?? 1) - health) * (fullHealth.get(troop) ?? NaN);
        if (lost <= 0) continue;
        const hits = events.reduce(
          (sum, it) => sum + (it.type === "unit.hit" && it.unit === id ? it.amount : 0),
          0,
        );
        if (!(lost <= hits + 1e-6)) return `unit ${quote(id)} lost ${lost} of health to hits of ${hits}`;
      }
    };
  },
};
