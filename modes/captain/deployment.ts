import type { Needs } from "../../actors/world.ts";
import type { Field } from "../../field/field.ts";
import { brakingDistance, centreOf, facingOf, poseOf, type Anchor } from "../../field/movement/anchor.ts";
import { detourBy } from "../../field/movement/detours.ts";
import { Stalled } from "../../field/movement/progress.ts";
import { positionAt, putAt } from "../../field/units/unit-table.ts";
import { enemyOf, isSide, SIDES, type BySide, type Side } from "../../model/captain.ts";
import {
  advance,
  direction,
  distance,
  dot,
  subtract,
  toGround,
  toOffset,
  type Pose,
  type Vec,
} from "../../model/vec.ts";
import { unpack } from "../../rules/offsets.ts";

/** The share of the way to the enemy's front that is a side's own ground. */
const OWN_SHARE = 1 / 3;

/** Metres. Further than a tree is wide. */
const DRAWS_BACK = 8;

/** The edge of a side's ground: a line through `at`, across `facing`. */
function edgeOf(grounds: BySide<Pose>, side: Side): Pose {
  const [own, other] = [grounds[side], grounds[enemyOf(side)]];
  const facing = direction(own.at, other.at, own.facing);
  return { at: advance(own.at, facing, OWN_SHARE * distance(own.at, other.at)), facing };
}

const beyond = (edge: Pose, at: Vec): number => dot(subtract(at, edge.at), edge.facing);

/**
 * Whether a squad is marching outward, and its foremost slot could just stop at the edge. One whose goal is on its own ground
 * may pass along the edge, for as long as its centre stays inside.
 */
function isLeaving(anchor: Anchor, edge: Pose): boolean {
  const { march, route, extent, radius } = anchor;
  if (!march || !route || dot({ x: anchor.travelX, y: anchor.travelY }, edge.facing) < 0.01) return false;
  if (beyond(edge, route.to) + extent.front + radius <= 0) return beyond(edge, anchor) > 0;
  const outward = toOffset({ at: { x: 0, y: 0 }, facing: facingOf(anchor) }, edge.facing);
  const lead =
    Math.abs(outward.x) * extent.halfWidth + Math.max(outward.y * extent.front, -outward.y * extent.rear);
  return beyond(edge, centreOf(anchor)) + lead + radius + brakingDistance(anchor) > 0;
}

/** Whether a squad's slots lie at its goal, and one of them is out of its holder's reach. */
const endsBeyond = (anchor: Anchor, edge: Pose): boolean =>
  anchor.arrival !== null &&
  unpack(anchor.offsets).some((slot) => beyond(edge, toGround(poseOf(anchor), slot)) > anchor.arrivalRadius);

/** Takes back the step of any member who has just crossed: one who is steered, or whose slot lies beyond. */
function undoCrossing(
  field: Field,
  anchor: Anchor,
  edge: Pose,
  stood: Record<"x" | "y", Float64Array>,
): void {
  const { units, ground } = field;
  for (const row of anchor.rows) {
    const over = (units.x[row] - edge.at.x) * edge.facing.x + (units.y[row] - edge.at.y) * edge.facing.y;
    if (over <= 0) continue;
    const from = { x: stood.x[row], y: stood.y[row] };
    // One who was already beyond it, where the host put them or they spawned, is left to walk.
    const wasOver = beyond(edge, from);
    if (wasOver > 1e-6) continue;
    const onEdge = advance(positionAt(field, row), edge.facing, -over);
    const { x, y } = ground.isWalkable(onEdge.x, onEdge.y) ? onEdge : from;
    putAt(field, row, x, y);
    // Its way round a wall lies beyond the edge, so it draws back to try the other side.
    if (units.detouring[row] && units.stalled[row] >= Stalled.heldUp)
      detourBy(field, row, advance({ x, y }, edge.facing, -DRAWS_BACK));
  }
}

/** Keeps each side on its own ground until the fight begins. */
export class Deployment {
  /** Where each side's front was at the start of the round. */
  fronts: BySide<Pose> | null = null;
  /** Where each unit stood as this tick began. */
  private stood = { x: new Float64Array(0), y: new Float64Array(0) };

  constructor(private readonly deps: Needs<"field" | "battle" | "subFormations" | "movement">) {}

  notePositions(): void {
    const { units, edges } = this.deps.field;
    if (edges.size > 0) edges.clear();
    if (!this.fronts || this.deps.battle.state !== "deploying") return;
    this.stood = { x: units.x.slice(), y: units.y.slice() };
    for (const side of SIDES) edges.set(side, edgeOf(this.fronts, side));
  }

  holdAtLine(): void {
    const { field, battle, subFormations } = this.deps;
    const { fronts } = this;
    if (!fronts || battle.state !== "deploying") return;
    const edges = { attacker: edgeOf(fronts, "attacker"), defender: edgeOf(fronts, "defender") };
    for (const anchor of field.awake) {
      if (!isSide(anchor.side)) continue;
      const edge = edges[anchor.side];
      if (isLeaving(anchor, edge) || endsBeyond(anchor, edge))
        subFormations.send(anchor.id, { type: "HOLD" });
      if (anchor.walks) undoCrossing(field, anchor, edge, this.stood);
    }
  }

  release(): void {
    const { subFormations, movement } = this.deps;
    for (const squad of subFormations.ids()) if (subFormations.marchOf(squad) === "held") movement.aim(squad);
  }
}
