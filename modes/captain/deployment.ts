import { destinationOf } from "../../actors/sub-formation/destinations.ts";
import { finishInPlace } from "../../actors/sub-formation/movement.ts";
import type { Feature } from "../../actors/feature.ts";
import { BATTLE, type World } from "../../actors/world.ts";
import { centreOf, facingOf, type Anchor } from "../../field/movement/anchor.ts";
import type { Field } from "../../field/field.ts";
import { beginMarch, halt } from "../../field/movement/march.ts";
import { positionAt, putAt } from "../../field/units/unit-table.ts";
import { enemyOf, isSide, type BySide, type Side } from "../../model/captain.ts";
import {
  advance,
  direction,
  distance,
  dot,
  subtract,
  toOffset,
  type Pose,
  type Vec,
} from "../../model/vec.ts";
import { startPositions } from "./start-positions.ts";
import { planSpawns } from "./spawn-plan.ts";

/** The share of the way to the enemy's front that is a side's own ground. */
const OWN_SHARE = 1 / 3;

/** The edge of a side's ground: a line through `at`, across `facing`. */
function edgeOf(grounds: BySide<Pose>, side: Side): Pose {
  const [own, other] = [grounds[side], grounds[enemyOf(side)]];
  const facing = direction(own.at, other.at, own.facing);
  return { at: advance(own.at, facing, OWN_SHARE * distance(own.at, other.at)), facing };
}

const beyond = (edge: Pose, at: Vec): number => dot(subtract(at, edge.at), edge.facing);

/** Whether a squad is marching outward, and its foremost slot has reached the edge. */
function isLeaving(anchor: Anchor, edge: Pose): boolean {
  const { march, extent } = anchor;
  if (march?.stage !== "marching" || dot({ x: anchor.travelX, y: anchor.travelY }, edge.facing) < 0.01)
    return false;
  const outward = toOffset({ at: { x: 0, y: 0 }, facing: facingOf(anchor) }, edge.facing);
  const lead =
    Math.abs(outward.x) * extent.halfWidth + Math.max(outward.y * extent.front, -outward.y * extent.rear);
  return beyond(edge, centreOf(anchor)) + lead + anchor.radius > 0;
}

/** Takes back the step of any member who has just crossed: one who is steered, or whose slot lies beyond. */
function turnBack(field: Field, anchor: Anchor, edge: Pose, stood: Record<"x" | "y", Float64Array>): void {
  const { units, ground } = field;
  for (const row of anchor.rows) {
    const over = (units.x[row] - edge.at.x) * edge.facing.x + (units.y[row] - edge.at.y) * edge.facing.y;
    if (over <= 0) continue;
    const from = { x: stood.x[row], y: stood.y[row] };
    // One who was already beyond it, where the host or the muster put them, is left to walk.
    const wasOver = beyond(edge, from);
    if (wasOver > 1e-6) continue;
    const onEdge = advance(positionAt(field, row), edge.facing, -over);
    const { x, y } = ground.isWalkable(onEdge.x, onEdge.y) ? onEdge : from;
    putAt(field, row, x, y);
  }
}

/** Sends on the squads that were halted at the edge with an order in force. */
function release(world: World): void {
  for (const anchor of world.field.anchors.values()) {
    const given = world.squads.get(anchor.id)?.context.orders.current;
    if (!given || anchor.march) continue;
    const destination = destinationOf(world, anchor, given);
    if (destination) beginMarch(world.field, anchor, destination);
    else finishInPlace(world, anchor);
  }
}

/** Musters each side on its ground, and keeps it there until the fight begins. */
export function deploymentPart(world: World): Feature {
  const { battle, field } = world;
  let grounds: BySide<Pose> | null = null;
  battle.on("spawnPhaseBegan", () => planSpawns(world, (grounds = startPositions(world))));
  /** Where each unit stood as this tick began. */
  let stood = { x: field.units.x, y: field.units.y };
  world.sequence.listen(world.signals.ticks.stream$, () => {
    if (battle.of(BATTLE).matches("deploying"))
      stood = { x: field.units.x.slice(), y: field.units.y.slice() };
  });
  world.sequence.listen(world.signals.moved.stream$, () => {
    if (!grounds || !battle.of(BATTLE).matches("deploying")) return;
    const edges = { attacker: edgeOf(grounds, "attacker"), defender: edgeOf(grounds, "defender") };
    for (const anchor of field.awake) {
      if (!isSide(anchor.side)) continue;
      if (isLeaving(anchor, edges[anchor.side])) halt(field, anchor);
      if (anchor.walks) turnBack(field, anchor, edges[anchor.side], stood);
    }
  });
  battle.on("fightBegan", () => release(world));
  return {
    name: "deployment",
    save: () => grounds,
    restore: (saved: BySide<Pose>) => void (grounds = saved),
  };
}
