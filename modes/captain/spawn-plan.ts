import type { Spawn } from "../../actors/news.ts";
import type { LayoutDeps } from "../../actors/sub-formation/layout.ts";
import type { Needs } from "../../actors/world.ts";
import { enemyOf, SIDES, type BySide, type Side } from "../../model/captain.ts";
import { LIMITS } from "../../model/limits.ts";
import { definitionNamed } from "../../model/registry.ts";
import { quote } from "../../model/text.ts";
import type { Pose, Vec } from "../../model/vec.ts";
import { Vacancies } from "../../rules/vacancies.ts";
import { dealTurns } from "./deal.ts";
import { captainsOf, commonFormation, definitionFor, isMerged } from "./places.ts";
import { placeBlocks, SpawnBlock, type BlockMember } from "./spawn-blocks.ts";
import type { Fronts } from "./start-positions.ts";

type Deps = LayoutDeps & Needs<"field" | "peers" | "squads" | "spawner" | "settings" | "clock" | "log">;

/** Bots for each captain unless the settings say or their definition holds fewer, and in each squad under the AI. */
export const SQUAD_OF_BOTS = 25;

/** A side's total of bots. With no figure and no captains, it has as many as the other side. */
function botsOf(deps: Deps, side: Side): number {
  const { settings, peers, registry } = deps;
  const shareOf = (captain: string): number =>
    Math.min(
      SQUAD_OF_BOTS,
      Vacancies.underSergeant(definitionNamed(registry, definitionFor(deps, captain))).room,
    );
  const byDefault = (captains: string[]): number | undefined =>
    captains.length > 0 ? captains.reduce((sum, captain) => sum + shareOf(captain), 0) : undefined;
  const given = settings.captain.botsPerSide;
  const own = (of: Side): number | undefined =>
    (typeof given === "object" ? given[of] : given) ?? byDefault(captainsOf(peers, of));
  return own(side) ?? (own(enemyOf(side)) || SQUAD_OF_BOTS);
}

/** Creates every captain's squad, and queues every unit of both sides. */
export function planSpawns(deps: Deps, grounds: BySide<Pose>): void {
  const fault = SIDES.map((side) => deps.field.ground.faultNear(grounds[side].at)).find(Boolean);
  if (fault) return deps.log.warning("Spawn", `Shortfall: there is no ground to spawn on. ${fault}`);
  const spawns = SIDES.map((side) =>
    planSide(deps, side, { front: grounds[side], enemyFront: grounds[enemyOf(side)] }),
  );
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

function planSide(deps: Deps, side: Side, fronts: Fronts): Spawn[] {
  const { settings, clock, log } = deps;
  const captains = captainsOf(deps.peers, side);
  const count = botsOf(deps, side);
  const blocks = captains.map((captain, index) => new SpawnBlock(deps, index, captain));
  const rooms = blocks.map(({ room }) => ({ held: 0, room }));
  const turns = dealTurns(rooms, count, settings.captain.deal);
  const bots = Array.from({ length: count }, (_, bot) => {
    const index = turns.at(bot) ?? captains.length + Math.floor((bot - turns.length) / SQUAD_OF_BOTS);
    const block = (blocks[index] ??= new SpawnBlock(deps, index));
    const member = block.nextBot();
    block.members.push(member);
    return { block, member };
  });
  blocks[0] ??= new SpawnBlock(deps, 0);
  placeBlocks(deps, fronts, blocks);

  const formation = commonFormation(settings, side);
  const { facing } = fronts.front;
  const spawnBot = (member: BlockMember, at: Vec, after = 0): Spawn => {
    const when = { due: clock.ticks + after, reinforcement: after > 0 };
    return deps.spawner.plan({ ...member, side, formation }, { ...when, squad: null, at, facing });
  };

  const spawns = captains.map((owner, index) => {
    const block = blocks[index];
    const { troop, pose, definitionName: definition } = block;
    const own = isMerged(settings, side) ? formation : index;
    // It waits for its captain's own unit, and for the deal.
    const squad = deps.squads.create({ side, formation: own, owner, troop, definition, pose, awaited: 2 });
    log.info("Formation", `${quote(owner)} is the sergeant of squad ${quote(squad)}`);
    const unit = { ...block.members[0], side, formation, peer: owner };
    return deps.spawner.plan(unit, { due: clock.ticks, squad, at: block.nextSpot(), facing });
  });
  for (const { block, member } of bots) spawns.push(spawnBot(member, block.nextSpot()));
  for (const wave of settings.captain.waves) {
    for (let bot = 0; bot < Math.min(wave.bots, LIMITS.units - spawns.length); bot++) {
      const block = blocks[bot % blocks.length];
      spawns.push(spawnBot(block.nextBot(), block.pose.at, wave.after));
    }
  }
  log.info("Spawn", `The ${side} side has ${captains.length} captains and ${count} bots`);
  if (isMerged(settings, side)) log.info("Merge", `The ${side} side is merged into formation ${formation}`);
  return spawns;
}
