import { runTick, settle } from "../actors/tick.ts";
import { handle, type World } from "../actors/world.ts";
import { InputError } from "../model/input-error.ts";
import { LIMITS } from "../model/limits.ts";
import { check, refuseMalformed } from "../model/problems.ts";
import { requestSchema, type Checked } from "../model/requests.ts";
import { refuse, type Result } from "../model/result.ts";
import { quote } from "../model/text.ts";
import { RateLimit } from "../streams/rate-limit.ts";

/** Checks anything against the schema of requests. `make` builds it, and may itself meet a getter that throws. */
export function readRequest(make: () => unknown): Result<{ request: Checked }> {
  try {
    const parsed = check(requestSchema, make());
    return parsed.success ? { ok: true, request: parsed.data } : refuseMalformed(parsed.error);
  } catch {
    return refuse("invalid", "the request cannot be read; send plain data");
  }
}

/** The one way into a battle: rate-limit, validate, authorise and route, run to completion, record, publish. */
export class RequestPath {
  readonly rateLimit: RateLimit;
  private phase: "idle" | "working" | "stopped" = "idle";

  constructor(private readonly world: World) {
    this.rateLimit = new RateLimit(world.settings.tickRate);
    world.sequence.listen(world.signals.peerLeft.stream$, ({ peer }) => this.rateLimit.fullAt.delete(peer));
  }

  get isStopped(): boolean {
    return this.phase === "stopped";
  }

  /** `peer` is the player whose order this is, if it is one. */
  submit(make: () => unknown, peer?: unknown): Result {
    if (this.phase === "stopped") return refuse("wrongState", "the battle has been stopped");
    if (this.phase === "working") return refuse("wrongState", REENTERED);
    const { world } = this;
    const sender = typeof peer === "string" && world.peers.get(peer) ? peer : undefined;
    const result = this.work(() => {
      if (sender !== undefined && !this.rateLimit.allows(sender, world.clock.ticks)) {
        return refuse(
          "rateLimited",
          `${quote(sender)} is past the limit of ${LIMITS.peerOrders} orders a second`,
        );
      }
      const read = readRequest(make);
      if (!read.ok) return read;
      const reply = handle(world, read.request);
      if (!reply.ok) return reply;
      world.outbox.noteAccepted(read.request);
      settle(world);
      return reply;
    });
    if (!result.ok && sender !== undefined) {
      const { reason, message } = result;
      world.outbox.publish({
        tick: world.clock.ticks,
        type: "order.refused",
        peer: sender,
        reason,
        message,
      });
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
    for (const part of world.parts) part.stop?.();
    for (const cast of [world.squads, world.subFormations, world.formations, world.peers, world.battle])
      cast.stop();
    world.field.squadSearches.release();
    world.field.memberSearches.release();
    world.sequence.close();
    world.sequence.drain();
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

  private readonly runTick = (): void => runTick(this.world);
}

const REENTERED =
  "a driver, score, shape or behaviour may not call the battle; return data, or call it from an event handler";
