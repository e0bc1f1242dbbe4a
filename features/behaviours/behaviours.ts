import type { AnyStateMachine } from "xstate";
import { assertDefined } from "../../model/assert.ts";
import { describeCause } from "../../model/host-code.ts";
import { InputError } from "../../model/input-error.ts";
import { assertRegistered } from "../../model/registry.ts";
import { accept, invalid, type Result } from "../../model/result.ts";
import { printable } from "../../model/text.ts";
import { BehaviourActor, type CheckedEffect } from "./actor.ts";
import { markChart } from "./chart.ts";
import {
  BehaviourRun,
  freshRun,
  nameBehaviour,
  type BehaviourChoice,
  type BehaviourDeps,
  type RunState,
  type SavedRun,
} from "./run.ts";

/** A behaviour that failed. Its cause is not saved: engines word their errors differently, and the hash must not. */
type Fault = { squad: string; name: string; tick: number; cause?: string };

/** The behaviours at work in a battle, by squad. */
export class Behaviours {
  readonly runs = new Map<string, BehaviourRun>();
  /** Until the squad is given another behaviour, or none. */
  readonly faults = new Map<string, Fault>();
  private readonly charts = new Map<string, AnyStateMachine>();

  constructor(private readonly deps: BehaviourDeps) {}

  /** Starts a behaviour in place of any other. If `mayRefuse`, input that its machine rejects changes nothing. */
  start(squad: string, choice: BehaviourChoice, mayRefuse = false): Result {
    const { deps } = this;
    const input = structuredClone(choice.input);
    const machine = new BehaviourActor(this.chart(choice.name), squad, deps, { input });
    let effects: CheckedEffect[];
    try {
      effects = machine.start();
    } catch (cause) {
      const isRejection = cause instanceof InputError && cause === machine.snapshot.error;
      machine.stop();
      if (mayRefuse && isRejection) return invalid(printable(cause.message));
      this.fail(squad, choice.name, cause);
      return accept();
    }
    this.end(squad);
    deps.squads.send(squad, { type: "BEHAVIOUR", runs: true });
    this.add(freshRun(squad, deps.squads.of(squad).context.side, choice), machine).begin(effects);
    return accept();
  }

  /** Ends a squad's behaviour, and the march that it ordered. */
  end(squad: string): void {
    this.remove(squad);
    this.faults.delete(squad);
    this.deps.squads.cancelOrders(squad, "dropped", (source) => source === "behaviour");
  }

  save(): (SavedRun | Fault)[] {
    const runs = [...this.runs.values()].map(({ state, machine }) => ({ state, snapshot: machine.save() }));
    return [...runs, ...[...this.faults.values()].map((fault) => ({ ...fault, cause: undefined }))];
  }

  restore(saved: (SavedRun | Fault)[]): void {
    for (const each of saved)
      if ("snapshot" in each) this.restoreRun(each);
      else this.faults.set(each.squad, each);
  }

  private restoreRun({ state, snapshot }: SavedRun): void {
    assertRegistered("behaviour", state.name, this.deps.registry.behaviours);
    const machine = new BehaviourActor(this.chart(state.name), state.squad, this.deps, { snapshot });
    try {
      machine.start();
    } catch (cause) {
      const problem = `${nameBehaviour(state.name, state.squad)} is not the machine that the snapshot was taken with`;
      throw new InputError(`${problem}: ${printable(String(cause))}`);
    }
    this.add(state, machine).keepDeadlines();
  }

  private add(state: RunState, machine: BehaviourActor): BehaviourRun {
    const run = new BehaviourRun(this.deps, state, machine, (fault) =>
      fault ? this.fail(state.squad, state.name, fault.cause) : this.remove(state.squad),
    );
    this.runs.set(state.squad, run);
    return run;
  }

  /** Its orders are left to run. */
  private remove(squad: string): void {
    this.runs.get(squad)?.stop();
    if (this.runs.delete(squad)) this.deps.squads.send(squad, { type: "BEHAVIOUR", runs: false });
  }

  private fail(squad: string, name: string, cause: unknown): void {
    this.end(squad);
    this.faults.set(squad, { squad, name, tick: this.deps.clock.ticks, cause: describeCause(cause) });
    this.deps.log.error(`${nameBehaviour(name, squad)} failed and was stopped`, cause);
  }

  private chart(name: string): AnyStateMachine {
    const { registry, log } = this.deps;
    const chart =
      this.charts.get(name) ??
      markChart(assertDefined(registry.behaviours.get(name), "a behaviour"), (returned, actor) =>
        log.tryHostCode(
          () => `${nameBehaviour(name, actor.slice("behaviour:".length))} threw in an async action`,
          () => returned,
        ),
      );
    this.charts.set(name, chart);
    return chart;
  }
}
