import type { Handlers } from "../../actors/feature.ts";
import type { Departure } from "../../actors/news.ts";
import type { Needs } from "../../actors/world.ts";
import { reportPosition, setPositions } from "../../field/units/positions.ts";
import { recordOf, rowOf } from "../../field/units/unit-table.ts";
import { accept, noSuch, refuse, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { formationIdOf } from "../../model/troops.ts";

type Deps = Needs<"field" | "formations" | "departures">;

/** Requests about single units. */
export function unitHandlers(deps: Deps): Handlers {
  const { field } = deps;
  const remove = (unit: string, departure: Departure): Result => {
    if (!field.rows.has(unit)) return noSuch("unit", unit);
    deps.departures.removeUnits([unit], departure);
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
    setPositions: (request) => setPositions(field, request),
    appoint({ formation, unit }) {
      if (!deps.formations.get(formation)) return noSuch("formation", formation);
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
      deps.formations.send(formation, { type: "APPOINT", unit });
      return accept();
    },
  };
}
