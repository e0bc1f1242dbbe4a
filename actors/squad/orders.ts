import { poseOf } from "../../field/movement/anchor.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { LIMITS } from "../../model/limits.ts";
import { copyOrder, isMovement, type IssuedOrder, type Order } from "../../model/orders.ts";
import { refuse, type Refusal, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { Pose } from "../../model/vec.ts";
import { keepPlaces } from "../../rules/group.ts";
import { repeated, unfinished } from "../../rules/order-book.ts";
import { routeOrders } from "../../streams/orders.ts";
import { definitionOf, refuseShape } from "./definitions.ts";
import type { Feature } from "../feature.ts";
import { generateId, type World } from "../world.ts";

/** Sends one order to some squads, or refuses it for all. Whether the giver may do so has been settled. */
export function giveOrder(
  world: World,
  squads: readonly string[],
  order: Order,
  { peer, source }: Pick<IssuedOrder, "peer" | "source">,
): Result<{ order: string }> {
  const repeats = squads.map((squad) => repeated(world.squads.of(squad).context.orders, order));
  const isGroupMove = order.type === "move" && squads.length > 1;
  const [first] = repeats;
  if (
    first &&
    repeats.every((given) => given?.source === source && (given.part !== undefined) === isGroupMove)
  ) {
    return { ok: true, order: first.id };
  }
  for (const squad of squads) {
    const refusal = refuseOrder(world, squad, order);
    if (refusal) return refusal;
  }
  const given = { id: generateId(world, "order"), order, peer, source };
  world.signals.orders.post({ given, squads, parts: partsOf(world, squads, order) });
  return { ok: true, order: given.id };
}

/** Why a squad cannot take an order, if it cannot. */
export function refuseOrder(world: World, squad: string, order: Order): Refusal | undefined {
  if (order.type === "steer")
    return refuse("invalid", "steer moves a peer's own unit; send it with order(peer, …)");
  const snapshot = world.squads.of(squad);
  const { queue } = snapshot.context.orders;
  const waits = order.queue || snapshot.hasTag("deferring");
  const kept = !order.queue && isMovement(order) ? queue.filter((given) => !isMovement(given.order)) : queue;
  if (waits && kept.length >= LIMITS.queuedOrders) {
    return refuse(
      "overLimit",
      `squad ${quote(squad)} is at the limit of ${LIMITS.queuedOrders} queued orders`,
    );
  }
  if (order.type === "shape") return refuseShape(world, definitionOf(world, squad), order.shape);
}

/** Each squad's part in a move that several make together, at the pace of the slowest. */
export function partsOf(
  world: World,
  squads: readonly string[],
  order: Order,
): IssuedOrder["part"][] | undefined {
  if (order.type !== "move" || squads.length < 2) return undefined;
  const { field } = world;
  let speed = order.speed ?? Infinity;
  const poses = squads.map((squad): Pose => {
    const anchor = anchorOf(field, squad);
    for (const row of anchor.rows) speed = Math.min(speed, field.units.speedLimit[row] * anchor.paceShare);
    const pose = poseOf(anchor);
    const last =
      order.queue &&
      unfinished(world.squads.of(squad).context.orders).findLast((given) => given.order.type === "move");
    if (!last || last.order.type !== "move") return pose;
    return {
      at: last.part?.to ?? last.order.to,
      facing: last.part?.facing ?? last.order.facing ?? pose.facing,
    };
  });
  return keepPlaces(poses, order.to, order.facing).map(({ at, facing }) => ({ to: at, facing, speed }));
}

/** Shows an order on `orders$`. */
export function showOrder({ outbox, clock }: World, squad: string, { id, peer, order }: IssuedOrder): void {
  if (outbox.orders.isHeard())
    outbox.orders.post({ tick: clock.ticks, id, squad, peer, order: copyOrder(order) });
}

/** Carries accepted orders to the squads' charts. */
export function ordersPart(world: World): Feature {
  world.sequence.listen(routeOrders(world.signals.orders.stream$), ({ squad, given }) => {
    if (!world.squads.get(squad)) return;
    showOrder(world, squad, given);
    world.squads.send(squad, { type: "ORDER", given });
  });
  return { name: "orders" };
}
