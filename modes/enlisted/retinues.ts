import type { Anchor } from "../../field/movement/anchor.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import { formationIdOf } from "../../model/troops.ts";
import type { ArmyCache } from "./army-cache.ts";
import { isOfParty } from "./enlistment.ts";
import type { PlacingDeps } from "./placing.ts";
import { isNear, marchBehind, regroupSurvivors } from "./ranks.ts";

/** Squads of retinue that have lost their commander. They keep their rank, and so are not the army's, until they reach it. */
const releasedRetinues = ({ field, squads }: PlacingDeps): Anchor[] =>
  [...field.anchors.values()].filter(
    ({ id, rows }) =>
      rows.every((row) => isOfParty(recordAt(field, row))) &&
      rows.some((row) => recordAt(field, row).rank === "retinue") &&
      squads.get(id)?.context.owner === null,
  );

/** Has each released retinue march behind the main body, and become the army's once both stand still together. */
export function bringUpRetinues(deps: PlacingDeps, armies: ArmyCache): void {
  const { field, squads } = deps;
  const isAtRest = ({ id }: Anchor): boolean => squads.of(id).context.orders.current === null;
  for (const retinue of releasedRetinues(deps)) {
    const { side, formation: own, awaited } = squads.of(retinue.id).context;
    if (awaited > 0) continue;
    // One that the host has taken in hand goes where the host says.
    if (squads.controlOf(retinue.id) === "free") {
      const formation = armies.formationToJoin(side, own);
      if (formation === undefined) continue;
      const body = armies.mainSquadsOf(side, formation);
      if (body.length === 0) continue;
      if (formation !== own) squads.handOver(retinue.id, { formation });
      if (!isAtRest(retinue) || !body.some((squad) => isAtRest(squad) && isNear(retinue, squad))) {
        marchBehind(deps, retinue, body);
        continue;
      }
    }
    for (const row of retinue.rows)
      if (recordAt(field, row).rank === "retinue") recordAt(field, row).rank = null;
  }
}

/** Frees a leaver's retinue of a behaviour or a delegation that would keep it from the army. */
export function freeRetinues(deps: PlacingDeps, left: readonly string[]): void {
  for (const { id } of releasedRetinues(deps))
    if (left.includes(id) && ["behaviour", "delegated"].includes(deps.squads.controlOf(id)))
      regroupSurvivors(deps, id);
}

/** The released retinues of a formation that are close enough to take its orders. */
export const retinuesWith = (deps: PlacingDeps, armies: ArmyCache, formation: string): string[] =>
  releasedRetinues(deps).flatMap((retinue) => {
    const { context } = deps.squads.of(retinue.id);
    const isWith =
      formationIdOf(context) === formation &&
      armies.mainSquadsOf(context.side, context.formation).some((squad) => isNear(retinue, squad));
    return isWith ? retinue.id : [];
  });
