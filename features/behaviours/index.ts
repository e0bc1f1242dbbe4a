import type { Checks, Handlers, Hooks } from "../../actors/feature.ts";
import { checkChart } from "../../actors/host/chart.ts";
import { explainFault, explainLine } from "../../actors/host/faults.ts";
import { listensFor } from "../../actors/host/hearing.ts";
import type { FeatureModule } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import { listChoices, type BehaviourChoice } from "../../model/behaviour.ts";
import { LIMITS } from "../../model/limits.ts";
import { accept, invalid, overLimit, refuse, wrongState, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { Behaviours } from "./behaviours.ts";
import { builtInMachines } from "./built-in/index.ts";
import { refuseChoices } from "./choices.ts";
import { firstOrders, readOrderDefinition } from "./host-orders.ts";
import type { BehaviourDeps, BehaviourRun } from "./run.ts";
import { signalFault, unheardSignal } from "./signals.ts";
import { checkWatches } from "./watches.ts";

/** Runs the machines that squads are given: their behaviours, and those of the host's own orders. */
export const behaviours: FeatureModule = {
  registry: {
    behaviours: { builtIn: builtInMachines, read: checkChart },
    orders: { read: readOrderDefinition },
    refuseChoices,
  },
  start(world) {
    const all = new Behaviours(world);
    return {
      systems: { "behaviours.watch": () => checkWatches(world, all.all()) },
      checks: [
        { createSquad: (spec) => refuseChoices(listChoices(spec.behaviour), world.registry.behaviours) },
        regroupChecks(world, all),
      ],
      handlers: handlersOf(world, all),
      on: hooksOf(world, all),
      saved: { behaviours: all },
      stop: () => all.all().forEach(({ machine }) => machine.stop()),
      actor: (kind, squad, name) =>
        all.of(squad).find(({ machine: { spec } }) => spec.kind === kind && (name ?? spec.name) === spec.name)
          ?.machine.actor,
      firstOrders: (squad, order) => firstOrders(world, squad, order),
      squadView(view) {
        if (all.of(view.id).length === 0) return;
        const names = all.behavioursOf(view.id).map(({ state }) => state.name);
        if (names.length > 0) Object.assign(view, { behaviour: names[0], behaviours: names });
        const controller = all.controllerOf(view.id);
        if (controller) view.controlledBy = controller.state.name;
      },
      explain: ({ squad }) => [
        ...all.of(squad).map((run) => explainRun(run, all.controllerOf(run.state.squad))),
        ...all.faultsOf(squad).map(explainFault),
      ],
    };
  },
};

/** Members who left a squad that a machine controls would be free of it, so that a split would end a rout. */
function regroupChecks({ field }: BehaviourDeps, all: Behaviours): Checks {
  const refuseLeaving = (squad: string | null | undefined): Refusal | undefined => {
    const state = squad ? all.controllerOf(squad)?.state : undefined;
    return (
      state &&
      wrongState(
        `squad ${quote(state.squad)} is controlled by ${quote(state.name)}, and keeps its members until that ends`,
      )
    );
  };
  return {
    split: ({ squad }) => refuseLeaving(squad),
    merge: ({ from }) => refuseLeaving(from),
    transfer: ({ unit }) => refuseLeaving(recordOf(field, unit)?.squad),
    detach: ({ unit }) => refuseLeaving(recordOf(field, unit)?.squad),
  };
}

function handlersOf({ registry, log }: BehaviourDeps, all: Behaviours): Handlers {
  const has = (squad: string, name: string): boolean =>
    all.behavioursOf(squad).some(({ state }) => state.name === name);
  return {
    setBehaviour({ squad, behaviour: name, input = {} }) {
      const refusal = name === null ? undefined : refuseChoices([{ name, input }], registry.behaviours);
      if (refusal) return refusal;
      all.remove(squad);
      if (name !== null) all.add(squad, { name, input });
      return accept();
    },
    addBehaviour({ squad, behaviour: name, input = {} }) {
      if (has(squad, name))
        return invalid(`squad ${quote(squad)} already runs the behaviour ${quote(name)}; remove it first`);
      if (all.behavioursOf(squad).length >= LIMITS.behaviours)
        return overLimit(`squad ${quote(squad)} is at the limit of ${LIMITS.behaviours} behaviours`);
      const refusal = refuseChoices([{ name, input }], registry.behaviours);
      if (!refusal) all.add(squad, { name, input });
      return refusal ?? accept();
    },
    removeBehaviour({ squad, behaviour: name }) {
      const hasFailed = all
        .faultsOf(squad)
        .some((fault) => fault.kind === "behaviour" && fault.name === name);
      if (!has(squad, name) && !hasFailed)
        return refuse("unknown", `squad ${quote(squad)} runs no behaviour ${quote(name)}`);
      all.remove(squad, name);
      return accept();
    },
    signal({ squad, event }) {
      const charts = all.of(squad).map(({ machine }) => machine.spec.chart);
      const fault = signalFault(charts, event);
      if (fault) return invalid(fault);
      const warning = unheardSignal(squad, charts, event);
      if (warning) log.warning("Formation", warning);
      all.signal(squad, event);
      return accept();
    },
  };
}

function hooksOf({ squads, field }: BehaviourDeps, all: Behaviours): Hooks {
  const choicesOf = (squad: string): BehaviourChoice[] => all.behavioursOf(squad).map(({ state }) => state);
  const review = (squad: string): void => all.of(squad).forEach((run) => run.review());
  return {
    squadCreated({ squad, parent, behaviour }) {
      const choices = parent === undefined ? listChoices(behaviour) : choicesOf(parent);
      // They start after the news of the squad's first members, so as not to hear of them as a change.
      for (const choice of choices) all.later(() => squads.get(squad) && all.add(squad, choice));
    },
    squadDisbanded: ({ squad }) => all.forget(squad),
    membersChanged({ squad, joined, left }) {
      const side = all.of(squad).length > 0 ? squads.get(squad)?.context.side : undefined;
      if (side === undefined) return;
      if (all.behavioursOf(squad).some(({ state }) => state.side !== side)) {
        const choices = choicesOf(squad);
        all.remove(squad);
        for (const choice of choices) all.add(squad, choice);
      } else if (joined.length + left.length > 0)
        for (const run of all.of(squad)) run.tell({ type: "members.changed", joined, left });
    },
    controlChanged: ({ squad }) => review(squad),
    hostOrderBegan: ({ squad, issued }) => all.beginOrder(squad, issued),
    orderEnded(ended) {
      const runs = all.of(ended.squad);
      for (const run of runs)
        if (run.state.giver.partOf === ended.issued.id) all.stop(run);
        else run.hearEnd(ended.issued, ended);
      // What one of them has just ordered in answer comes before another's interrupted order.
      if (runs.length > 0) all.later(() => review(ended.squad));
    },
    event({ event }) {
      if (event.type === "squad.activated" || event.type === "unit.slotless")
        for (const run of all.of(event.squad)) run.tell(event);
      else if (event.type === "unit.died" || event.type === "unit.dismissed")
        for (const run of all.of(event.last.squad)) run.tell(event);
      else if (event.type === "unit.hit")
        for (const run of all.of(recordOf(field, event.unit)?.squad ?? null))
          if (listensFor(run.machine.spec.chart, event.type)) run.tell(event);
    },
  };
}

function explainRun(run: BehaviourRun, controller: BehaviourRun | undefined): string {
  const { machine, state } = run;
  const waits = run.wantsControl
    ? ", and waits its turn to take control"
    : ", and its orders wait while it is outranked";
  const aside = run === controller ? ", and has taken control" : state.outranked ? waits : "";
  return explainLine(machine.spec, machine.explain(aside));
}
