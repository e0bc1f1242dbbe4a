import type { Field } from "../../field/field.ts";
import { poseOf } from "../../field/movement/anchor.ts";
import { halt } from "../../field/movement/march.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { LIMITS } from "../../model/limits.ts";
import { copyOrder, isMovement, type IssuedOrder, type Order, type Outcome } from "../../model/orders.ts";
import { refuseShape } from "../../model/registry.ts";
import { refuse, type Refusal, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { Pose } from "../../model/vec.ts";
import { keepPlaces } from "../../rules/group.ts";
import { repeated, unfinished } from "../../rules/order-book.ts";
import { routeOrders, type Dispatch } from "../../streams/orders.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Squads } from "./squads.ts";

/** Accepts orders for squads, and carries them to the squads' charts. */
export class Orders {
  private readonly dispatch: (dispatch: Dispatch) => void;

  constructor(
    private readonly runtime: Runtime,
    private readonly field: Field,
    private readonly squads: Squads,
  ) {
    this.dispatch = runtime.queue.connect(({ squad, given }) => {
      if (!squads.get(squad)) return;
      this.show(squad, given);
      squads.send(squad, { type: "ORDER", given });
    }, routeOrders);
  }

  /** Sends one order to some squads, or refuses it for all. Whether a peer owns them has been checked. */
  give(
    squads: readonly string[],
    order: Order,
    source: IssuedOrder["source"],
    peer: string | null = null,
  ): Result<{ order: string }> {
    const repeats = squads.map((squad) => repeated(this.squads.of(squad).context.orders, order));
    const isGroupMove = order.type === "move" && squads.length > 1;
    const [first] = repeats;
    if (
      first &&
      repeats.every((given) => given?.source === source && (given.part !== undefined) === isGroupMove)
    )
      return { ok: true, order: first.id };
    for (const squad of squads) {
      const refusal = this.refuse(squad, order);
      if (refusal) return refusal;
    }
    const given = { id: this.runtime.ids.generate("order"), order, peer, source };
    this.dispatch({ given, squads, parts: this.groupTargets(squads, order) });
    this.runtime.post({ type: "orderGiven", squads, given });
    return { ok: true, order: given.id };
  }

  /** Why a squad cannot take an order, if it cannot. */
  refuse(squad: string, order: Order): Refusal | undefined {
    if (order.type === "steer")
      return refuse("invalid", "steer moves a peer's own unit; send it with order(peer, …)");
    const snapshot = this.squads.of(squad);
    const { queue } = snapshot.context.orders;
    const waits = order.queue || snapshot.hasTag("deferring");
    const kept =
      !order.queue && isMovement(order) ? queue.filter((given) => !isMovement(given.order)) : queue;
    if (waits && kept.length >= LIMITS.queuedOrders)
      return refuse(
        "overLimit",
        `squad ${quote(squad)} is at the limit of ${LIMITS.queuedOrders} queued orders`,
      );
    if (order.type === "shape")
      return refuseShape(this.runtime.registry, this.squads.definitionOf(squad), order.shape);
  }

  /** Where each squad goes in a move that several make together, at the pace of the slowest. */
  groupTargets(squads: readonly string[], order: Order): IssuedOrder["part"][] | undefined {
    if (order.type !== "move" || squads.length < 2) return undefined;
    const { field } = this;
    let speed = order.speed ?? Infinity;
    const poses = squads.map((squad): Pose => {
      const anchor = anchorOf(field, squad);
      for (const row of anchor.rows) speed = Math.min(speed, field.units.speedLimit[row] * anchor.paceShare);
      const pose = poseOf(anchor);
      const last =
        order.queue &&
        unfinished(this.squads.of(squad).context.orders).findLast((given) => given.order.type === "move");
      if (!last || last.order.type !== "move") return pose;
      return {
        at: last.part?.to ?? last.order.to,
        facing: last.part?.facing ?? last.order.facing ?? pose.facing,
      };
    });
    return keepPlaces(poses, order.to, order.facing).map(({ at, facing }) => ({ to: at, facing, speed }));
  }

  /** Ends the movements of one source that a squad has under way or next in line. */
  cutShort(squad: string, source: IssuedOrder["source"], outcome: Outcome): void {
    while (this.squads.get(squad)?.context.orders.current?.source === source) {
      halt(this.field, anchorOf(this.field, squad));
      this.squads.send(squad, { type: "FINISHED", outcome });
    }
  }

  /** Shows an order on `orders$`. */
  show(squad: string, { id, peer, order }: IssuedOrder): void {
    const { outbox, clock } = this.runtime;
    if (outbox.orders.isHeard())
      outbox.orders.post({ tick: clock.ticks, id, squad, peer, order: copyOrder(order) });
  }
}
