import type { FeatureModule } from "../../actors/world.ts";
import type { BattleEvent } from "../../model/events.ts";
import { refuseUnregistered } from "../../model/registry.ts";
import { accept, refuse } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { needPlainData } from "./actor.ts";
import { Behaviours } from "./behaviours.ts";
import { builtInMachines } from "./built-in/index.ts";
import { checkBehaviour } from "./chart.ts";
import type { SavedFault } from "./faults.ts";
import type { BehaviourChoice, BehaviourRun, SavedRun } from "./run.ts";
import { checkWatches } from "./watches.ts";

/** Runs the behaviours that squads are given by their definition, their spec or `setBehaviour`. */
export const behaviours: FeatureModule = {
  behaviours: { builtIn: builtInMachines, read: checkBehaviour },
  start(world) {
    const { squads, registry, field, queue } = world;
    const all = new Behaviours(world);
    const { runs, faults } = all;
    // A new squad's behaviour starts after the news of its first members, so that it does not hear of them as a change.
    const startLater = queue.connect(
      ([squad, choice]: [string, BehaviourChoice]) => squads.get(squad) && all.start(squad, choice),
    );
    // An arrival is held until its order ends, a moment later, which says whose order it was.
    const arrivals = new Map<string, BattleEvent>();
    return {
      systems: { "behaviours.watch": () => checkWatches(field, [...runs.values()]) },
      handlers: {
        setBehaviour({ squad, behaviour, input = {} }) {
          const refusal =
            squads.refuseUnknown(squad) ?? refuseUnregistered("behaviour", behaviour, registry.behaviours);
          if (refusal) return refusal;
          if (behaviour === null) {
            all.end(squad);
            return accept();
          }
          try {
            needPlainData(input, ["input"]);
          } catch (cause) {
            return refuse("invalid", (cause as Error).message);
          }
          return all.start(squad, { name: behaviour, input }, true);
        },
      },
      on: {
        squadCreated({ squad, parent, behaviour }) {
          const choice =
            parent === undefined ? behaviour && { name: behaviour, input: {} } : runs.get(parent)?.state;
          if (choice) startLater([squad, choice]);
        },
        squadDisbanded({ squad }) {
          runs.get(squad)?.end();
          faults.forget(squad);
        },
        membersChanged({ squad, joined, left }) {
          const run = runs.get(squad);
          const side = run && squads.get(squad)?.context.side;
          if (!run || side === undefined) return;
          if (side !== run.state.side) all.start(squad, run.state);
          else if (joined.length + left.length > 0) run.tell({ type: "members.changed", joined, left });
        },
        orderGiven({ squads: ordered, given }) {
          if (given.source === "explicit") for (const squad of ordered) runs.get(squad)?.review();
        },
        orderEnded({ squad, given, outcome }) {
          const arrival = arrivals.get(squad);
          arrivals.delete(squad);
          runs.get(squad)?.hearEnd(given, outcome, arrival);
        },
        event({ event }) {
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
        },
      },
      saved: {
        behaviours: {
          save: () => [
            ...[...runs.values()].map(({ state, machine }): SavedRun => ({
              state,
              snapshot: machine.save(),
            })),
            ...faults.save(),
          ],
          restore: (saved: (SavedRun | SavedFault)[]) =>
            saved.forEach((each) => ("snapshot" in each ? all.restore(each) : faults.restore(each))),
        },
      },
      stop: () => runs.forEach(({ machine }) => machine.stop()),
      actor: (kind, squad) => (kind === "behaviour" ? runs.get(squad)?.machine.actor : undefined),
      squadView(view) {
        if (runs.has(view.id)) view.behaviour = runs.get(view.id)?.state.name;
      },
      explain({ squad }) {
        const run = runs.get(squad ?? "");
        return run ? [explainRun(run)] : faults.explain(squad ?? "");
      },
    };
  },
};

function explainRun({ state: { name, outranked, holds }, stateName }: BehaviourRun): string {
  const due = holds.flatMap((hold) =>
    hold.type === "deadline" ? [`${quote(hold.event)} at tick ${hold.tick}`] : [],
  );
  const deadlines =
    due.length === 0 ? "no deadline" : `the deadline${due.length > 1 ? "s" : ""} ${due.join(", ")}`;
  const waits = outranked ? ", and its orders wait while it is outranked" : "";
  return `Behaviour: ${quote(name)} is in the state ${stateName}${waits}; it waits for ${deadlines}.`;
}
