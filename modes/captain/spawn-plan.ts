import type { Spawn } from "../../actors/news.ts";
import { layShape, type LayoutDeps } from "../../actors/sub-formation/layout.ts";
import type { Needs } from "../../actors/world.ts";
import { project } from "../../field/movement/projection.ts";
import { enemyOf, SIDES, type BySide, type Side } from "../../model/captain.ts";
import { LIMITS } from "../../model/limits.ts";
import { ROLES } from "../../model/member.ts";
import { quote } from "../../model/text.ts";
import { rides, type TroopClass } from "../../model/troops.ts";
import { toGround, type Pose, type Vec } from "../../model/vec.ts";
import { extentOf, pack, unpack } from "../../rules/offsets.ts";
import { firstShape } from "../../rules/shape-choice.ts";
import { deal } from "./deal.ts";
import { captainsOf, commonFormation, isMerged } from "./places.ts";
import { squadPositions, type Fronts } from "./start-positions.ts";

type Deps = LayoutDeps & Needs<"field" | "peers" | "squads" | "spawner" | "settings" | "clock" | "log">;

/** Bots for each captain unless the settings say, and in each squad under the AI. */
export const SQUAD_OF_BOTS = 25;

/** A captain's squad holds the captain too. */
export const MOST_BOTS = LIMITS.members - 1;

/** Creates every captain's squad, and queues every unit of both sides. */
export function planSpawns(deps: Deps, grounds: BySide<Pose>): void {
  const fault = SIDES.map((side) => deps.field.ground.faultNear(grounds[side].at)).find(Boolean);
  if (fault) return deps.log.warning("Spawn", `Shortfall: there is no ground to spawn on. ${fault}`);
  const captains = SIDES.map((side) => captainsOf(deps.peers, side));
  const spawns = SIDES.map((side, index) => {
    const asMany = captains[index].length || captains[1 - index].length || 1;
    return planSide(
      deps,
      side,
      captains[index],
      deps.settings.captain.botsPerSide ?? asMany * SQUAD_OF_BOTS,
      { front: grounds[side], enemyFront: grounds[enemyOf(side)] },
    );
  });
  const room = deps.spawner.room;
  const dues = [...new Set(spawns.flat().map(({ due }) => due))].sort((a, b) => a - b);
  // Captains come first, since their squads wait for them.
  const inOrder = [
    interleave(spawns, ({ squad }) => squad !== null),
    ...dues.map((tick) => interleave(spawns, ({ squad, due }) => squad === null && due === tick)),
  ].flat();
  if (inOrder.length > room)
    deps.log.warning(
      "Spawn",
      `Shortfall: ${inOrder.length - room} bots are past the limit of ${LIMITS.units} units`,
    );
  deps.spawner.queue.add(inOrder.filter((spawn, index) => index < room || spawn.squad !== null));
}

/** Some of each side's spawns, spread evenly through one list, so that a shortfall is shared in proportion. */
const interleave = (sides: readonly Spawn[][], isChosen: (spawn: Spawn) => boolean): Spawn[] =>
  sides
    .flatMap((side) =>
      side.filter(isChosen).map((spawn, index, { length }) => ({ spawn, share: (index + 0.5) / length })),
    )
    .sort((a, b) => a.share - b.share)
    .map(({ spawn }) => spawn);

/** Where one squad will stand. Bots spawn on the slots of the squad that they will be dealt to, if nobody leaves. */
type SpawnBlock = { troop: TroopClass; spots: Vec[]; pose: Pose };

function planSide(deps: Deps, side: Side, captains: string[], bots: number, fronts: Fronts): Spawn[] {
  const { settings, clock, log } = deps;
  const receivers = deal(
    captains.map(() => 0),
    bots,
    settings.captain.deal,
    MOST_BOTS,
  );
  let spare = 0;
  const blockOfBot = receivers.map((receiver) =>
    receiver >= 0 ? receiver : captains.length + Math.floor(spare++ / SQUAD_OF_BOTS),
  );
  const counts = Array.from(
    { length: Math.max(1, captains.length + Math.ceil(spare / SQUAD_OF_BOTS)) },
    (_, block): number => (block < captains.length ? 1 : 0),
  );
  for (const block of blockOfBot) counts[block]++;
  const inTurn = settings.captain.troops;
  const troops = counts.map(
    (_, block) => deps.peers.get(captains[block])?.context.troop ?? inTurn[block % inTurn.length],
  );
  const blocks = placeBlocks(deps, fronts, troops, counts);

  const spawnIn = (
    block: SpawnBlock,
    at: Vec,
    after: number,
    peer?: string,
    squad: string | null = null,
  ): Spawn => {
    const belonging = { side, formation: commonFormation(deps.settings, side), troop: block.troop };
    const record = deps.spawner.createRecord(belonging, {
      role: peer === undefined ? ROLES.soldier : ROLES.sergeant,
      peer,
    });
    return {
      id: record.id,
      due: clock.ticks + after,
      reinforcement: after > 0,
      record,
      squad,
      at,
      facing: fronts.front.facing,
    };
  };
  const nextSpot = (block: SpawnBlock): Vec => block.spots.shift() ?? block.pose.at;

  const spawns = captains.map((owner, index) => {
    const block = blocks[index];
    // It waits for its captain's own unit, and for the deal.
    const squad = deps.squads.create({
      side,
      formation: isMerged(settings, side) ? commonFormation(deps.settings, side) : index,
      owner,
      troop: block.troop,
      pose: block.pose,
      awaited: 2,
    });
    log.info("Formation", `${quote(owner)} is the sergeant of squad ${quote(squad)}`);
    return spawnIn(block, nextSpot(block), 0, owner, squad);
  });
  for (const index of blockOfBot) spawns.push(spawnIn(blocks[index], nextSpot(blocks[index]), 0));
  for (const wave of settings.captain.waves) {
    for (let bot = 0; bot < Math.min(wave.bots, LIMITS.units - spawns.length); bot++) {
      const block = blocks[bot % blocks.length];
      spawns.push(spawnIn(block, block.pose.at, wave.after));
    }
  }
  log.info("Spawn", `The ${side} side musters ${captains.length} captains and ${bots} bots`);
  if (isMerged(settings, side))
    log.info("Merge", `The ${side} side is merged into formation ${commonFormation(deps.settings, side)}`);
  return spawns;
}

function placeBlocks(deps: Deps, fronts: Fronts, troops: TroopClass[], counts: number[]): SpawnBlock[] {
  const { ground } = deps.field;
  const { footRadius, mountRadius } = deps.settings.figures;
  const shapes = troops.map((troop, index) => {
    const radius = rides(troop) ? mountRadius : footRadius;
    const laid = layShape(deps, firstShape({}, undefined), { count: counts[index], radius, standing: [] });
    return { ...laid, layout: pack(laid.slots) };
  });
  const extent = extentOf(pack(shapes.flatMap((shape) => shape.slots)));
  const places = squadPositions(
    ground,
    fronts,
    shapes.length,
    extent,
    troops.some(rides) ? mountRadius : footRadius,
  );
  return shapes.map((shape, index) => {
    const pose = { at: places[index], facing: fronts.front.facing };
    const spots = unpack(project(ground, pose, shape).offsets).map((offset) => toGround(pose, offset));
    return { troop: troops[index], spots, pose };
  });
}
