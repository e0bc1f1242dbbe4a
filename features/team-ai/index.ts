import type { Squads, Views } from "../../actors/index.ts";
import type { FeatureModule } from "../../actors/world.ts";
import { isMovement, type IssuedOrder } from "../../model/orders.ts";
import { isDelegated, unfinished } from "../../rules/order-book.ts";
import { ordersFor, takeAiSnapshot } from "./snapshot.ts";

/** Whether the host or the squad's owner has it doing something, or has told it to hold. */
function isUnderOrders(world: { squads: Squads; views: Views }, squad: string): boolean {
  const { orders, owner } = world.squads.of(squad).context;
  const outranks = ({ order, source, peer }: IssuedOrder): boolean =>
    isMovement(order) && source !== "ai" && (peer === null || peer === owner);
  return unfinished(orders).some(outranks) || orders.standing.some(outranks);
}

/** Whether the host has given a squad to a behaviour or a task instead. */
function hasOtherLeader(world: { squads: Squads; views: Views }, squad: string): boolean {
  const { behaviour, task } = world.views.squad(squad);
  return behaviour !== undefined || task !== undefined;
}

/** Leads squads that are delegated to it, and the sides and players that the mode gives it. */
export const teamAi: FeatureModule = {
  start(world) {
    const { squads, orders, battle, requests } = world;
    const delegated = (squad: string): boolean => isDelegated(squads.of(squad).context.orders);
    // Both sides think in the same tick, so neither moves first.
    const think = (): void => {
      const given = world.mode().ai?.();
      if (battle.state !== "fighting" || !(given || squads.ids().some(delegated))) return;
      const snapshot = takeAiSnapshot(world);
      for (const squad of snapshot.troops.keys()) {
        const { owner, side } = squads.of(squad).context;
        if (
          !(delegated(squad) || (owner === null && given?.sides.includes(side))) ||
          isUnderOrders(world, squad)
        )
          continue;
        const wanted = ordersFor(snapshot, squad);
        if (wanted.length === 0 || (!delegated(squad) && hasOtherLeader(world, squad))) continue;
        for (const order of wanted) orders.give([squad], order, "ai");
      }
      // These pass the same checks as a person's orders. A replay makes them again, so none is recorded.
      for (const peer of given?.peers ?? [])
        for (const squad of squads.ownedBy(peer))
          for (const order of ordersFor(snapshot, squad))
            requests.handle({ type: "order", peer, order: { ...order, squads: [squad] } });
    };
    return {
      systems: { "teamAi.think": think },
      on: {
        orderBegan({ squad, given: { order } }) {
          const book = squads.get(squad)?.context.orders;
          if (!book || order.type !== "delegate") return;
          if (order.on ? isUnderOrders(world, squad) : book.current?.source === "ai")
            orders.give([squad], { type: "stop" }, "ai");
        },
      },
    };
  },
};
