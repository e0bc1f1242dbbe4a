import {
  createActor,
  type Actor,
  type ActorOptions,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type EmittedFrom,
  type EventFromLogic,
  type InputFrom,
  type InspectionEvent,
  type Snapshot,
  type SnapshotFrom,
} from "xstate";
import { dequal } from "dequal";
import type { ActorKind, Transition } from "../../model/events.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Deadlines } from "../../streams/deadlines.ts";
import type { Channel, EventQueue } from "../../streams/event-queue.ts";
import type { Change } from "./outbox.ts";

/** What all of a battle's actors share. */
export type ActorRuntime = {
  readonly clock: { ticks: number };
  readonly sequence: EventQueue;
  readonly deadlines: Deadlines;
  readonly transitions: Channel<Transition>;
  readonly changes: Channel<Change>;
  readonly inspect: ((event: InspectionEvent) => void) | undefined;
};

export type SavedActors = [id: string, snapshot: Snapshot<unknown>][];

type Unstamped<Event> = Event extends unknown ? Omit<Event, "tick"> : never;
type Watcher<Machine> = (
  id: string,
  after: SnapshotFrom<Machine>,
  before: SnapshotFrom<Machine> | undefined,
) => void;

/**
 * The running actors of one chart, by id. Each is a root of its own, since XState is quadratic in the children of
 * one parent. What they emit joins the battle's sequence, and the deadlines in their contexts are kept.
 */
export class ActorRegistry<Machine extends AnyStateMachine> {
  private readonly actors = new Map<string, Actor<Machine>>();
  private readonly effects = new Map<string, Channel<{ id: string; effect: never }>>();
  private readonly indexes: Watcher<Machine>[] = [];
  private readonly mirrors: Watcher<Machine>[] = [];
  // Persisting a snapshot walks all of its context, and few change between one save and the next.
  private readonly saved = new WeakMap<object, Snapshot<unknown>>();
  // With an observer of errors, XState leaves a chart's throw in its snapshot instead of raising it from a timer.
  private readonly quiet = { error: (): void => undefined };

  /** The actor that is being run. Only one is at a time, so all can share one listener. */
  private speaking = "";
  private readonly hear = (effect: { type: string }): void =>
    this.effects.get(effect.type)?.post({ id: this.speaking, effect: effect as never });

  constructor(
    readonly kind: ActorKind,
    private readonly machine: Machine,
    private readonly stage: ActorRuntime,
  ) {}

  get size(): number {
    return this.actors.size;
  }

  /** In the order in which they were spawned. */
  ids(): string[] {
    return [...this.actors.keys()].filter((id) => this.get(id));
  }

  actor(id: string): Actor<Machine> | undefined {
    return this.actors.get(id);
  }

  /** The snapshot of an actor that has not reached its final state. */
  get(id: string): SnapshotFrom<Machine> | undefined {
    const snapshot = this.actors.get(id)?.getSnapshot() as AnyMachineSnapshot | undefined;
    return snapshot?.status === "done" ? undefined : (snapshot as SnapshotFrom<Machine> | undefined);
  }

  /** The snapshot of an actor that is known to exist, final or not. */
  of(id: string): SnapshotFrom<Machine> {
    return assertDefined(this.actors.get(id), `a ${this.kind}`).getSnapshot();
  }

  spawn(id: string, input: InputFrom<Machine>): void {
    const actor = this.run(id, { input });
    this.notice(id, actor, undefined, this.mirrors);
  }

