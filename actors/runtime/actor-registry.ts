import {
  createActor,
  type Actor,
  type ActorOptions,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type EmittedFrom,
  type EventFromLogic,
  type InputFrom,
  type Snapshot,
  type SnapshotFrom,
} from "xstate";

import { assertDefined } from "../../model/assert.ts";
import type { ActorKind } from "../../model/events.ts";
import type { Runtime } from "./runtime.ts";

export type SavedActors = [id: string, snapshot: Snapshot<unknown>][];

/** An event for a chart, before it is stamped with the tick. */
export type EventFor<Machine extends AnyStateMachine> = Unstamped<EventFromLogic<Machine>>;
type Unstamped<Event> = Event extends unknown ? Omit<Event, "tick"> : never;

/**
 * The running actors of one chart, by id. Each is a root of its own, since XState is quadratic in the children of
 * one parent. What they emit joins the battle's queue, and the deadlines in their contexts are kept.
 */
export class ActorRegistry<Machine extends AnyStateMachine> {
  private readonly actors = new Map<string, { actor: Actor<Machine>; serial: number }>();
  private nextSerial = 0;
  private readonly effects = new Map<string, (posted: { id: string; effect: never }) => void>();
  private readonly byTag: Map<string, Set<string>>;
  private readonly lastActive = new Map<string, SnapshotFrom<Machine>>();
  // Persisting a snapshot walks all of its context, and few change between one save and the next.
  private readonly saved = new WeakMap<object, Snapshot<unknown>>();
  // With an observer of errors, XState leaves a chart's throw in its snapshot instead of raising it from a timer.
  private readonly quiet = { error: (): void => undefined };

  /** The actor that is being run. Only one is at a time, so all can share one listener. */
  private running = "";
  private readonly hear = (effect: { type: string }): void =>
    this.effects.get(effect.type)?.({ id: this.running, effect: effect as never });

  /** `tags` are those that `tagged` can be asked for. */
  constructor(
    readonly kind: ActorKind,
    private readonly machine: Machine,
    protected readonly runtime: Runtime,
    tags: readonly string[] = [],
  ) {
    this.byTag = new Map(tags.map((tag) => [tag, new Set()]));
  }

  get size(): number {
    return this.actors.size;
  }

  /** Oldest first. */
  ids(): string[] {
    return [...this.actors.keys()].filter((id) => this.get(id));
  }

  /** Those that are in a state with this tag, oldest first. */
  tagged(tag: string): string[] {
    return this.oldestFirst(this.byTag.get(tag));
  }

  actor(id: string): Actor<Machine> | undefined {
    return this.actors.get(id)?.actor;
  }

  /** The snapshot of an actor that has not reached its final state. */
  get(id: string | null | undefined): SnapshotFrom<Machine> | undefined {
    const snapshot = this.actor(id ?? "")?.getSnapshot() as AnyMachineSnapshot | undefined;
    return snapshot?.status === "done" ? undefined : (snapshot as SnapshotFrom<Machine> | undefined);
  }

  /** The snapshot of an actor that is known to exist, final or not. */
  of(id: string): SnapshotFrom<Machine> {
    return assertDefined(this.actor(id), this.kind).getSnapshot();
  }

  /** The same, but one that is final shows the state that it was last in. */
  last(id: string): SnapshotFrom<Machine> {
    return this.lastActive.get(id) ?? this.of(id);
  }

  spawn(id: string, input: InputFrom<Machine>): void {
    this.run(id, { input });
  }

  /** Runs an actor to completion. An event for one that is gone is dropped. */
  send(id: string, event: EventFor<Machine>): void {
    const actor = this.actor(id);
    const before = actor?.getSnapshot() as AnyMachineSnapshot | undefined;
    if (!actor || before?.status !== "active") return;
    const { clock, outbox } = this.runtime;
    const stamped = { ...event, tick: clock.ticks } as EventFromLogic<Machine>;
    this.running = id;
    actor.send(stamped);
    const after = actor.getSnapshot() as AnyMachineSnapshot;
    if (after === before) return;
    outbox.noteStep(this.kind, id, stamped.type, actor, before);
    if (after.status === "done") this.lastActive.set(id, { ...before, context: after.context } as never);
    this.keepUpToDate(id, after, before);
  }

