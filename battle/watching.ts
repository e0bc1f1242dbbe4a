import { filter, map, takeWhile } from "rxjs";
import { type AnyActorRef, type AnyMachineSnapshot } from "xstate";
import { BATTLE } from "../actors/battle.ts";
import type { Outbox } from "../actors/runtime/outbox.ts";
import type { World } from "../actors/world.ts";
import { EVENTS } from "../model/event-types.ts";
import type { ActorKind } from "../model/events.ts";
import { InputError } from "../model/input-error.ts";
import { suggest } from "../model/spelling.ts";
import { quote } from "../model/text.ts";

/** A running actor, to watch but not to send to. */
export type WatchedActor = Pick<AnyActorRef, "getSnapshot" | "subscribe">;

/** Its snapshots are delivered with the battle's events, so a subscriber may call back in. */
export function watchActor(
  world: World,
  kind: ActorKind,
  id = BATTLE,
  name?: string,
): WatchedActor | undefined {
  const registries = [world.battle, world.peers, world.formations, world.subFormations, world.squads];
  const actor: AnyActorRef | undefined =
    registries.find((actors) => actors.kind === kind)?.actor(id) ??
    world.features.map((feature) => feature.actor?.(kind, id, name)).find(Boolean);
  if (!actor) return undefined;
  const snapshots$ = world.outbox.guarded(`the ${kind} ${quote(id)}`, world.outbox.changes.stream$).pipe(
    filter((change) => change.actor === actor),
    map((change) => change.snapshot),
    takeWhile((snapshot): snapshot is AnyMachineSnapshot => snapshot !== null),
  );
  return {
    getSnapshot: () => actor.getSnapshot(),
    subscribe: snapshots$.subscribe.bind(snapshots$),
  } as WatchedActor;
}

/** Subscribes a host's handler to one type of event, and returns its undo. */
export function listen(outbox: Outbox, type: string, handler: (event: never) => void): () => void {
  if (!Object.hasOwn(EVENTS, type))
    throw new InputError(
      `on: there is no event ${quote(String(type))}; ${suggest(type, Object.keys(EVENTS))}`,
    );
  return outbox.on(type, handler);
}
