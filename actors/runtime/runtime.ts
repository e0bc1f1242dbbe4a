import type { ActorRefLike, InspectionEvent } from "xstate";
import type { UnstampedEvent } from "../../model/events.ts";
import { schemasWith, type Schemas } from "../../model/host-orders.ts";
import type { CheckedRegistry } from "../../model/registry.ts";
import type { Settings } from "../../model/settings.ts";
import { quote } from "../../model/text.ts";
import { Deadlines } from "../../streams/deadlines.ts";
import { EventQueue } from "../../streams/event-queue.ts";
import type { News } from "../news.ts";
import { Logger } from "./logger.ts";
import { Outbox } from "./outbox.ts";

/** Battle time, which is a count of ticks. */
export class Clock {
  ticks = 0;
  /** Whether the part of a tick is under way in which units take their own steps. */
  isStepping = false;

  constructor(private readonly tickRate: number) {}

  /** Whole ticks in a length of battle time. */
  ticksIn(seconds: number): number {
    return Math.round(seconds * this.tickRate);
  }
}

/** Generates ids, the same ones in every run. */
export class Ids {
  /** The last number given out for each kind. */
  readonly serials = new Map<string, number>();

  next(kind: string): number {
    const serial = (this.serials.get(kind) ?? 0) + 1;
    this.serials.set(kind, serial);
    return serial;
  }

  /** An id such as `unit-7` that has not been generated before, and that nothing holds. */
  generate(kind: string, isTaken?: (id: string) => boolean): string {
    let id: string;
    do id = `${kind}-${this.next(kind)}`;
    while (isTaken?.(id));
    return id;
  }
}

/** The actor whose effect or news is being handled, for an inspector to show as the sender of what follows. */
export class Acting {
  actor: ActorRefLike | undefined;

  as(actor: ActorRefLike | undefined, run: () => void): void {
    this.actor = actor;
    try {
      run();
    } finally {
      this.actor = undefined;
    }
  }
}

/** What a battle's actors run on. It holds no squads, units or players. */
export type Runtime = {
  readonly settings: Settings;
  readonly registry: CheckedRegistry;
  readonly schemas: Schemas;
  readonly inspect: ((event: InspectionEvent) => void) | undefined;
  readonly acting: Acting;
  readonly clock: Clock;
  readonly ids: Ids;
  readonly queue: EventQueue;
  readonly deadlines: Deadlines;
  readonly fireDeadlines: (tick: number) => void;
  readonly outbox: Outbox;
  readonly log: Logger;
  /** Tells the wiring, and then the features, in its turn in the queue. */
  readonly post: (news: News) => void;
  /** Tells the host, once the request or tick is over. */
  readonly publish: (event: UnstampedEvent) => void;
};

/** `hear` is given all that is posted. */
export function createRuntime(
  { settings, registry, inspect }: Pick<Runtime, "settings" | "registry" | "inspect">,
  hear: (news: News) => void,
): Runtime {
  const clock = new Clock(settings.tickRate);
  const queue = new EventQueue();
  const outbox = new Outbox(clock);
  const post = queue.connect<News>(hear);
  const publish = (unstamped: UnstampedEvent): void => {
    const event = { tick: clock.ticks, ...unstamped };
    post({ type: "event", event });
    outbox.publish(event);
  };
  const toHost = (line: UnstampedEvent): void => outbox.publish({ tick: clock.ticks, ...line });
  const log = new Logger(toHost, outbox.drain, settings.captain.debugBroadcast);
  // Any client can make a faulty schema fail again, so each is reported once.
  const faulty = new Set<string>();
  const schemas = schemasWith(registry.orders, (order, cause) => {
    if (!faulty.has(order)) log.error(`The schema of the order ${quote(order)} failed`, cause);
    faulty.add(order);
  });
  const [ids, deadlines] = [new Ids(), new Deadlines()];
  const fireDeadlines = queue.connect((fire: () => void) => fire(), deadlines.due);
  return {
    settings,
    registry,
    schemas,
    inspect,
    acting: new Acting(),
    clock,
    ids,
    queue,
    deadlines,
    fireDeadlines,
    outbox,
    log,
    post,
    publish,
  };
}
