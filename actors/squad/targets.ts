import type { Field } from "../../field/field.ts";
import { enemyNamed } from "../../field/movement/enemies.ts";
import { invalid, noSuch, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";

/** Why a side cannot attack a squad, if it cannot. */
export function refuseTarget(field: Field, side: string, target: string): Refusal | undefined {
  if (!field.anchors.has(target)) return noSuch("squad", target);
  if (!enemyNamed(field, side, target))
    return invalid(`squad ${quote(target)} is no enemy of the side ${quote(side)}`);
}
