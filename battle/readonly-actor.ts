import { EMPTY, filter, map, observable, takeWhile, type Observer } from "rxjs";
import type {
  ActorRef,
  AnyActorRef,
  AnyMachineSnapshot,
  AnyStateMachine,
  EventObject,
  Snapshot,
  SnapshotFrom,
} from "xstate";
import type * as machines from "../machines/index.ts";
import type { Outbox } from "../actors/runtime/outbox.ts";
import type { ActorKind } from "../model/events.ts";

type DeepReadonly<Data> = Data extends object
  ? { readonly [Key in keyof Data]: DeepReadonly<Data[Key]> }
  : Data;

/** A machine's snapshot as a watcher has it. `tags` stays a `Set`, so that it is still an `AnyMachineSnapshot`. */
type ReadonlySnapshot<Live> = Live extends Snapshot<unknown> & { context: infer Context }
  ? Snapshot<unknown> & Readonly<Omit<Live, "context"> & { context: DeepReadonly<Context> }>
  : never;

/**
 * A running actor, to watch but not to send to. It has XState's own type, which `waitFor` asks for, but what would
 * change the actor is absent, and does not compile.
 */
export type ReadonlyActorRef<Machine extends AnyStateMachine = AnyStateMachine> = WatchedRef<
  ReadonlySnapshot<SnapshotFrom<Machine>>
>;

// Generic in the snapshot, since the compiler finds any two machines alike.
interface WatchedRef<Watched extends Snapshot<unknown>> extends ActorRef<Watched, EventObject> {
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

/** What follows an actor's kind: its id, which only the battle and its mode do without, and a behaviour's name. */
export type ActorAddress<Kind extends ActorKind> = [Extract<Kind, "battle" | "mode">] extends [never]
  ? [id: string | undefined, name?: string]
  : [id?: string, name?: string];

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

/** `Object.freeze` leaves a set's members open to change. */
function frozenSet(members: Iterable<string>): ReadonlySet<string> {
  const absent = { value: undefined };
  return Object.freeze(
    Object.defineProperties(new Set(members), { add: absent, delete: absent, clear: absent }),
  );
}

const frozenSnapshot = (snapshot: AnyMachineSnapshot): AnyMachineSnapshot =>
  copyOnce(snapshot, () => ({
    ...snapshot,
    context: frozen(snapshot.context),
    value: frozen(snapshot.value),
    output: frozen(snapshot.output),
    children: frozen(snapshot.children),
    tags: frozenSet(snapshot.tags),
    // The nodes in these are the machine's own, and are not copied.
    historyValue: Object.freeze(
      Object.fromEntries(
        Object.entries(snapshot.historyValue).map(([id, nodes]) => [id, Object.freeze([...nodes])]),
      ),
    ),
    _nodes: Object.freeze([...snapshot._nodes]),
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
