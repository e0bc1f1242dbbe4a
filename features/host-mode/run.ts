import type { AnyEventObject, AnyStateMachine } from "xstate";
import type * as z from "zod";
import {
  explainFault,
  explainLine,
  labelOf,
  reportFault,
  savedFault,
  type Fault,
} from "../../actors/host/faults.ts";
import { HostActor, type Emitted, type HostSpec, type SavedMachine } from "../../actors/host/host-actor.ts";
import type { Runtime } from "../../actors/runtime/runtime.ts";
import type { Needs } from "../../actors/world.ts";
import { readSync } from "../../model/host-code.ts";
import { hostData, type Json } from "../../model/data.ts";
import { LIMITS } from "../../model/limits.ts";
import { modeEffectsWith, type ModeView } from "../../model/mode.ts";
import { readOrThrow } from "../../model/problems.ts";
import type { Checked } from "../../model/requests.ts";
import { quote } from "../../model/text.ts";

type Deps = Runtime & Needs<"battle" | "requests">;
type Effect = z.output<ReturnType<typeof modeEffectsWith>>;

/**
 * A host's mode at work. It hears a request's or a tick's events once that is over, and each of its own requests runs
 * to completion, just as a host's handler would. None of them is recorded, since a replay makes them again.
 */
export class ModeRun {
  /** Undefined until it has started, and once it has failed. */
  machine: HostActor<Effect> | undefined;
  private fault: Fault | undefined;
  private readonly spec: HostSpec<Effect>;
  /** It is empty between requests and ticks, and so is not saved. */
  private readonly inbox: AnyEventObject[] = [];
  private requestsMade = 0;

  constructor(
    private readonly deps: Deps,
    name: string,
    chart: AnyStateMachine,
    /** The battle's queries, which each event carries. */
    private readonly queries: object,
  ) {
    this.spec = { kind: "mode", id: name, name, chart, effects: modeEffectsWith(deps.schemas.request) };
  }

  hear(event: AnyEventObject): void {
    if (this.machine?.hears(event.type) && !this.machine.isDone) this.inbox.push(event);
  }

  /** Starts the machine if need be, and tells it what has happened and what has fallen due. */
  react(runUntilIdle: () => void): void {
    if (this.fault || this.machine?.isDone) return;
    this.requestsMade = 0;
    const run = (step: () => Emitted<Effect>[]): void => {
      if (!this.fault && this.deps.battle.state !== "ended") this.carryOut(step, runUntilIdle);
    };
    const machine = this.machine ?? this.start(run);
    for (let round = 0; ; round++) {
      const events = this.inbox.splice(0);
      if (events.length > 0 && round >= LIMITS.modeRounds)
        this.fail(
          `its requests and the events that they caused have answered each other ${round} times in a row; ${WAIT}`,
        );
      for (const event of events) run(() => machine.send(this.stamp(event)));
      if (events.length > 0) continue;
      const type = machine.takeDue();
      if (type === undefined) return;
      run(() => machine.sendDeadline(this.stamp({ type })));
      // Deadlines cannot go round for ever, since a new one is at least a tick away.
      round = -1;
    }
  }

  view(): ModeView {
    const { name } = this.spec;
    if (this.machine?.isDone) return { name, status: "ended", ...this.outcome() };
    return { name, status: this.fault ? "failed" : "running", winner: null, result: null };
  }

  explain(): string[] {
    if (!this.machine) return this.fault ? [explainFault(this.fault)] : [];
    return [explainLine(this.spec, this.machine.isDone ? "has ended the battle" : this.machine.explain())];
  }

  save(): SavedMachine | Fault | undefined {
    return this.fault ? savedFault(this.fault) : this.machine?.save();
  }

  restore(saved: SavedMachine | Fault): void {
    if ("snapshot" in saved) this.machine = HostActor.restore(this.spec, this.deps, saved);
    else this.fault = saved;
  }

  private start(run: (step: () => Emitted<Effect>[]) => void): HostActor<Effect> {
    const machine = (this.machine = new HostActor(this.spec, this.deps, { input: {} }));
    this.inbox.push({ type: "mode.started" });
    run(() => machine.start());
    return machine;
  }

  /** The host hears the same events, and the machine must not be able to change them. */
  private stamp(event: AnyEventObject): AnyEventObject {
    return { ...structuredClone(event), tick: this.deps.clock.ticks, battle: this.queries };
  }

  /** Only the host's part is fenced: a throw from a request is the battle's own. */
  private carryOut(step: () => Emitted<Effect>[], runUntilIdle: () => void): void {
    const { battle, publish } = this.deps;
    let requests: Checked[];
    let outcome: ReturnType<ModeRun["outcome"]> | undefined;
    try {
      requests = step().flatMap((effect) => (effect.type === "request" ? [effect.request] : []));
      outcome = this.machine?.isDone ? this.outcome() : undefined;
      this.requestsMade += requests.length;
      if (this.requestsMade > LIMITS.modeRequests)
        throw new Error(`it made more than ${LIMITS.modeRequests} requests at once; ${WAIT}`);
    } catch (cause) {
      return this.fail(cause);
    }
    for (const request of requests) {
      this.ask(request);
      runUntilIdle();
    }
    if (!outcome) return;
    battle.tell({ type: "MODE_ENDED" });
    publish({ type: "mode.ended", ...outcome });
    runUntilIdle();
  }

  private ask(request: Checked): void {
    const reply = this.deps.requests.handle(request);
    if (reply.ok) return;
    const { reason, message } = reply;
    if (this.machine?.hears("request.refused"))
      this.hear({ type: "request.refused", request, reason, message });
    else
      this.deps.log.warning(
        "Formation",
        `${labelOf(this.spec)} was refused ${quote(request.type)}: ${message}`,
      );
  }

  private outcome(): { winner: string | null; result: Json } {
    const output: unknown = this.machine?.snapshot.output ?? null;
    const result = readSync(output, () => readOrThrow(hostData, output, "output"));
    const winner = (result as { winner?: unknown } | null)?.winner;
    return { winner: typeof winner === "string" ? winner : null, result };
  }

  private fail(cause: unknown): void {
    this.machine?.stop();
    this.machine = undefined;
    this.fault ??= reportFault(this.deps, this.spec, cause);
  }
}

const WAIT = "wait for a deadline between them";
