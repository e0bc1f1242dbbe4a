import type { Feature } from "../actors/feature.ts";
import type { Wiring } from "../actors/wiring.ts";
import type { World } from "../actors/world.ts";
import { InputError } from "../model/input-error.ts";
import { LIMITS } from "../model/limits.ts";
import { check, refuseMalformed } from "../model/problems.ts";
import type { Checked } from "../model/requests.ts";
import { invalid, refuse, wrongState, type Result } from "../model/result.ts";
import { quote } from "../model/text.ts";
import { RateLimit } from "../streams/rate-limit.ts";
import { createTick } from "./tick.ts";

/** Checks anything against the schema of requests. `make` builds it, and may itself meet a getter that throws. */
export function readRequest(
  { schemas }: Pick<World, "schemas">,
  make: () => unknown,
): Result<{ request: Checked }> {
  try {
    const parsed = check(schemas.request, make());
    return parsed.success ? { ok: true, request: parsed.data } : refuseMalformed(parsed.error);
  } catch {
    return invalid("the request cannot be read; send plain data");
  }
}

/** The one way into a battle: rate-limit, validate, authorise and route, run to completion, record, publish. */
export class RequestPath {
  readonly rateLimit: RateLimit;
  private phase: "idle" | "working" | "stopped" = "idle";

  private readonly runTick: () => void;
  private readonly afterRequests: Feature[];

  constructor(
    private readonly world: World,
    private readonly wiring: Wiring,
  ) {
    this.rateLimit = new RateLimit(world.settings.tickRate);
    this.afterRequests = world.features.filter((feature) => feature.afterRequest);
    this.runTick = createTick(world, this.runUntilIdle);
  }

  /** Runs actors and streams until they, and the field's reports, have nothing more to say. */
  readonly runUntilIdle = (): void => {
    const { field, queue } = this.world;
    do {
      if (field.reports.length > 0) field.reports.splice(0).forEach(this.wiring.report);
      queue.drain();
    } while (field.reports.length > 0);
  };

  /** Runs all that follows from a request, or from the battle's creation. */
  finishRequest(): void {
    this.runUntilIdle();
    for (const feature of this.afterRequests) feature.afterRequest?.(this.runUntilIdle);
  }

  get isStopped(): boolean {
    return this.phase === "stopped";
  }

  /** `peer` is the player whose order this is, if it is one. */
  submit(make: () => unknown, peer?: unknown): Result {
    if (this.phase === "stopped") return wrongState("the battle has been stopped");
    if (this.phase === "working") return wrongState(REENTERED);
    const { world } = this;
    const sender = typeof peer === "string" && world.peers.get(peer) ? peer : undefined;
    const result = this.work(() => {
      if (sender !== undefined && !this.rateLimit.allows(sender, world.clock.ticks)) {
        return refuse(
          "rateLimited",
          `${quote(sender)} is past the limit of ${LIMITS.peerOrders} orders a second`,
        );
      }
      const read = readRequest(world, make);
      if (!read.ok) return read;
      const reply = world.requests.handle(read.request);
      if (!reply.ok) return reply;
      world.outbox.noteAccepted(read.request);
      this.finishRequest();
      return reply;
    });
    if (!result.ok && sender !== undefined) {
      const refused = { peer: sender, reason: result.reason, message: result.message };
      world.outbox.publish({ tick: world.clock.ticks, type: "order.refused", ...refused });
    }
    world.outbox.drain();
    return result;
  }

  tick(count: number): void {
    if (!Number.isSafeInteger(count) || count < 0)
      throw new InputError("tick(count): count must be a whole number of ticks, from 0");
    if (this.phase === "working") throw new InputError(REENTERED);
    const { outbox, clock } = this.world;
    for (let done = 0; done < count && this.phase === "idle"; done++) {
      this.work(this.runTick);
      outbox.ticks.post(clock.ticks);
      outbox.drain();
    }
  }

  stop(): void {
    if (this.phase === "working") throw new InputError(REENTERED);
    if (this.phase === "stopped") return;
    const { world } = this;
    this.phase = "stopped";
    for (const feature of world.features) feature.stop?.();
    for (const actors of [world.squads, world.subFormations, world.formations, world.peers, world.battle])
      actors.stop();
    world.field.squadSearches.release();
    world.field.memberSearches.release();
    world.queue.close();
    world.queue.drain();
    world.outbox.close();
  }

  /** Runs something during which the host's code may be called, and may not call back. */
  work<Value>(run: () => Value): Value {
    const before = this.phase;
    this.phase = "working";
    try {
      return run();
    } finally {
      this.phase = before;
    }
  }
}

const REENTERED =
  "a driver, score, shape, behaviour or mode may not call the battle; return data, or call it from an event handler";
