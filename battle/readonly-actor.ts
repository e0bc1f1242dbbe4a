import { EMPTY, filter, map, observable, takeWhile, type Observer } from "rxjs";
import type {
  ActorRef,
  AnyActorRef,
  AnyMachineSnapshot,
  AnyStateMachine,
  EventObject,
  SnapshotFrom,
} from "xstate";
import type { Outbox } from "../actors/runtime/outbox.ts";
import type * as machines from "../machines/index.ts";
import type { ActorKind } from "../model/events.ts";

/**
 * A running actor, to watch but not to send to. It has XState's own type, which `waitFor` asks for, but what would
 * change the actor is absent, and does not compile.
 */
export interface ReadonlyActorRef<Machine extends AnyStateMachine = AnyStateMachine> extends ActorRef<
  SnapshotFrom<Machine>,
  EventObject
> {
  send: never;
  start: never;
  stop: never;
  on: never;
  select: never;
  system: never;
  src: never;
  getPersistedSnapshot: never;
}

/** The chart that an actor of some kind runs. A host's own may be any. */
export type MachineOf<Kind extends ActorKind> = `${Kind}Machine` extends keyof typeof machines
  ? (typeof machines)[`${Kind}Machine`]
  : AnyStateMachine;

// Each original has one copy, so that a selector's result keeps its identity for as long as it is unchanged.
const copies = new WeakMap<object, unknown>();

function copyOnce<Copy>(original: object, make: () => Copy): Copy {
  if (!copies.has(original)) copies.set(original, Object.freeze(make()));
  return copies.get(original) as Copy;
}

function frozen(data: unknown): unknown {
  if (typeof data !== "object" || data === null) return data;
  if (ArrayBuffer.isView(data)) return structuredClone(data);
  return copyOnce(data, () =>
    Array.isArray(data)
      ? data.map(frozen)
      : Object.fromEntries(Object.entries(data).map(([key, value]) => [key, frozen(value)])),
  );
}

const frozenSnapshot = (snapshot: AnyMachineSnapshot): AnyMachineSnapshot =>
  copyOnce(snapshot, () => ({
    ...snapshot,
    context: frozen(snapshot.context),
    value: frozen(snapshot.value),
    output: frozen(snapshot.output),
    children: frozen(snapshot.children),
    tags: new Set(snapshot.tags),
    _nodes: [...snapshot._nodes],
  })) as AnyMachineSnapshot;

/** Its snapshots are delivered with the battle's events, so a subscriber may call back in. */
export const readonlyActor = (actor: AnyActorRef, outbox: Outbox, label: string): ReadonlyActorRef =>
  copyOnce(actor, () => {
    const snapshots$ = outbox.guarded(label, outbox.changes.stream$).pipe(
      filter((change) => change.actor === actor),
      map((change) => change.snapshot),
      takeWhile((snapshot) => snapshot !== null),
      map(frozenSnapshot),
    );
    const ended$ = outbox.guarded(label, EMPTY);
    const watched: object = {
      id: actor.id,
      sessionId: actor.sessionId,
      getSnapshot: () => frozenSnapshot(actor.getSnapshot()),
      subscribe(...observer: [Partial<Observer<AnyMachineSnapshot>>]) {
        const subscription = (actor.getSnapshot().status === "active" ? snapshots$ : ended$).subscribe(
          ...observer,
        );
        // `useSelector` takes `unsubscribe` off its object.
        return { unsubscribe: () => subscription.unsubscribe() };
      },
      [observable]: () => watched,
    };
    return watched as ReadonlyActorRef;
  });
