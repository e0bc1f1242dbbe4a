import type { AnyStateMachine } from "xstate";
import { recordOf } from "../../field/units/unit-table.ts";
import type { BattleEvent } from "../../model/events.ts";
import { InputError } from "../../model/input-error.ts";
import { assertDefined } from "../../model/assert.ts";
import { accept, refuse, type Result } from "../../model/result.ts";
import { printable, quote } from "../../model/text.ts";
import { BehaviourActor, needPlainData, type Effect } from "./actor.ts";
import { markChart } from "./chart.ts";
import { BehaviourFaults, type SavedFault } from "./faults.ts";
import { BehaviourRun, freshRun, nameBehaviour, type Choice, type RunState, type SavedRun } from "./run.ts";
import { checkWatches } from "./watches.ts";
import { cutShort } from "../../actors/squad/cut-short.ts";
import { definitionOf } from "../../actors/squad/definitions.ts";
import { namedForSquads, needRegistered } from "../../actors/squad/named-for-squads.ts";
import type { Feature } from "../../actors/feature.ts";
import { ticksIn, type World } from "../../actors/world.ts";

/** Seconds between looks for enemies. */
const CHECK_SECONDS = 0.2;

/** The behaviours at work in a battle, by squad. */
class Behaviours {
  readonly runs = new Map<string, BehaviourRun>();
  readonly faults: BehaviourFaults;
  private readonly charts = new Map<string, AnyStateMachine>();

  constructor(private readonly world: World) {
    this.faults = new BehaviourFaults(world);
  }

  /** Starts a behaviour in place of any other. If `mayRefuse`, input that its machine rejects changes nothing. */
  start(squad: string, choice: Choice, mayRefuse = false): Result {
    const { world } = this;
    const machine = new BehaviourActor(this.chart(choice.name), squad, world, {
      input: structuredClone(choice.input),
    });
    let effects: Effect[];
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
    this.add(freshRun(squad, world.squads.of(squad).context.side, choice), machine).begin(effects);
    return accept();
  }

  /** Ends a squad's behaviour, and the march that it ordered. */
  end(squad: string): void {
    this.runs.get(squad)?.end();
    this.faults.forget(squad);
    cutShort(this.world, squad, "behaviour", "dropped");
  }

  restore({ state, snapshot }: SavedRun): void {
    needRegistered("behaviour", state.name, this.world.registry.behaviours);
    const machine = new BehaviourActor(this.chart(state.name), state.squad, this.world, { snapshot });
    try {
      machine.start();
    } catch (cause) {
      const problem = `${nameBehaviour(state.name, state.squad)} is not the machine that the snapshot was taken with`;
      throw new InputError(`${problem}: ${printable(String(cause))}`);
    }
    this.add(state, machine).keepDeadlines();
  }

  private add(state: RunState, machine: BehaviourActor): BehaviourRun {
    const run = new BehaviourRun(this.world, state, machine, {
      onEnd: () => this.runs.delete(state.squad),
      onFault: (cause) => this.faults.report(state.squad, state.name, cause),
    });
    this.runs.set(state.squad, run);
    return run;
  }

