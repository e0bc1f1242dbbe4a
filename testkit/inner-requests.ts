import type { InspectionEvent } from "xstate";
import type { Battle, BattleEvent, Request, RoutedOrder } from "../index.ts";
import type { IssuedOrder } from "../model/orders.ts";

/** The request that a host's mode has just emitted, or a behaviour's signal to another squad, if that is what this shows. */
export function innerRequestIn(event: InspectionEvent): Request | undefined {
  if (event.type !== "@xstate.action" || event.action.type !== "xstate.emit") return undefined;
  const { event: effect } = event.action.params as {
    event?: { type?: string; request?: Request; squad?: string };
  };
  if (effect?.type === "signal" && effect.squad !== undefined) return effect as Request;
  return effect?.type === "request" ? (effect.request ?? undefined) : undefined;
}

/** What a host's mode did inside `createBattle`, before anyone could listen, as far as the battle still shows it. */
export function missedOutput(battle: Battle): { events: BattleEvent[]; orders: RoutedOrder[] } {
  const [tick, squads, mode] = [battle.ticks, battle.squads(), battle.mode()];
  const events: BattleEvent[] = [
    ...battle.units().map(({ id }) => ({ tick, type: "unit.spawned" as const, unit: id })),
    ...squads
      .filter(({ state }) => state !== "waitingForFormation")
      .map(({ id }) => ({ tick, type: "squad.activated" as const, squad: id })),
  ];
  if (mode?.status === "ended")
    events.push({ tick, type: "mode.ended", winner: mode.winner, result: mode.result });
  const orders = squads.flatMap(({ id: squad }) => {
    const { hostOrder, current, queue } = battle.actor("squad", squad)?.getSnapshot().context.orders ?? {};
    return ([hostOrder ?? [], current ?? [], queue ?? []].flat() as IssuedOrder[]).map(
      ({ id, peer, order, behaviour, partOf }) => ({ tick, id, squad, peer, order, behaviour, partOf }),
    );
  });
  return { events, orders };
}
