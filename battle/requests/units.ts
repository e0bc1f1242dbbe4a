import { removeUnits } from "../../actors/squad/departures.ts";
import { addModifier, refuseModifier, removeModifier } from "../../features/modifiers/index.ts";
import type { Handlers } from "../../actors/feature.ts";
import { reportPosition } from "../../actors/positions.ts";
import { formationIdOf } from "../../actors/squad/squad-index.ts";
import type { Departure, World } from "../../actors/world.ts";
import { recordOf, rowOf } from "../../field/units/unit-table.ts";
import { accept, refuse, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { alreadyTaken, noSuch, refuseUnknownSquad, refuseUnknownUnit } from "./checks.ts";

/** Requests about single units and their intents. */
export function unitHandlers(world: World): Handlers {
  const { field } = world;
  const remove = (unit: string, departure: Departure): Result => {
    if (!field.rows.has(unit)) return noSuch("unit", unit);
    removeUnits(world, [unit], departure);
    return accept();
  };
  return {
    kill: ({ unit }) => remove(unit, "died"),
    dismiss: ({ unit }) => remove(unit, "dismissed"),
    setPosition({ unit, at }) {
      if (!field.rows.has(unit)) return noSuch("unit", unit);
      const row = rowOf(field, unit);
      reportPosition(field, row, at);
      field.staleRows?.add(row);
      return accept();
    },
    appoint({ formation, unit }) {
      if (!world.formations.get(formation)) return noSuch("formation", formation);
      const record = unit === null ? null : recordOf(field, unit);
      if (record === undefined) return noSuch("unit", unit ?? "");
      if (record && (record.squad === null || formationIdOf(record) !== formation)) {
        return refuse(
          "invalid",
          `unit ${quote(record.id)} is not in a squad of formation ${quote(formation)}`,
        );
      }
      if (record?.rank === "companion")
        return refuse("noAuthority", `unit ${quote(record.id)} is a companion, and cannot be a captain`);
      world.formations.send(formation, { type: "APPOINT", unit });
      return accept();
    },
    addModifier({ squad, unit, modifier }) {
      const target = squad ?? unit;
      if (target === undefined || (squad !== undefined && unit !== undefined))
        return refuse("invalid", "name one `squad` or one `unit`");
      const refusal =
        (squad === undefined ? refuseUnknownUnit(world, target) : refuseUnknownSquad(world, target)) ??
        refuseModifier(world, squad === undefined ? "unit" : "squad", target);
      if (refusal) return refusal;
      if (modifier.id !== undefined && field.modifiers.byId.has(modifier.id))
        return alreadyTaken("modifier", modifier.id);
      return {
        ok: true,
        modifier: addModifier(world, squad === undefined ? "unit" : "squad", target, modifier),
      };
    },
    removeModifier({ modifier }) {
      if (!field.modifiers.byId.has(modifier)) return noSuch("modifier", modifier);
      removeModifier(world, modifier);
      return accept();
    },
  };
}
