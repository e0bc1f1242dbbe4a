import { orderedSquad, type Actors } from "../actors/squad/ordered-squad.ts";
import { layoutNeedsOf, layShape, type LayoutDeps } from "../actors/sub-formation/layout.ts";
import type { Needs } from "../actors/world.ts";
import { centreOf, halfWidthOf, poseOf } from "../field/movement/anchor.ts";
import { cutTurns } from "../field/movement/lay-corridor.ts";
import { firstLeg } from "../field/movement/legs.ts";
import { project } from "../field/movement/projection.ts";
import { endOf, hasClearStraightPath, planPast } from "../field/movement/route.ts";
import { findPathNow } from "../field/navigation/find-path.ts";
import { anchorOf } from "../field/units/unit-table.ts";
import { isHostOrder, type GroupTarget, type Order } from "../model/orders.ts";
import type { Checked } from "../model/requests.ts";
import type { Result } from "../model/result.ts";
import { toGround, type Vec } from "../model/vec.ts";
import type { Preview } from "../model/views.ts";
import { pack, unpack } from "../rules/offsets.ts";
import { endsMovement, ruleOf, wantedFacing } from "../rules/order-table.ts";
import { pathLength, stretchOf } from "../rules/polyline.ts";
import { addressees, type OrderDeps } from "./requests/orders.ts";

type Deps = OrderDeps & Actors & LayoutDeps & Needs<"requests" | "features">;

/** Search steps for one preview, however many squads it is for. It is apart from the tick's, which it must not change. */
const PREVIEW_STEPS = 12_000;

/** The squads of one preview whose ways are sketched, once the steps have run out. The rest get only their ends. */
const SKETCHES = 8;

type Budget = { steps: number; sketches: number };

/** Where a command or an order would leave each of its squads. Nothing changes. */
export function preview(deps: Deps, request: Checked<"command" | "order">): Result<{ squads: Preview[] }> {
  const addressed = deps.requests.check(request) ?? addressees(deps, request);
  if (!addressed.ok) return addressed;
  const { order } = request;
  for (const squad of addressed.squads) {
    const refusal = deps.orders.refuse(squad, order);
    if (refusal) return refusal;
  }
  const targets = deps.orders.groupTargets(addressed.squads, order);
  // A player may be under fog of war, and could otherwise probe for neutrals.
  const claims = request.type === "order" ? deps.field.claims.ofAllies() : deps.field.claims;
  const known = { ...deps, field: { ...deps.field, claims } };
  const budget = { steps: PREVIEW_STEPS, sketches: SKETCHES };
  return {
    ok: true,
    squads: addressed.squads.map((squad, index) =>
      previewSquad(known, squad, order, budget, targets?.[index]),
    ),
  };
}

/** The orders that a squad would carry out at once: for one of the host's, its halt and then its first parts. */
function stepsOf(deps: Deps, squad: string, order: Order): Order[] {
  if (!isHostOrder(order)) return [order];
  const parts = deps.features.flatMap((feature) => feature.firstOrders?.(squad, order) ?? []);
  return [order, ...parts.filter((part) => !part.queue && !deps.orders.refuse(squad, part))];
}

function previewSquad(
  deps: Deps,
  squad: string,
  given: Order,
  budget: Budget,
  groupTarget?: GroupTarget,
): Preview {
  const { ground, claims } = deps.field;
  const steps = stepsOf(deps, squad, given);
  const order = steps.findLast(endsMovement) ?? given;
  const rule = ruleOf(order);
  const real = anchorOf(deps.field, squad);
  const now = orderedSquad(deps, squad);
  const outline = steps.reduce(
    (shape, step) => ruleOf(step).shape?.({ ...now, shape }, step) ?? shape,
    now.shape,
  );
  const { slots, spacing, radius } = layShape(
    deps,
    outline,
    layoutNeedsOf(deps.field, real, deps.squads.rowsNeedingSlots(squad)),
  );
  const anchor = { ...real, layout: pack(slots), spacing, radius };

  const wayTo = (to: Vec): { leg: Vec[]; rest: Vec[] } => {
    const from = centreOf(anchor);
    const found = findPathNow(
      ground,
      from,
      to,
      radius,
      ground.isOpen ? Infinity : budget,
      halfWidthOf(anchor),
    );
    if (found) {
      const points = cutTurns(deps.field, anchor, found.points);
      return firstLeg(points, found, hasClearStraightPath(deps.field, anchor, points));
    }
    const rest =
      budget.sketches-- > 0
        ? ground.roughPath(from, to, radius).slice(1)
        : [ground.nearestReachable(from, to, radius)];
    return { leg: [from], rest };
  };
  const destination =
    rule.state === undefined
      ? !endsMovement(order) && real.route?.ordered
      : rule.destination(orderedSquad(deps, squad, anchor), order, groupTarget);
  let path: Vec[] = [];
  let exactPoints = 0;
  let pose = poseOf(anchor);
  if (destination) {
    let way = wayTo(destination.to);
    if (destination.behind) {
      const part = way.rest.length > 0 ? "rest" : "leg";
      const points = [...(part === "rest" ? way.leg.slice(-1) : []), ...way[part]];
      way[part] = stretchOf(points, 0, pathLength(points) - destination.behind);
    }
    pose = endOf(anchor, [...way.leg, ...way.rest], destination.facing);
    if (destination.gait === "march" && !claims.isFree(anchor, pose)) {
      way = wayTo(claims.beside(ground, anchor, pose));
      pose = endOf(anchor, [...way.leg, ...way.rest], pose.facing);
    }
    const leg =
      way.leg.length > 1 ? planPast(deps.field, anchor, destination, way.leg, pose.facing).path : way.leg;
    path = [...leg, ...way.rest];
    exactPoints = leg.length;
  }
  for (const step of steps.slice(steps.indexOf(order)))
    if (step.type === "face") pose.facing = wantedFacing(now, step);
  const onGround = unpack(project(ground, pose, anchor).offsets).map((offset) => toGround(pose, offset));
  return structuredClone({ squad, centre: pose.at, facing: pose.facing, slots: onGround, path, exactPoints });
}
