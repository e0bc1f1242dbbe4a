import type { AnyActorRef } from "xstate";
import { BATTLE } from "../actors/battle.ts";
import type { Outbox } from "../actors/runtime/outbox.ts";
import type { World } from "../actors/world.ts";
import { EVENTS } from "../model/event-types.ts";
import type { ActorKind } from "../model/events.ts";
import { InputError } from "../model/input-error.ts";
import { suggest } from "../model/spelling.ts";
import { quote } from "../model/text.ts";
import { readonlyActor, type ReadonlyActorRef } from "./readonly-actor.ts";

/** What `battle.actor()` returns, whatever its kind. */
export type WatchedActor = ReadonlyActorRef;

/** Finds an actor of the core or of a feature. */
export function findActor(world: World, kind: ActorKind, id: string, name?: string): AnyActorRef | undefined {
  const registries = [world.battle, world.peers, world.formations, world.subFormations, world.squads];
  return (
    registries.find((actors) => actors.kind === kind)?.actor(id) ??
    world.features.map((feature) => feature.actor?.(kind, id, name)).find(Boolean)
  );
}

/** The same, for the host. */
export function watchActor(
  world: World,
  kind: ActorKind,
  id = BATTLE,
  name?: string,
): WatchedActor | undefined {
  const actor = findActor(world, kind, id, name);
  return actor && readonlyActor(actor, world.outbox, `the ${kind} ${quote(id)}`);
}

/** Subscribes a host's handler to one type of event, and returns its undo. */
export function listen(outbox: Outbox, type: string, handler: (event: never) => void): () => void {
  if (!Object.hasOwn(EVENTS, type))
    throw new InputError(
      `on: there is no event ${quote(String(type))}; ${suggest(type, Object.keys(EVENTS))}`,
    );
  return outbox.on(type, handler);
}
