import type { Field } from "../../field/field.ts";
import { enemyNamed } from "../../field/movement/enemies.ts";
import { anchorOf, recordOf } from "../../field/units/unit-table.ts";
import { invalid, noSuch, refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";

/** Why a side cannot attack a squad, if it cannot. */
export function refuseTarget(field: Field, side: string, target: string): Refusal | undefined {
  if (!field.anchors.has(target)) return noSuch("squad", target);
  if (!enemyNamed(field, side, target))
    return invalid(`squad ${quote(target)} is no enemy of the side ${quote(side)}`);
}

/** Why a squad cannot follow a unit, if it cannot. */
export function refuseCaptain(field: Field, squad: string, unit: string): Refusal | undefined {
  const record = recordOf(field, unit);
  if (!record && field.anchors.has(unit))
    return refuse("unknown", `${quote(unit)} is a squad; to follow it, name one of its members as the unit`);
  if (!record) return noSuch("unit", unit);
  if (record.squad === squad && anchorOf(field, squad).rows.length === 1)
    return invalid(
      `unit ${quote(unit)} is the only member of squad ${quote(squad)}, so nobody would follow it`,
    );
}
