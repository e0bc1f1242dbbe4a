import { dequal } from "dequal";
import { filter, type Observable } from "rxjs";
import type { AnyActorRef, AnyMachineSnapshot } from "xstate";
import type {
  ActorKind,
  BattleEvent,
  RetryAttempt,
  RoutedOrder,
  SpawnTick,
  Transition,
  UnstampedEvent,
} from "../../model/events.ts";
import { describeCause } from "../../model/host-code.ts";
import type { Checked } from "../../model/requests.ts";
import { printable, quote } from "../../model/text.ts";
import { EventQueue } from "../../streams/event-queue.ts";
import { GuardedStream, rethrow, withSyncErrors, type Guard } from "../../streams/guarded.ts";
import { Logger } from "./logger.ts";

/** A request that was accepted, as plain data. `serial` counts from 1 since the battle was created or restored. */
export type Accepted = { tick: number; serial: number; request: Checked };

/** A new snapshot of an actor, or its end, for those who watch it from outside. */
export type Change = { actor: object; snapshot: AnyMachineSnapshot | null };

/** In this many ticks, a subscriber's errors are each logged once, and no more than `MOST_CAUSES` of them. */
const QUIET_TICKS = 3600;
const MOST_CAUSES = 5;

/** Printed errors that are remembered, so as not to be printed again. */
const MOST_REMEMBERED = 1000;

/** The streams that a host sees. They are drained only once a request or a tick has finished. */
export class Outbox {
  private readonly queue = new EventQueue((error, value) => this.combinedGuard(() => rethrow(error), value));
  private readonly events = this.queue.channel<BattleEvent>();
  readonly transitions = this.queue.channel<Transition>();
  readonly changes = this.queue.channel<Change>();
  readonly spawnTicks = this.queue.channel<SpawnTick>();
  readonly orders = this.queue.channel<RoutedOrder>();
  readonly retryWindows = this.queue.channel<RetryAttempt>();
  readonly requests = this.queue.channel<Accepted>();
  readonly ticks = this.queue.channel<number>();
  accepted = 0;

  /** Only `on("log")` counts: a subscriber to `events$` most often wants other events. */
  private logListeners = 0;
  private readonly printed = new Set<string>();
  /** The events that tell of a listener's fault. A throw at one of those is not logged, or it would never end. */
  private readonly faultReports = new WeakSet<object>();
  private readonly combinedGuard = this.subscriberGuard("a combined stream");

  readonly events$ = this.guarded("events$", this.events.stream$);

  constructor(private readonly clock: { readonly ticks: number }) {}

  /** Posts an event. An error is printed too, unless more than `ignored` listeners hear the log. */
  publish(event: BattleEvent, ignored = 0): void {
    if (event.type === "log" && event.level === "error" && this.logListeners <= ignored)
      this.print(event.message);
    this.events.post(event);
  }

  /** Counts a request that a replay must make again, and shows a copy of it on `requests$`. */
  noteAccepted(request: Checked): void {
    const serial = ++this.accepted;
    if (this.requests.isHeard())
      this.requests.post({ tick: this.clock.ticks, serial, request: structuredClone(request) });
  }

  /** Shows what an event has done to an actor, to those who watch it or `transitions$`. */
  noteStep(
    kind: ActorKind,
    id: string,
    event: string,
    actor: AnyActorRef,
    before: AnyMachineSnapshot,
    name?: string,
  ): void {
    const snapshot = actor.getSnapshot();
    if (this.transitions.isHeard() && !dequal(before.value, snapshot.value)) {
      const [from, to] = structuredClone([before.value, snapshot.value]);
      this.transitions.post({ tick: this.clock.ticks, kind, id, ...(name && { name }), event, from, to });
    }
    if (snapshot !== before) this.changes.post({ actor, snapshot });
  }

  /** A stream for the host, whose subscribers may throw or reject without harm to anyone else. */
  guarded<Value>(name: string, stream$: Observable<Value>): Observable<Value> {
    return new GuardedStream(stream$, () => this.subscriberGuard(name));
  }

  /** Subscribes a host's handler to one type of event, and returns its undo. */
  on(type: string, handler: (event: never) => unknown): () => void {
    const logListeners = Number(type === "log");
    const guard = this.guard(logListeners, (_, event) => {
      const squad = squadOf(event as BattleEvent);
      return `The handler of ${type}${squad === null ? "" : `, for squad ${quote(squad)},`} threw`;
    });
    this.logListeners += logListeners;
    const subscription = this.events.stream$
      .pipe(filter((event) => event.type === type))
      .subscribe((event) => guard(() => handler(event as never), event));
    subscription.add(() => (this.logListeners -= logListeners));
    return () => subscription.unsubscribe();
  }

  readonly drain = (): void => {
    if (!this.queue.isEmpty) withSyncErrors(() => this.queue.drain());
  };

  close(): void {
    this.queue.close();
    this.drain();
  }

  private subscriberGuard(name: string): Guard {
    let recent = { causes: new Set<string>(), until: -1 };
    return this.guard(0, (thrown) => {
      if (this.clock.ticks >= recent.until)
        recent = { causes: new Set(), until: this.clock.ticks + QUIET_TICKS };
      const cause = describeCause(thrown);
      if (recent.causes.has(cause) || recent.causes.size >= MOST_CAUSES) return undefined;
      recent.causes.add(cause);
      return `A subscriber to ${name} threw`;
    });
  }

  /** `ownListeners` is 1 for a listener of the log, which does not count as hearing of its own faults. */
  private guard(
    ownListeners: number,
    describe: (cause: unknown, value: unknown) => string | undefined,
  ): Guard {
    const report = (unstamped: UnstampedEvent): void => {
      const event = { tick: this.clock.ticks, ...unstamped };
      this.faultReports.add(event);
      this.publish(event, ownListeners);
    };
    const log = new Logger(report, () => this.drain());
    return (run, value) =>
      log.tryHostCode((cause) => {
        const message = describe(cause, value);
        if (message === undefined || !this.faultReports.has(value as object)) return message;
        this.print(`${message}: ${printable(describeCause(cause))}`);
      }, run);
  }

  private print(message: string): void {
    if (this.printed.has(message)) return;
    if (this.printed.size >= MOST_REMEMBERED) this.printed.clear();
    this.printed.add(message);
    console.error(`[Musterline][Error] ${message}`);
  }
}

const squadOf = (event: BattleEvent): string | null =>
  "squad" in event ? event.squad : "last" in event && "squad" in event.last ? event.last.squad : null;
