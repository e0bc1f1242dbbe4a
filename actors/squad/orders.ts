import { poseOf } from "../../field/movement/anchor.ts";
import { reachOf } from "../../field/movement/projection.ts";
import { placeToward } from "../../field/navigation/places.ts";
import { plainSpeedLimit } from "../../field/units/modifiers.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { LIMITS } from "../../model/limits.ts";
import {
  copyOrder,
  targetOf,
  type Giver,
  type GroupTarget,
  type IssuedOrder,
  type Maker,
  type Order,
  type OrderSource,
} from "../../model/orders.ts";
import { refuseShape } from "../../model/registry.ts";
import { invalid, overLimit, wrongState, type Refusal, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { distance, type Pose } from "../../model/vec.ts";
import { isMadeBy } from "../../rules/control.ts";
import { keepPlaces } from "../../rules/group.ts";
import { sameAs, unfinished } from "../../rules/order-book.ts";
import { endsMovement, isMovement, ruleOf } from "../../rules/order-table.ts";
import { routeOrders, type Dispatch } from "../../streams/orders.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { orderedSquad, type Actors } from "./ordered-squad.ts";
import { refuseCaptain, refuseTarget } from "./targets.ts";

/** Accepts orders for squads, and carries them to the squads' charts. */
export class Orders {
  private readonly dispatch: (dispatch: Dispatch) => void;

  constructor(
    private readonly runtime: Runtime,
    private readonly deps: Actors,
  ) {
    const { squads } = deps;
    this.dispatch = runtime.queue.connect(({ squad, issued }) => {
      if (!squads.get(squad)) return;
      this.show(squad, issued);
      squads.send(squad, { type: "ORDER", issued });
    }, routeOrders);
  }

  /** Sends one order to some squads, or refuses it for all. Whether a peer owns them has been checked. */
  give(
    squads: readonly string[],
    order: Order,
    source: OrderSource,
    peer: string | null = null,
    maker?: Maker,
  ): Result<{ order: string }> {
    const giver = { peer, source, ...maker };
    const defiant = squads.find((squad) => !this.deps.squads.obeys(squad, giver));
    if (defiant !== undefined) return wrongState(`squad ${quote(defiant)} is under another's command`);
    const repeats = squads.map((squad) => this.repeated(squad, order, giver, squads.length > 1));
    if (repeats[0] && repeats.every(Boolean)) return { ok: true, order: repeats[0].id };
    for (const squad of squads) {
      const refusal = this.refuse(squad, order);
      if (refusal) return refusal;
    }
    const issued = { id: this.runtime.ids.generate("order"), order, ...giver };
    this.dispatch({ issued, squads, groupTargets: this.groupTargets(squads, order) });
    return { ok: true, order: issued.id };
  }

  /** Why a squad cannot take an order, if it cannot. */
  refuse(squad: string, order: Order): Refusal | undefined {
    if (order.type === "steer") return invalid("steer moves a peer's own unit; send it with order(peer, …)");
    const snapshot = this.deps.squads.of(squad);
    const { queue } = snapshot.context.orders;
    const waits = order.queue || snapshot.hasTag("deferring");
    const kept =
      !order.queue && endsMovement(order) ? queue.filter((issued) => !isMovement(issued.order)) : queue;
    if (waits && kept.length >= LIMITS.queuedOrders)
      return overLimit(`squad ${quote(squad)} is at the limit of ${LIMITS.queuedOrders} queued orders`);
    if (order.type === "follow" && order.unit !== undefined)
      return refuseCaptain(this.deps.field, squad, order.unit);
    const target = targetOf(order);
    if (target !== undefined) return refuseTarget(this.deps.field, snapshot.context.side, target);
    if (order.type === "shape")
      return refuseShape(this.runtime.registry, this.deps.squads.definitionOf(squad), order.shape);
  }

  /** Where each squad goes in a move that several make together, at the pace of the slowest. */
  groupTargets(squads: readonly string[], order: Order): GroupTarget[] | undefined {
    if (order.type !== "move" || squads.length < 2) return undefined;
    const { field } = this.deps;
    let speed = order.speed ?? Infinity;
    const poses = squads.map((squad): Pose => {
      const anchor = anchorOf(field, squad);
      for (const row of anchor.rows) speed = Math.min(speed, plainSpeedLimit(field, row) * anchor.paceShare);
      const pose = poseOf(anchor);
      const last =
        order.queue &&
        unfinished(this.deps.squads.of(squad).context.orders).findLast(
          (issued) => issued.order.type === "move",
        );
      if (!last || last.order.type !== "move") return pose;
      return {
        at: last.groupTarget?.to ?? last.order.to,
        facing: last.groupTarget?.facing ?? last.order.facing ?? pose.facing,
      };
    });
    const { ground } = field;
    const middle = ground.isOpen
      ? order.to
      : ground.nearestReachable(poses[0].at, order.to, anchorOf(field, squads[0]).radius);
    // A goal that nobody can reach stays as it is, so that the move ends blocked.
    const isCutOff = distance(middle, order.to) > 0 && ground.isWalkable(order.to.x, order.to.y);
    return keepPlaces(poses, isCutOff ? order.to : middle, order.facing).map(({ at, facing }, index) => {
      const anchor = anchorOf(field, squads[index]);
      // No squad's place lies across a wall from the goal.
      const to = placeToward(ground, isCutOff ? order.to : middle, at, anchor.radius, reachOf(anchor));
      return { to, facing, speed };
    });
  }

  /** Shows an order on `orders$`. No peer gave the parts of a host's order. */
  show(squad: string, issued: IssuedOrder): void {
    const { outbox, clock } = this.runtime;
    if (!outbox.orders.isHeard()) return;
    const { id, peer, order, behaviour, partOf } = issued;
    const { controller } = this.deps.squads.of(squad).context;
    const source = controller && isMadeBy(controller, issued) ? "controller" : issued.source;
    outbox.orders.post({
      tick: clock.ticks,
      id,
      squad,
      peer: partOf === undefined ? peer : null,
      order: copyOrder(order),
      ...(source !== "explicit" && { source }),
      ...(behaviour !== undefined && { behaviour }),
      ...(partOf !== undefined && { partOf }),
    });
  }

  /** The order in force that `order` would only repeat. */
  private repeated(id: string, order: Order, giver: Giver, isGroup: boolean): IssuedOrder | undefined {
    const { source, peer, behaviour, partOf } = giver;
    const { orders } = this.deps.squads.of(id).context;
    const last = sameAs(orders, order, giver);
    if (last?.source !== source || last.behaviour !== behaviour || last.partOf !== partOf) return undefined;
    if (order.type === "move" && isGroup !== (last.groupTarget !== undefined)) return undefined;
    // A player's movement holds the squad only while it has an owner, so it cannot stand for the host's.
    if (peer === null && last.peer !== null && isMovement(order)) return undefined;
    const squad = orderedSquad(this.deps, id);
    const takesControl =
      source === "explicit" &&
      partOf === undefined &&
      isMovement(order) &&
      squad.control !== "ordered" &&
      squad.control !== "stopped";
    const since = orders.standing.map((done) => done.order.type);
    return !takesControl && (ruleOf(order).isRepeat?.(squad, order, since) ?? true) ? last : undefined;
  }
}
