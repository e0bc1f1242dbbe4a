import type { RoutedOrder, SquadView } from "../../index.ts";
import { quote } from "../../model/text.ts";
import type { Invariant, Moment } from "../invariant.ts";

/** Whether an order is the one that has control, or comes from the behaviour or the order that has. */
function isControllers(
  { controlledBy }: SquadView,
  routed: RoutedOrder,
  open: ReadonlyMap<string, RoutedOrder>,
): boolean {
  const whole = open.get(routed.partOf ?? "") ?? routed;
  return routed.behaviour === controlledBy || whole.order.type === controlledBy;
}

/** The squad that has just accepted an order from the host or a player, though a behaviour had control of it. */
function findObedient({ cause, orders, before }: Moment): string | undefined {
  if (cause.type !== "request" || !cause.result.ok || !("order" in cause.request)) return undefined;
  if (cause.request.order.type === "steer") return undefined;
  const { order: given } = cause.result as { order?: string };
  const named = cause.request.type === "command" ? [cause.request.squad ?? ""] : [];
  const reached = orders.flatMap(({ id, squad }) => (id === given ? squad : []));
  return [...named, ...reached].find((squad) => before.squads.get(squad)?.controlledBy !== undefined);
}

export const controlHolds: Invariant = {
  name: "control-holds",
  about: "A squad whose behaviour has taken control accepts, keeps and carries out nobody else's orders.",
  watch() {
    const open = new Map<string, Map<string, RoutedOrder>>();
    return (now) => {
      const obedient = findObedient(now);
      if (obedient !== undefined)
        return `squad ${quote(obedient)} accepted an order while a behaviour had control`;
      for (const routed of now.orders)
        open.set(routed.squad, (open.get(routed.squad) ?? new Map()).set(routed.id, routed));
      for (const event of now.events)
        if (event.type === "order.ended") open.get(event.squad)?.delete(event.order);
      for (const squad of now.squads.values()) {
        if (squad.controlledBy === undefined) continue;
        const whose = `squad ${quote(squad.id)}, which ${quote(squad.controlledBy)} controls,`;
        if (squad.task !== undefined) return `${whose} is on the task ${quote(squad.task)}`;
        const orders = open.get(squad.id) ?? new Map<string, RoutedOrder>();
        const foreign = [...orders.values()].find((routed) => !isControllers(squad, routed, orders));
        if (foreign) return `${whose} keeps another's order to ${foreign.order.type}`;
      }
    };
  },
};
