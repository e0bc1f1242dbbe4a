import type { Order, SquadView } from "../../index.ts";
import { quote } from "../../model/text.ts";
import type { Invariant, Moment } from "../invariant.ts";

/** An explicit stop. It holds once it is done, which a queued one is not at first. */
type Stop = { order: string; peer: string | null; isDone: boolean };

const leavesStopInForce = (order: Order): boolean =>
  order.type === "delegate" ? !order.on : ["shape", "face", "fire", "mount", "steer"].includes(order.type);

/** Follows the explicit orders that reach squads. Returns a fault if another's order reaches a stopped one. */
function noteOrders(stops: Map<string, Stop>, now: Moment): string | undefined {
  const { cause, orders, events, innerRequests } = now;
  const accepted = cause.type === "request" && cause.result.ok ? [cause.request] : [];
  for (const request of [...accepted, ...innerRequests]) {
    if ((request.type === "setBehaviour" || request.type === "addBehaviour") && request.behaviour !== null)
      stops.delete(request.squad);
    // A stop that only repeats the one in force reaches no squad, but the host's outlasts any player's.
    const stop =
      request.type === "command" && request.order?.type === "stop" && stops.get(request.squad ?? "");
    if (stop) stop.peer = null;
  }
  const isCommanded = (id: string): boolean =>
    (cause.type === "request" && id === (cause.result as { order?: string }).order) ||
    innerRequests.some(({ type }) => type === "command");
  for (const { id, squad, peer, order, source, partOf } of orders) {
    if (source === "controller") {
      if (!leavesStopInForce(order)) stops.delete(squad);
    } else if (source !== undefined || partOf !== undefined || (peer === null && !isCommanded(id))) {
      if (stops.get(squad)?.isDone) return `squad ${quote(squad)} was given a ${order.type} after a stop`;
    } else if (order.type === "stop") stops.set(squad, { order: id, peer, isDone: false });
    else if (!leavesStopInForce(order)) stops.delete(squad);
  }
  for (const event of events) {
    if (event.type !== "order.ended") continue;
    const stop = stops.get(event.squad);
    if (stop?.order === event.order) stop.isDone = event.outcome === "done";
  }
}

function activityOf({ order, path, task }: SquadView): string | undefined {
  if (order) return `has the order ${order.type}`;
  if (path.length > 0) return "is marching";
  if (task !== undefined) return `is on the task ${quote(task)}`;
}

export const stopHolds: Invariant = {
  name: "stop-holds",
  about:
    "An explicit stop holds until an explicit movement, delegation, a new behaviour, a takeover by one, or its giver's loss of the squad.",
  watch() {
    const stops = new Map<string, Stop>();
    const forgetLost = ({ squads, before }: Moment): void => {
      for (const [id, { peer }] of stops) {
        const squad = squads.get(id);
        const isLost = !squad || squad.side !== (before.squads.get(id) ?? squad).side;
        if (isLost || (peer !== null && squad.owner !== peer)) stops.delete(id);
      }
    };
    return (now) => {
      forgetLost(now);
      const fault = noteOrders(stops, now);
      if (fault) return fault;
      forgetLost(now);
      for (const [id, { isDone }] of stops) {
        const activity = isDone && activityOf(now.squads.get(id) as SquadView);
        if (activity) return `squad ${quote(id)} ${activity} after a stop`;
      }
    };
  },
};