  remove(id: string): void {
    const actor = this.actor(id);
    if (actor) this.end(actor);
    this.actors.delete(id);
    this.lastActive.delete(id);
  }

  /** Hears one kind of effect, in its turn in the battle's queue. Each kind has one listener. */
  on<Type extends EmittedFrom<Machine>["type"]>(
    type: Type,
    listener: (id: string, effect: EmittedFrom<Machine> & { type: Type }) => void,
  ): void {
    if (this.effects.has(type)) throw new Error(`The effect ${type} of a ${this.kind} is wired twice`);
    this.effects.set(
      type,
      this.runtime.queue.connect(({ id, effect }: { id: string; effect: never }) =>
        this.runtime.acting.as(this.actor(id), () => listener(id, effect)),
      ),
    );
  }

  save(): SavedActors {
    return [...this.actors].map(([id, { actor }]) => {
      const snapshot: object = actor.getSnapshot();
      let saved = this.saved.get(snapshot);
      // A battle that was stopped is saved as it was just before.
      saved ??= { ...actor.getPersistedSnapshot(), status: "active" } as Snapshot<unknown>;
      this.saved.set(snapshot, saved);
      return [id, saved];
    });
  }

  restore(saved: SavedActors): void {
    for (const [id, snapshot] of saved) this.run(id, { snapshot });
  }

  stop(): void {
    for (const { actor } of this.actors.values()) this.end(actor);
  }

  /** Runs inside `send`, and on restore. It may only keep an index. */
  protected index?(id: string, after: SnapshotFrom<Machine>, before: SnapshotFrom<Machine> | undefined): void;

  protected oldestFirst(ids: ReadonlySet<string> | undefined): string[] {
    if (!ids?.size) return [];
    const serialOf = (id: string): number => assertDefined(this.actors.get(id), this.kind).serial;
    return [...ids].sort((a, b) => serialOf(a) - serialOf(b));
  }

  private end(actor: Actor<Machine>): void {
    actor.stop();
    this.runtime.outbox.changes.post({ actor, snapshot: null });
  }

  private run(id: string, from: ActorOptions<Machine>): void {
    const options = { ...from, id: `${this.kind}:${id}`, inspect: this.runtime.inspect };
    const actor = createActor(this.machine, options as Parameters<typeof createActor<Machine>>[1]);
    this.actors.set(id, { actor, serial: this.nextSerial++ });
    actor.subscribe(this.quiet);
    actor.on("*", this.hear);
    this.running = id;
    this.keepUpToDate(id, actor.start().getSnapshot(), undefined);
  }

  private keepUpToDate(id: string, after: AnyMachineSnapshot, before: AnyMachineSnapshot | undefined): void {
    const { status, error, context } = after;
    if (status === "error") throw error;
    if (context?.deadlines !== before?.context?.deadlines) this.keepDeadlines(id, context.deadlines);
    for (const [tag, ids] of this.byTag) {
      if (after.hasTag(tag)) ids.add(id);
      else ids.delete(id);
    }
    this.index?.(id, after as SnapshotFrom<Machine>, before as SnapshotFrom<Machine> | undefined);
  }

  private keepDeadlines(id: string, due: Record<string, number | null> = {}): void {
    const { deadlines, clock } = this.runtime;
    for (const [type, tick] of Object.entries(due)) {
      if (tick === null) continue;
      // This tick's deadlines have already fired, so the earliest is the next tick.
      deadlines.set(Math.max(tick, clock.ticks + 1), `${this.kind} ${id} ${type}`, () => {
        const stands = (this.get(id) as AnyMachineSnapshot | undefined)?.context.deadlines?.[type] === tick;
        if (stands) this.send(id, { type } as never);
      });
    }
  }
}
