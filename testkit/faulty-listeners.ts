import { filter, merge, type Observable } from "rxjs";
import type { Battle } from "../index.ts";
import { fail, failLater } from "./faults.ts";

/** How the host's listeners fail. */
export type ListenerFault = "throw" | "reject";

const EVENTS = [
  "unit.spawned",
  "unit.died",
  "order.ended",
  "squad.disbanded",
  "peer.left",
  "round.ended",
] as const;

/** Subscribes a listener that always fails to each of a battle's streams, to some events and to its own actor. */
export function addFaultyListeners(battle: Battle, fault: ListenerFault): void {
  const listener = (): unknown => (fault === "throw" ? fail : failLater)("listener");
  const streams: Observable<unknown>[] = [
    // A listener that fails on hearing of a failure is printed, not logged.
    battle.events$.pipe(filter(({ type }) => type !== "log" && type !== "chat")),
    battle.transitions$,
    battle.spawnTicks$,
    battle.orders$,
    battle.retryWindows$,
    battle.requests$,
    battle.ticks$,
  ];
  for (const stream$ of streams) stream$.subscribe(listener);
  // RxJS drops what the subscriber of a combined stream returns, so no battle could handle a rejection there.
  if (fault === "throw") merge(battle.orders$, battle.spawnTicks$).subscribe(listener);
  for (const type of EVENTS) battle.on(type, listener);
  battle.actor("battle")?.subscribe(listener);
}
