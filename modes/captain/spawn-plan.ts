import type { Spawn } from "../../actors/news.ts";
import { layShape, type LayoutDeps } from "../../actors/sub-formation/layout.ts";
import type { Needs } from "../../actors/world.ts";
import { project } from "../../field/movement/projection.ts";
import { enemyOf, SIDES, type BySide, type Side } from "../../model/captain.ts";
import { LIMITS } from "../../model/limits.ts";
import { ROLES } from "../../model/member.ts";
import { quote } from "../../model/text.ts";
import { troopBody, type TroopName } from "../../model/troops.ts";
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
    const bots = deps.settings.captain.botsPerSide ?? asMany * SQUAD_OF_BOTS;
    return planSide(deps, side, captains[index], bots, {
      front: grounds[side],
      enemyFront: grounds[enemyOf(side)],
    });
  });
  const room = deps.spawner.room;
  const dues = [...new Set(spawns.flat().map(({ due }) => due))].sort((a, b) => a - b);
  // Captains come first, since their squads wait for them.
  const inOrder = [
    interleave(spawns, ({ squad }) => squad !== null),
    ...dues.map((tick) => interleave(spawns, ({ squad, due }) => squad === null && due === tick)),
  ].flat();
  const over = inOrder.length - room;
  if (over > 0)
    deps.log.warning("Spawn", `Shortfall: ${over} bots are past the limit of ${LIMITS.units} units`);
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
type SpawnBlock = { troop: TroopName; spots: Vec[]; pose: Pose };

function planSide(deps: Deps, side: Side, captains: string[], bots: number, fronts: Fronts): Spawn[] {
  const { settings, clock, log } = deps;
  const receivers = deal(new Array<number>(captains.length).fill(0), bots, settings.captain.deal, MOST_BOTS);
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

  const formation = commonFormation(settings, side);
  const { facing } = fronts.front;
  const spawnBot = ({ troop }: SpawnBlock, at: Vec, after = 0): Spawn => {
    const when = { due: clock.ticks + after, reinforcement: after > 0 };
    return deps.spawner.plan(
      { side, formation, troop, role: ROLES.soldier },
      { ...when, squad: null, at, facing },
    );
  };
  const nextSpot = (block: SpawnBlock): Vec => block.spots.shift() ?? block.pose.at;

  const spawns = captains.map((owner, index) => {
    const { troop, pose } = blocks[index];
    const own = isMerged(settings, side) ? formation : index;
    // It waits for its captain's own unit, and for the deal.
    const squad = deps.squads.create({ side, formation: own, owner, troop, pose, awaited: 2 });
    log.info("Formation", `${quote(owner)} is the sergeant of squad ${quote(squad)}`);
    const unit = { side, formation, troop, role: ROLES.sergeant, peer: owner };
    return deps.spawner.plan(unit, { due: clock.ticks, squad, at: nextSpot(blocks[index]), facing });
  });
  for (const index of blockOfBot) spawns.push(spawnBot(blocks[index], nextSpot(blocks[index])));
  for (const wave of settings.captain.waves) {
    for (let bot = 0; bot < Math.min(wave.bots, LIMITS.units - spawns.length); bot++) {
      const block = blocks[bot % blocks.length];
      spawns.push(spawnBot(block, block.pose.at, wave.after));
    }
  }
  log.info("Spawn", `The ${side} side has ${captains.length} captains and ${bots} bots`);
  if (isMerged(settings, side)) log.info("Merge", `The ${side} side is merged into formation ${formation}`);
  return spawns;
}

function placeBlocks(deps: Deps, fronts: Fronts, troops: TroopName[], counts: number[]): SpawnBlock[] {
  const { ground } = deps.field;

  const shapes = troops.map((troop, index) => {
    const radii = new Array<number>(counts[index]).fill(troopBody(deps.registry.troops, troop).radius);
    const laid = layShape(deps, firstShape({}, undefined), { radii, standing: [] });
    return { ...laid, layout: pack(laid.slots) };
  });
  const extent = extentOf(pack(shapes.flatMap((shape) => shape.slots)));
  const places = squadPositions(
    ground,
    fronts,
    shapes.length,
    extent,
    Math.max(...troops.map((troop) => troopBody(deps.registry.troops, troop).radius)),
  );
  return shapes.map((shape, index) => {
    const pose = { at: places[index], facing: fronts.front.facing };
    const spots = unpack(project(ground, pose, shape).offsets).map((offset) => toGround(pose, offset));
    return { troop: troops[index], spots, pose };
  });
}
