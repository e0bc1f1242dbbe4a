import { filter, map, takeWhile } from "rxjs";
import { toObserver, type AnyActorRef, type AnyMachineSnapshot } from "xstate";
import { createLogger, SILENT } from "../actors/logger.ts";
import { BATTLE, type World } from "../actors/world.ts";
import { EVENTS } from "../model/event-types.ts";
import type { ActorKind, BattleEvent } from "../model/events.ts";
import { InputError } from "../model/input-error.ts";
import { suggest } from "../model/spelling.ts";
import { quote } from "../model/text.ts";

/** A running actor, to watch but not to send to. */
export type WatchedActor = Pick<AnyActorRef, "getSnapshot" | "subscribe">;

/** Its snapshots are delivered with the battle's events, so a subscriber may call back in. */
export function watchActor(world: World, kind: ActorKind, id = BATTLE): WatchedActor | undefined {
  const casts = [world.battle, world.peers, world.formations, world.subFormations, world.squads];
  const actor: AnyActorRef | undefined =
    casts.find((cast) => cast.kind === kind)?.actor(id) ??
    world.parts.map((part) => part.actor?.(kind, id)).find(Boolean);
  if (!actor) return undefined;
  const snapshots$ = world.outbox.changes.stream$.pipe(
    filter((change) => change.actor === actor),
    map((change) => change.snapshot),
    takeWhile((snapshot): snapshot is AnyMachineSnapshot => snapshot !== null),
  );
  return {
    getSnapshot: () => actor.getSnapshot(),
    subscribe: (...listeners: Parameters<typeof toObserver>) =>
      snapshots$.subscribe(toObserver(...listeners)),
  } as WatchedActor;
}

/** Makes `on`: a subscription whose handler may throw without harm to the battle or to other handlers. */
export function fencedListening(world: World): (type: string, handler: (event: never) => void) => () => void {
  const { outbox, clock } = world;
  // A handler that throws at the report of a throw is not reported again, or the two would go on for ever.
  const reports = new WeakSet<BattleEvent>();
  const log = createLogger((happening) => {
    const event = { tick: clock.ticks, ...happening };
    reports.add(event);
    outbox.events.post(event);
  }, false);
  return (type, handler) => {
    if (!Object.hasOwn(EVENTS, type))
      throw new InputError(
        `on: there is no event ${quote(String(type))}; ${suggest(type, Object.keys(EVENTS))}`,
      );
    const subscription = outbox.events.stream$.subscribe((event) => {
      if (event.type !== type) return;
      const about =
        "squad" in event ? event.squad : "last" in event && "squad" in event.last ? event.last.squad : null;
      (reports.has(event) ? SILENT : log).fence(
        () => `The handler of ${event.type}${about === null ? "" : `, for squad ${quote(about)},`}`,
        () => handler(event as never),
      );
    });
    return () => subscription.unsubscribe();
  };
}
