import { destinationOf, towardEnemy } from "../actors/sub-formation/destinations.ts";
import { layoutNeedsOf, layShape } from "../actors/sub-formation/layout.ts";
import type { World } from "../actors/world.ts";
import { centreOf, poseOf } from "../field/movement/anchor.ts";
import { endOf } from "../field/movement/march.ts";
import { project } from "../field/movement/projection.ts";
import { findPathNow } from "../field/navigation/find-path.ts";
import { anchorOf } from "../field/units/unit-table.ts";
import { assertDefined } from "../model/assert.ts";
import type { IssuedOrder } from "../model/orders.ts";
import type { Checked } from "../model/requests.ts";
import type { Result } from "../model/result.ts";
import { toGround, type Vec } from "../model/vec.ts";
import type { Preview } from "../model/views.ts";
import { pack, unpack } from "../rules/offsets.ts";
import { shapeChoiceAfter } from "../rules/shape-choice.ts";
import { addressees } from "./requests/orders.ts";

/** Where a command or an order would leave each of its squads. Nothing changes. */
export function preview(world: World, request: Checked<"command" | "order">): Result<{ squads: Preview[] }> {
  const addressed = addressees(world, request);
  if (!addressed.ok) return addressed;
  const { order } = request;
  for (const squad of addressed.squads) {
    const refusal = world.orders.refuse(squad, order);
    if (refusal) return refusal;
  }
  const parts = world.orders.groupTargets(addressed.squads, order);
  return {
    ok: true,
    squads: addressed.squads.map((squad, index) =>
      previewSquad(world, squad, { order, part: parts?.[index] }),
    ),
  };
}

function previewSquad(world: World, squad: string, given: Pick<IssuedOrder, "order" | "part">): Preview {
  const { ground, claims } = world.field;
  const { order } = given;
  const real = anchorOf(world.field, squad);
  const outline = shapeChoiceAfter(world.subFormations.of(squad).context, order);
  const { slots, spacing, radius } = layShape(
    world,
    outline,
    layoutNeedsOf(world.field, real, world.squads.rowsNeedingSlots(squad)),
  );
  const anchor = { ...real, layout: pack(slots), spacing, radius };

  const pathTo = (to: Vec): Vec[] =>
    assertDefined(findPathNow(ground, centreOf(anchor), to, radius), "a path").points;
  const keepsMarching = order.type !== "stop" && real.march?.ordered;
  const destination = destinationOf(world, anchor, given) ?? keepsMarching;
  let path: Vec[] = [];
  let pose = poseOf(anchor);
  if (destination) {
    path = pathTo(destination.to);
    pose = endOf(anchor, path, destination.facing);
    if (destination.gait === "march" && !claims.isFree(anchor, pose)) {
      path = pathTo(claims.beside(ground, anchor, pose));
      pose = endOf(anchor, path, pose.facing);
    }
  }
  if (order.type === "face") pose.facing = order.facing === "enemy" ? towardEnemy(world, real) : order.facing;
  const onGround = unpack(project(ground, pose, anchor).offsets).map((offset) => toGround(pose, offset));
  return structuredClone({ squad, centre: pose.at, facing: pose.facing, slots: onGround, path });
}
