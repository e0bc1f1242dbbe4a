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
import { hasAlways, listensFor } from "../../actors/host/hearing.ts";
import { HostActor, type Emitted, type HostSpec, type SavedMachine } from "../../actors/host/host-actor.ts";
import type { Runtime } from "../../actors/runtime/runtime.ts";
import type { Needs } from "../../actors/world.ts";
import { hostData } from "../../model/data.ts";
import { describeCause, readSync } from "../../model/host-code.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { modeEffectsWith, type ModeView } from "../../model/mode.ts";
import { fieldName, readOrThrow } from "../../model/problems.ts";
import type { Checked } from "../../model/requests.ts";
import { printable, quote } from "../../model/text.ts";

type Deps = Runtime & Needs<"battle" | "requests">;
type Effect = z.output<ReturnType<typeof modeEffectsWith>>;
type Outcome = Pick<ModeView, "winner" | "result">;

/** What the machine is to be told. `round` counts the mode's own answers that have led to it. */
type Pending = { event: AnyEventObject; round: number; delivery: "send" | "sendDeadline" };

const WAIT = "wait for a deadline between them";

/**
 * A host's mode at work. It hears a request's or a tick's events once that is over, and each of its own requests runs
 * to completion, just as a host's handler would. None of them is recorded, since a replay makes them again.
 */
export class ModeRun {
  /** Undefined until it has started, and once it has failed. */
  machine: HostActor<Effect> | undefined;
  private fault: Fault | undefined;
  private readonly spec: HostSpec<Effect>;
  private readonly hearsAll: boolean;
  /** These three last only until the end of a request or a tick, and so are not saved. */
  private readonly inbox: Pending[] = [];
  private round = 0;
  private requestsMade = 0;
  /** Inside `createBattle` nobody can hear the log yet, so what goes wrong is thrown. */
  private isStarting = false;

  constructor(
    private readonly deps: Deps,
    name: string,
    chart: AnyStateMachine,
    /** The battle's queries, which each event carries. */
    private readonly queries: object,
  ) {
    this.spec = { kind: "mode", id: name, name, chart, effects: modeEffectsWith(deps.schemas.request) };
    this.hearsAll = hasAlways(chart);
  }

  hear(event: AnyEventObject): void {
    if (this.isRunning && (this.hearsAll || listensFor(this.spec.chart, event.type)))
      this.inbox.push({ event, round: this.round, delivery: "send" });
  }

  /** Starts the machine if need be. Then tells it what has happened, and last what has fallen due. */
  react(runUntilIdle: () => void): void {
    if (!this.isRunning) return;
    this.isStarting = !this.machine;
    const machine = this.machine ?? this.start(runUntilIdle);
    for (let next = 0; this.isRunning; next++) {
      const type = next < this.inbox.length ? undefined : machine.takeDue();
      if (type !== undefined) this.inbox.push({ event: { type }, round: 0, delivery: "sendDeadline" });
      if (next === this.inbox.length) break;
      const { event, round, delivery } = this.inbox[next];
      this.round = round + 1;
      // The host hears the same events, and the machine must not be able to change them.
      const stamped = { ...structuredClone(event), tick: this.deps.clock.ticks, battle: this.queries };
      this.carryOut(() => machine[delivery](stamped), runUntilIdle);
    }
    this.inbox.length = this.round = this.requestsMade = 0;
  }

  view(): ModeView {
    const { name } = this.spec;
    if (this.deps.battle.state === "ended") return { name, status: "ended", ...this.outcome() };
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

  private get isRunning(): boolean {
    return !this.fault && this.deps.battle.state !== "ended";
  }

  private start(runUntilIdle: () => void): HostActor<Effect> {
    const machine = (this.machine = new HostActor(this.spec, this.deps, { input: {} }));
    this.hear({ type: "mode.started" });
    this.carryOut(() => machine.start(), runUntilIdle);
    return machine;
  }

  /** Only the host's part is fenced: a throw from a request is the battle's own. */
  private carryOut(step: () => Emitted<Effect>[], runUntilIdle: () => void): void {
    const { battle, publish } = this.deps;
    let requests: Checked[];
    let outcome: Outcome | undefined;
    try {
      requests = step().flatMap((effect) => (effect.type === "request" ? [effect.request] : []));
      outcome = this.machine?.isDone ? this.outcome() : undefined;
      if (requests.length > 0) this.countRequests(requests.length);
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

  private countRequests(more: number): void {
    if ((this.requestsMade += more) > LIMITS.modeRequests)
      throw new Error(`it made more than ${LIMITS.modeRequests} requests at once; ${WAIT}`);
    if (this.round > LIMITS.modeRounds)
      throw new Error(`it answered its own requests more than ${LIMITS.modeRounds} times in a row; ${WAIT}`);
  }

  private ask(request: Checked): void {
    const reply = this.deps.requests.handle(request);
    if (reply.ok) return;
    const { reason, message } = reply;
    if (!this.machine?.isDone && listensFor(this.spec.chart, "request.refused"))
      this.hear({ type: "request.refused", request, reason, message });
    else if (this.isStarting)
      throw this.startError(
        `its request ${quote(request.type)} was refused: ${message}. Mend the request, or handle "request.refused"`,
      );
    else
      this.deps.log.warning(
        "Formation",
        `${labelOf(this.spec)} was refused ${quote(request.type)}: ${message}`,
      );
  }

  private outcome(): Outcome {
    const output: unknown = this.machine?.snapshot.output ?? null;
    const result = readSync(output, () => readOrThrow(hostData, output, "output"));
    const winner = (result as { winner?: unknown } | null)?.winner;
    return { winner: typeof winner === "string" ? winner : null, result };
  }

  private startError(problem: string, cause?: unknown): InputError {
    const where = fieldName(["registry", "modes", this.spec.name]);
    return new InputError(printable(`${where}: it failed as it started: ${problem}`), { cause });
  }

  private fail(cause: unknown): void {
    this.machine?.stop();
    if (this.isStarting) throw this.startError(describeCause(cause), cause);
    this.machine = undefined;
    this.fault = reportFault(this.deps, this.spec, cause);
  }
}