  /** Runs an actor to completion. An event for one that is gone is dropped. */
  send(id: string, event: Unstamped<EventFromLogic<Machine>>): void {
    const actor = this.actors.get(id);
    const before = actor?.getSnapshot() as AnyMachineSnapshot | undefined;
    if (!actor || before?.status !== "active") return;
    const { clock, transitions, changes } = this.stage;
    const stamped = { ...event, tick: clock.ticks } as EventFromLogic<Machine>;
    this.speaking = id;
    actor.send(stamped);
    const after = actor.getSnapshot() as AnyMachineSnapshot;
    if (after === before) return;
    if (transitions.isHeard() && !dequal(before.value, after.value)) {
      const [from, to] = structuredClone([before.value, after.value]);
      transitions.post({ tick: clock.ticks, kind: this.kind, id, event: stamped.type, from, to });
    }
    changes.post({ actor, snapshot: after });
    this.notice(id, actor, before, this.mirrors);
  }

  remove(id: string): void {
    const actor = this.actors.get(id);
    if (actor) this.end(actor);
    this.actors.delete(id);
  }

  /** Hears one kind of effect, in its turn in the battle's sequence. */
  on<Type extends EmittedFrom<Machine>["type"]>(
    type: Type,
    listener: (id: string, effect: EmittedFrom<Machine> & { type: Type }) => void,
  ): void {
    const channel = this.effects.get(type) ?? this.stage.sequence.channel();
    this.effects.set(type, channel);
    this.stage.sequence.listen(channel.stream$, ({ id, effect }) => listener(id, effect));
  }

  /** Copies each change of a snapshot into state that is saved, before `send` returns. */
  mirror(watcher: Watcher<Machine>): void {
    this.mirrors.push(watcher);
  }

  /** The same for state that is not saved, so it also runs on restore. */
  index(watcher: Watcher<Machine>): void {
    this.indexes.push(watcher);
  }

  save(): SavedActors {
    return [...this.actors].map(([id, actor]) => {
      const snapshot: object = actor.getSnapshot();
      let saved = this.saved.get(snapshot);
      // A battle that was stopped is saved as it was just before.
      saved ??= { ...actor.getPersistedSnapshot(), status: "active" } as Snapshot<unknown>;
      this.saved.set(snapshot, saved);
      return [id, saved];
    });
  }

  restore(saved: SavedActors): void {
    for (const [id, snapshot] of saved) this.notice(id, this.run(id, { snapshot }), undefined, []);
  }

  stop(): void {
    for (const actor of this.actors.values()) this.end(actor);
  }

  private end(actor: Actor<Machine>): void {
    actor.stop();
    this.stage.changes.post({ actor, snapshot: null });
  }

  private run(id: string, from: ActorOptions<Machine>): Actor<Machine> {
    const options = { ...from, id: `${this.kind}:${id}`, inspect: this.stage.inspect };
    const actor = createActor(this.machine, options as Parameters<typeof createActor<Machine>>[1]);
    this.actors.set(id, actor);
    actor.subscribe(this.quiet);
    actor.on("*", this.hear);
    this.speaking = id;
    return actor.start();
  }

  private notice(
    id: string,
    actor: Actor<Machine>,
    was: AnyMachineSnapshot | undefined,
    mirrors: Watcher<Machine>[],
  ): void {
    const after = actor.getSnapshot();
    const before = was as SnapshotFrom<Machine> | undefined;
    const { status, error, context } = after as AnyMachineSnapshot;
    if (status === "error") throw error;
    if (context?.deadlines !== was?.context?.deadlines) this.keepDeadlines(id, context.deadlines);
    for (const watcher of this.indexes) watcher(id, after, before);
    for (const watcher of mirrors) watcher(id, after, before);
  }

  private keepDeadlines(id: string, deadlines: Record<string, number | null> = {}): void {
    for (const [type, tick] of Object.entries(deadlines)) {
      if (tick === null) continue;
      // The ticks that have begun have had their turn, so a deadline of now falls due in the next.
      this.stage.deadlines.set(
        Math.max(tick, this.stage.clock.ticks + 1),
        `${this.kind} ${id} ${type}`,
        () => {
          const stands = (this.get(id) as AnyMachineSnapshot | undefined)?.context.deadlines?.[type] === tick;
          if (stands) this.send(id, { type } as never);
        },
      );
    }
  }
}
