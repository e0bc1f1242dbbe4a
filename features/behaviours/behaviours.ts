import type { AnyStateMachine } from "xstate";
import { assertDefined } from "../../model/assert.ts";
import { InputError } from "../../model/input-error.ts";
import { assertRegistered } from "../../model/registry.ts";
import { accept, refuse, type Result } from "../../model/result.ts";
import { printable } from "../../model/text.ts";
import { BehaviourActor, type CheckedEffect } from "./actor.ts";
import { markChart } from "./chart.ts";
import { BehaviourFaults } from "./faults.ts";
import {
  BehaviourRun,
  freshRun,
  nameBehaviour,
  type BehaviourChoice,
  type BehaviourDeps,
  type RunState,
  type SavedRun,
} from "./run.ts";

/** The behaviours at work in a battle, by squad. */
export class Behaviours {
  readonly runs = new Map<string, BehaviourRun>();
  readonly faults: BehaviourFaults;
  private readonly charts = new Map<string, AnyStateMachine>();

  constructor(private readonly deps: BehaviourDeps) {
    this.faults = new BehaviourFaults(deps);
  }

  /** Starts a behaviour in place of any other. If `mayRefuse`, input that its machine rejects changes nothing. */
  start(squad: string, choice: BehaviourChoice, mayRefuse = false): Result {
    const { deps } = this;
    const machine = new BehaviourActor(this.chart(choice.name), squad, deps, {
      input: structuredClone(choice.input),
    });
    let effects: CheckedEffect[];
    try {
      effects = machine.start();
    } catch (cause) {
      const isRejection = cause instanceof InputError && cause === machine.snapshot.error;
      machine.stop();
      if (mayRefuse && isRejection) return refuse("invalid", printable(cause.message));
      this.end(squad);
      this.faults.report(squad, choice.name, cause);
      return accept();
    }
    this.end(squad);
    deps.squads.send(squad, { type: "BEHAVIOUR", runs: true });
    this.add(freshRun(squad, deps.squads.of(squad).context.side, choice), machine).begin(effects);
    return accept();
  }

  /** Ends a squad's behaviour, and the march that it ordered. */
  end(squad: string): void {
    this.runs.get(squad)?.end();
    this.faults.forget(squad);
    this.deps.squads.cancelOrders(squad, "dropped", (source) => source === "behaviour");
  }

  restore({ state, snapshot }: SavedRun): void {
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
    const run = new BehaviourRun(this.deps, state, machine, {
      onEnd: () => {
        this.runs.delete(state.squad);
        this.deps.squads.send(state.squad, { type: "BEHAVIOUR", runs: false });
      },
      onFault: (cause) => this.faults.report(state.squad, state.name, cause),
    });
    this.runs.set(state.squad, run);
    return run;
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
