import type { Needs } from "../../actors/world.ts";
import { setPose, setSlotsOnMembers, standAt } from "../../field/movement/slots.ts";
import { anchorOf, meanPosition, positionAt } from "../../field/units/unit-table.ts";
import { quote } from "../../model/text.ts";
import { distance, type Pose, type Vec } from "../../model/vec.ts";
import type { Enlistment } from "./enlistment.ts";
import type { Teleporter } from "./teleports.ts";

type Deps = Needs<"field" | "settings" | "log" | "squads" | "subFormations">;

/** Teleports those of some members who are far from their player to spots beside and behind the player. */
export function gather(
  deps: Deps,
  teleporter: Teleporter,
  { peer, isReinforcement }: Enlistment,
  player: Pose,
  members: readonly number[],
): void {
  const { field, settings } = deps;
  const far = members.filter(
    (row) => isReinforcement || distance(positionAt(field, row), player.at) > settings.enlisted.memberSlack,
  );
  const find = teleporter.besideAndBehind(player, Math.max(0, ...far.map((row) => field.units.radius[row])));
  let left = 0;
  for (const row of far) {
    const at = find(row);
    if (at) teleporter.land(row, { at, facing: player.facing });
    else left++;
  }
  if (left > 0)
    deps.log.warning("Spawn", `Shortfall: there is no room near ${quote(peer)} for ${left} of their squad`);
}

/**
 * Brings a party's slots to where its members stand, so that none walks back or pushes into the army's ranks. It
 * takes its shape again at its next move. One that has been given a march or a shape goes on with it from here.
 */
export function formWhereTheyStand(deps: Deps, squad: string, facing: Vec): void {
  const { field } = deps;
  const anchor = anchorOf(field, squad);
  const rows = deps.squads.rowsNeedingSlots(squad);
  if (rows.length === 0) return;
  const middle = meanPosition(field, rows);
  const pose = { at: field.ground.nearestSpot(middle, anchor.radius) ?? middle, facing };
  if (anchor.route || deps.subFormations.of(squad).context.shape !== "line") {
    standAt(field, anchor, pose);
    deps.subFormations.replan(squad);
    return deps.squads.send(squad, { type: "TURNED" });
  }

  setPose(field, anchor, pose);
  if (anchor.slotCount > 0 && !setSlotsOnMembers(field, anchor, rows))
    deps.squads.send(squad, { type: "TURNED" });
}
