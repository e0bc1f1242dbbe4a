import { giveOrder } from "../../actors/squad/orders.ts";
import type { Feature } from "../../actors/feature.ts";
import { squadView } from "../../actors/views.ts";
import type { World } from "../../actors/world.ts";
import { isSide } from "../../model/captain.ts";
import { isMovement, type IssuedOrder, type Order } from "../../model/orders.ts";
import { isDelegated, unfinished } from "../../rules/order-book.ts";
import { captainsOf, isMerged } from "../../modes/captain/places.ts";
import { aiSnapshots, ordersFor } from "./snapshot.ts";

/** The sides whose squads without an owner are the AI's: in Captain mode, all but merged ones that have captains. */
function leadsSide(world: World): (side: string) => boolean {
  const known = new Map<string, boolean>();
  return (side) => {
    if (world.settings.mode !== "captain" || !isSide(side)) return false;
    const leads =
      known.get(side) ?? (!isMerged(world.settings, side) || captainsOf(world, side).length === 0);
    known.set(side, leads);
    return leads;
  };
}

/** Whether the host or the squad's owner has it doing something, or has told it to hold. */
function isUnderOrders(world: World, squad: string): boolean {
  const { orders, owner } = world.squads.of(squad).context;
  const outranks = ({ order, source, peer }: IssuedOrder): boolean =>
    isMovement(order) && source !== "ai" && (peer === null || peer === owner);
  return unfinished(orders).some(outranks) || orders.standing.some(outranks);
}

/** Whether the host has given a squad to a behaviour or a task instead. */
function hasOtherLeader(world: World, squad: string): boolean {
  const { behaviour, task } = squadView(world, world.squads.of(squad));
  return behaviour !== undefined || task !== undefined;
}

/** Leads a side that has no captains, and any squad that is delegated to it. */
export function teamAiPart(world: World): Feature {
  const { squads } = world;
  const give = (squad: string, order: Order): unknown =>
    giveOrder(world, [squad], order, { peer: null, source: "ai" });

  const delegated = new Set<string>();
  squads.index((squad, { context }) =>
    isDelegated(context.orders) ? delegated.add(squad) : delegated.delete(squad),
  );
  world.sequence.listen(
    aiSnapshots(world, () => world.settings.mode === "captain" || delegated.size > 0),
    (council) => {
      const leads = leadsSide(world);
      for (const squad of council.troops.keys()) {
        const { owner, side } = squads.of(squad).context;
        if (!(delegated.has(squad) || (owner === null && leads(side))) || isUnderOrders(world, squad))
          continue;
        const orders = ordersFor(council, squad);
        if (orders.length === 0 || (!delegated.has(squad) && hasOtherLeader(world, squad))) continue;
        for (const order of orders) give(squad, order);
      }
    },
  );

  // Command changes hands with a halt, so that neither leader is left with the other's orders.
  squads.on("orderBegan", (squad, { given: { order } }) => {
    const orders = squads.get(squad)?.context.orders;
    if (!orders || order.type !== "delegate") return;
    if (order.on ? isUnderOrders(world, squad) : orders.current?.source === "ai")
      give(squad, { type: "stop" });
  });
  return { name: "teamAi" };
}
