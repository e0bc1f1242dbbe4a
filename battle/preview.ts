import { orderedSquad, type Actors } from "../actors/squad/ordered-squad.ts";
import { layoutNeedsOf, layShape, type LayoutDeps } from "../actors/sub-formation/layout.ts";
import type { Needs } from "../actors/world.ts";
import { centreOf, poseOf } from "../field/movement/anchor.ts";
import { cutTurns } from "../field/movement/lay-corridor.ts";
import { project } from "../field/movement/projection.ts";
import { endOf, planPast } from "../field/movement/route.ts";
import { findPathNow } from "../field/navigation/find-path.ts";
import { anchorOf } from "../field/units/unit-table.ts";
import { assertDefined } from "../model/assert.ts";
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
  return {
    ok: true,
    squads: addressed.squads.map((squad, index) => previewSquad(deps, squad, order, targets?.[index])),
  };
}

/** The orders that a squad would carry out at once: for one of the host's, its halt and then its first parts. */
function stepsOf(deps: Deps, squad: string, order: Order): Order[] {
  if (!isHostOrder(order)) return [order];
  const parts = deps.features.flatMap((feature) => feature.firstOrders?.(squad, order) ?? []);
  return [order, ...parts.filter((part) => !part.queue && !deps.orders.refuse(squad, part))];
}

function previewSquad(deps: Deps, squad: string, given: Order, groupTarget?: GroupTarget): Preview {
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

  const pathTo = (to: Vec): Vec[] =>
    cutTurns(
      deps.field,
      anchor,
      assertDefined(findPathNow(ground, centreOf(anchor), to, radius), "a path").points,
    );
  const destination =
    rule.state === undefined
      ? !endsMovement(order) && real.route?.ordered
      : rule.destination(orderedSquad(deps, squad, anchor), order, groupTarget);
  let path: Vec[] = [];
  let pose = poseOf(anchor);
  if (destination) {
    path = pathTo(destination.to);
    if (destination.behind) path = stretchOf(path, 0, pathLength(path) - destination.behind);
    pose = endOf(anchor, path, destination.facing);
    if (destination.gait === "march" && !claims.isFree(anchor, pose)) {
      path = pathTo(claims.beside(ground, anchor, pose));
      pose = endOf(anchor, path, pose.facing);
    }
    path = planPast(deps.field, anchor, destination, path, pose.facing).path;
  }
  for (const step of steps.slice(steps.indexOf(order)))
    if (step.type === "face") pose.facing = wantedFacing(now, step);
  const onGround = unpack(project(ground, pose, anchor).offsets).map((offset) => toGround(pose, offset));
  return structuredClone({ squad, centre: pose.at, facing: pose.facing, slots: onGround, path });
}
