import type { Handlers } from "../../actors/feature.ts";
import type { Departure } from "../../actors/news.ts";
import type { Needs } from "../../actors/world.ts";
import { reportFacing } from "../../field/units/facings.ts";
import { reportPosition, setPositions } from "../../field/units/positions.ts";
import { recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import { accept, invalid, noAuthority, noSuch, type Result } from "../../model/result.ts";
import { subjectOf } from "../../model/subject.ts";
import { quote } from "../../model/text.ts";
import { formationIdOf } from "../../model/troops.ts";

/** Requests about single units. */
export function unitHandlers({
  field,
  formations,
  squads,
  departures,
}: Needs<"field" | "squads" | "formations" | "departures">): Handlers {
  const remove = (unit: string, departure: Departure, by?: string): Result => {
    departures.removeUnits([unit], departure, [by ?? null]);
    return accept();
  };
  return {
    kill: ({ unit, by }) => remove(unit, "died", by),
    dismiss: ({ unit }) => remove(unit, "dismissed"),
    setPosition({ unit, at, facing }) {
      reportFacing(field, rowOf(field, unit), facing);
      reportPosition(field, rowOf(field, unit), at);
      field.staleRows?.add(rowOf(field, unit));
      return accept();
    },
    setData(request) {
      const subject = subjectOf(request);
      if (!subject.ok) return subject;
      if (subject.on === "squad") squads.data.set(subject.target, request.data);
      else recordAt(field, rowOf(field, subject.target)).data = request.data;
      return accept();
    },
    setPositions: (request) => setPositions(field, request),
    appoint({ formation, unit }) {
      if (!formations.get(formation)) return noSuch("formation", formation);
      const record = recordOf(field, unit);
      if (record && (record.squad === null || formationIdOf(record) !== formation))
        return invalid(`unit ${quote(record.id)} is not in a squad of formation ${quote(formation)}`);
      if (record?.rank === "companion")
        return noAuthority(`unit ${quote(record.id)} is a companion, and cannot be a captain`);
      formations.send(formation, { type: "APPOINT", unit });
      return accept();
    },
  };
}
