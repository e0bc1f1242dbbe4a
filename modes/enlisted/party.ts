import { rowsNeedingSlots } from "../../actors/sub-formation/layout.ts";
import type { World } from "../../actors/world.ts";
import { beginMarch } from "../../field/movement/march.ts";
import { anchorOf, positionAt } from "../../field/units/unit-table.ts";
import { setPose, setSlots, standAt } from "../../field/movement/slots.ts";
import { quote } from "../../model/text.ts";
import { distance, mean, toOffset, type Pose, type Vec } from "../../model/vec.ts";
import type { Enlistment } from "./enlistment.ts";
import type { Teleporter } from "./teleports.ts";

/** Teleports those of some members who are far from their player to spots beside and behind the player. */
export function gather(
  world: World,
  landing: Teleporter,
  { peer, isReinforcement }: Enlistment,
  player: Pose,
  members: readonly number[],
): void {
  const { field, settings } = world;
  const far = members.filter(
    (row) => isReinforcement || distance(positionAt(field, row), player.at) > settings.enlisted.memberSlack,
  );
  const find = landing.besideAndBehind(player, Math.max(0, ...far.map((row) => field.units.radius[row])));
  let left = 0;
  for (const row of far) {
    const at = find(row);
    if (at) landing.land(row, { at, facing: player.facing });
    else left++;
  }
  if (left > 0)
    world.log.warning("Spawn", `Shortfall: there is no room near ${quote(peer)} for ${left} of their squad`);
}

/**
 * Brings a party's slots to where its members stand, so that none walks back or pushes into the army's ranks. It
 * takes its shape again at its next move. One that has been given a march or a shape goes on with it from here.
 */
export function standFast(world: World, squad: string, facing: Vec): void {
  const { field } = world;
  const anchor = anchorOf(field, squad);
  const rows = rowsNeedingSlots(world, squad);
  if (rows.length === 0) return;
  const middle = mean(rows.map((row) => positionAt(field, row)));
  const pose = { at: field.ground.nearestSpot(middle, anchor.radius) ?? middle, facing };
  const { march } = anchor;
  if (march || world.subFormations.of(squad).context.shape !== "line") {
    standAt(field, anchor, pose);
    if (march) beginMarch(field, anchor, march.ordered);
    return world.squads.send(squad, { type: "TURNED" });
  }

  setPose(field, anchor, pose);
  if (anchor.slotCount === 0) return;
  const { place } = field.units;
  rows.sort((a, b) => place[a] - place[b]);
  const keepTheirSlots = rows.every((row, slot) => place[row] === slot);
  rows.forEach((row, slot) => (place[row] = slot));
  setSlots(
    field,
    anchor,
    rows.map((row) => toOffset(pose, positionAt(field, row))),
  );
  anchor.laidOutFor = 0;
  if (!keepTheirSlots) world.squads.send(squad, { type: "TURNED" });
}
