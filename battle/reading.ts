import type { World } from "../actors/world.ts";
import type { BattleEvent } from "../model/events.ts";
import { needsFields } from "../model/host-orders.ts";
import type { ModeNews } from "../model/mode.ts";
import type { Battle } from "./battle.ts";
import { findModifiers, findSquads, findUnits } from "./queries.ts";

/** All that can be read of a battle without changing it, as a host's mode is given it. */
export type BattleQueries = Pick<
  Battle,
  | "state"
  | "ticks"
  | "settings"
  | "unit"
  | "units"
  | "squad"
  | "squads"
  | "formation"
  | "formations"
  | "peer"
  | "peers"
  | "troops"
  | "relation"
  | "relations"
  | "modifiers"
  | "obstacles"
  | "match"
  | "mode"
  | "hostOrders"
>;

/** What a host's mode hears. `Deadline` names the events of its own deadlines. */
export type ModeEvent<Deadline extends string = never> = (
  | Exclude<BattleEvent, { type: "log" | "order.refused" }>
  | ModeNews
  | (Deadline extends string ? { type: Deadline } : never)
) & { tick: number; battle: BattleQueries };

export function createQueries(world: World): BattleQueries {
  const { field } = world;
  return {
    get state() {
      return world.battle.state;
    },
    get ticks() {
      return world.clock.ticks;
    },
    settings: structuredClone(world.settings),
    unit: (id) => viewOf(field.rows.get(id), (row) => world.views.unit(row)),
    units: (query) => findUnits(world, query),
    squad: (id) => viewOf(world.squads.get(id), () => world.views.squad(id)),
    squads: (query) => findSquads(world, query),
    formation: (id) => viewOf(world.formations.get(id), () => world.views.formation(id)),
    formations: () =>
      world.formations
        .ids()
        .filter((id) => world.formations.of(id).matches("mustered"))
        .map((id) => world.views.formation(id)),
    peer: (id) => viewOf(world.peers.get(id), () => world.views.peer(id)),
    peers: () => world.peers.ids().map((id) => world.views.peer(id)),
    troops: () => structuredClone([...field.troops.values()]),
    relation: (a, b) => field.relations.between(a, b),
    relations: () => field.relations.list(),
    modifiers: (target) => findModifiers(field, target),
    obstacles: () => structuredClone([...field.obstacles.values()]),
    match: () => world.mode().match?.(),
    mode: () => world.features.find((feature) => feature.modeView)?.modeView?.(),
    hostOrders: () =>
      [...world.registry.orders].map(([name, order]) => ({ name, needsFields: needsFields(order) })),
  };
}

const viewOf = <Found, View>(found: Found | undefined, view: (found: Found) => View): View | undefined =>
  found === undefined ? undefined : view(found);
