import type { FeatureModule } from "../../actors/world.ts";
import type { Order } from "../../model/orders.ts";
import { ordersFor, takeAiSnapshot, type AiSnapshot } from "./snapshot.ts";

/** Leads squads that are delegated to it, and the sides and players that the mode gives it. */
export const teamAi: FeatureModule = {
  start(world) {
    const { squads, orders, battle, requests } = world;
    // Both sides think in the same tick, so neither moves first.
    const think = (): void => {
      if (battle.state !== "fighting") return;
      const { sides, peers } = world.mode().ai?.() ?? { sides: [], peers: new Set() };
      let snapshot: AiSnapshot | undefined;
      const wanted = (squad: string): Order[] => ordersFor((snapshot ??= takeAiSnapshot(world)), squad);
      for (const squad of sides.length + peers.size > 0 ? squads.ids() : squads.tagged("delegated")) {
        const { owner, side } = squads.of(squad).context;
        const control = squads.controlOf(squad);
        if (owner !== null && peers.has(owner)) {
          // These pass the same checks as a person's orders. A replay makes them again, so none is recorded.
          for (const order of wanted(squad))
            requests.handle({ type: "order", peer: owner, order: { ...order, squads: [squad] } });
        } else if (
          control === "delegated" ||
          (control === "free" && owner === null && sides.includes(side))
        ) {
          for (const order of wanted(squad)) orders.give([squad], order, "ai");
        }
      }
    };
    return { systems: { "teamAi.think": think } };
  },
};