  private chart(name: string): AnyStateMachine {
    const { registry, log } = this.world;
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

/** Runs the behaviours that squads are given by their definition, their spec or `setBehaviour`. */
export function behavioursPart(world: World): Feature {
  const { squads, sequence } = world;
  const behaviours = new Behaviours(world);
  const { runs, faults } = behaviours;
  const named = namedForSquads(world, "behaviour", world.registry.behaviours);

  // A new squad's behaviour starts in its turn in the sequence, once the request that founds it has had its say.
  const chosen = new Map<string, Choice | undefined>();
  const founded = sequence.channel<string>();
  const choose = (squad: string, choice: Choice | undefined): void => {
    chosen.set(squad, choice);
    founded.post(squad);
  };
  sequence.listen(founded.stream$, (squad) => {
    const choice = chosen.get(squad);
    chosen.delete(squad);
    if (choice && squads.get(squad)) behaviours.start(squad, choice);
  });
  squads.mirror((squad, _, before) => {
    const name = before ? undefined : definitionOf(world, squad)?.behaviour;
    if (name !== undefined) choose(squad, { name, input: {} });
  });
  squads.on("disbanded", (squad) => {
    runs.get(squad)?.end();
    faults.forget(squad);
  });
  passOnNews(world, behaviours);

  return {
    name: "behaviours",
    handlers: {
      ...named.handlers(
        (squad, name) => choose(squad, { name, input: {} }),
        (squad, parent) => choose(squad, runs.get(parent)?.state),
      ),
      setBehaviour({ squad, behaviour, input = {} }) {
        const refusal = named.refuseChange(squad, behaviour);
        if (refusal) return refusal;
        if (behaviour === null) {
          behaviours.end(squad);
          return accept();
        }
        try {
          needPlainData(input, ["input"]);
        } catch (cause) {
          return refuse("invalid", (cause as Error).message);
        }
        return behaviours.start(squad, { name: behaviour, input }, true);
      },
    },
    save: () => [
      ...[...runs.values()].map(({ state, machine }): SavedRun => ({ state, snapshot: machine.save() })),
      ...faults.save(),
    ],
    restore: (saved: (SavedRun | SavedFault)[]) =>
      saved.forEach((each) => ("snapshot" in each ? behaviours.restore(each) : faults.restore(each))),
    stop: () => runs.forEach(({ machine }) => machine.stop()),
    actor: (kind, squad) => (kind === "behaviour" ? runs.get(squad)?.machine.actor : undefined),
    squadView(view) {
      if (runs.has(view.id)) view.behaviour = runs.get(view.id)?.state.name;
    },
    explain(unit) {
      const squad = recordOf(world.field, unit)?.squad ?? "";
      const run = runs.get(squad);
      return run ? [explainRun(run)] : faults.explain(squad);
    },
  };
}

function explainRun({ state: { name, outranked, holds }, stateName }: BehaviourRun): string {
  const due = holds.flatMap((hold) =>
    hold.type === "deadline" ? [`${quote(hold.event)} at tick ${hold.tick}`] : [],
  );
  const deadlines =
    due.length === 0 ? "no deadline" : `the deadline${due.length > 1 ? "s" : ""} ${due.join(", ")}`;
  const waits = outranked ? ", and its orders wait while it is outranked" : "";
  return `Behaviour: ${quote(name)} is in the state ${stateName}${waits}; it waits for ${deadlines}.`;
}

/** Tells each behaviour what happens to its squad. */
function passOnNews(world: World, behaviours: Behaviours): void {
  const { squads, sequence, signals } = world;
  const { runs } = behaviours;
  // An arrival is held until its order ends, a moment later, which says whose order it was.
  const arrivals = new Map<string, BattleEvent>();
  sequence.listen(signals.events.stream$, (event) => {
    if (runs.size === 0) return;
    switch (event.type) {
      case "squad.arrived":
      case "squad.blocked":
        return void (runs.has(event.squad) && arrivals.set(event.squad, event));
      case "squad.activated":
      case "unit.slotless":
        return runs.get(event.squad)?.tell(event as never);
      case "unit.died":
      case "unit.dismissed":
        return runs.get(event.last.squad ?? "")?.tell(event as never);
      case "task.assigned":
      case "task.released":
        return runs.get(event.squad)?.review();
    }
  });
  squads.on("orderEnded", (squad, { given, outcome }) => {
    const arrival = arrivals.get(squad);
    arrivals.delete(squad);
    runs.get(squad)?.hearEnd(given, outcome, arrival);
  });
  sequence.listen(signals.orders.stream$, ({ given, squads: ordered }) => {
    if (given.source === "explicit") for (const squad of ordered) runs.get(squad)?.review();
  });
  sequence.listen(signals.membership.stream$, ({ squad, joined, left }) => {
    const run = runs.get(squad);
    const side = run && squads.get(squad)?.context.side;
    if (!run || side === undefined) return;
    if (side !== run.state.side) behaviours.start(squad, run.state);
    else if (joined.length + left.length > 0) run.tell({ type: "members.changed", joined, left });
  });
  const interval = Math.max(1, ticksIn(world, CHECK_SECONDS));
  sequence.listen(
    signals.ticks.stream$,
    (tick) => tick % interval === 0 && checkWatches(world.field, [...runs.values()]),
  );
}
