import type { Anchor } from "../../field/movement/anchor.ts";
import type { Report } from "../../field/field.ts";
import { beginMarch, face, halt } from "../../field/movement/march.ts";
import { setMounted } from "../../field/units/mounts.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { ShapeChoice } from "../../machines/sub-formation.ts";
import type { IssuedOrder, Order } from "../../model/orders.ts";
import { destinationOf, towardEnemy } from "./destinations.ts";
import type { Feature } from "../feature.ts";
import type { World } from "../world.ts";

/** Turns the orders that squads begin into marches, and the ends of marches into the ends of orders. */
export function movementPart(world: World): Feature {
  const { squads, field } = world;
  squads.on(
    "orderBegan",
    (squad, { given }) => squads.get(squad) && carryOut(world, anchorOf(field, squad), given),
  );
  squads.on("halted", (squad) => squads.get(squad) && halt(field, anchorOf(field, squad)));
  world.sequence.listen(world.signals.reports.stream$, (report) => hear(world, report));
  return { name: "movement" };
}

/** How a squad stands after an order. Its width is kept until it is given another, or another shape. */
export function shapeChoiceAfter(outline: ShapeChoice, order: Order): ShapeChoice {
  if (order.type === "move") return { ...outline, files: order.files ?? outline.files };
  if (order.type !== "shape") return outline;
  return {
    ...outline,
    shape: order.shape,
    files: order.files ?? (order.shape === outline.shape ? outline.files : null),
  };
}

function carryOut(world: World, anchor: Anchor, given: IssuedOrder): void {
  const { field, subFormations } = world;
  const { order } = given;
  const outline = subFormations.of(anchor.id).context;
  const { shape, files } = shapeChoiceAfter(outline, order);
  switch (order.type) {
    case "stop":
      return halt(field, anchor);
    case "face":
      return face(field, anchor, order.facing === "enemy" ? towardEnemy(world, anchor) : order.facing);
    case "mount":
      return setMounted(field, anchor, order.mounted);
    case "shape":
      return subFormations.send(anchor.id, { type: "RESHAPE", shape, files });
    case "fire":
    case "delegate":
    case "steer":
      return;
  }
  // It may have been replaced while it waited its turn in the sequence.
  if (world.squads.of(anchor.id).context.orders.current !== given) return;
  const ranksAreOpen = anchor.laidOutFor === 0;
  if (ranksAreOpen || files !== outline.files) subFormations.send(anchor.id, { type: "RESHAPE", files });
  const destination = destinationOf(world, anchor, given);
  if (destination) beginMarch(field, anchor, destination);
  else finishInPlace(world, anchor);
}

/** Ends the order in force, which has nothing left to do. */
export function finishInPlace(world: World, anchor: Anchor): void {
  halt(world.field, anchor);
  world.squads.send(anchor.id, { type: "FINISHED", outcome: "done" });
}

function hear(world: World, report: Report): void {
  if (report.type === "teleported") return world.publish({ ...report, type: "unit.teleported" });
  if (report.type !== "arrived" && report.type !== "blocked") return;
  const { squad } = report;
  if (!world.squads.get(squad)?.hasTag("endsOnArrival")) return;
  world.publish(
    report.type === "arrived"
      ? { type: "squad.arrived", squad }
      : { type: "squad.blocked", squad, reason: report.reason },
  );
  world.squads.send(squad, { type: "FINISHED", outcome: report.type === "arrived" ? "done" : "blocked" });
}
