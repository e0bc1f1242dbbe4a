import type { FeatureModule } from "../../actors/world.ts";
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
        controlChanged: ({ squad }) => runs.get(squad)?.review(),
        orderEnded: (ended) => runs.get(ended.squad)?.hearEnd(ended.issued, ended),
        event({ event }) {
          switch (event.type) {
            case "squad.activated":
            case "unit.slotless":
              return runs.get(event.squad)?.tell(event as never);
            case "unit.died":
            case "unit.dismissed":
              return runs.get(event.last.squad ?? "")?.tell(event as never);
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

function explainRun({ state: { name, outranked, scoped }, stateName }: BehaviourRun): string {
  const due = scoped.flatMap((item) =>
    item.type === "deadline" ? [`${quote(item.event)} at tick ${item.tick}`] : [],
  );
  const deadlines =
    due.length === 0 ? "no deadline" : `the deadline${due.length > 1 ? "s" : ""} ${due.join(", ")}`;
  const waits = outranked ? ", and its orders wait while it is outranked" : "";
  return `Behaviour: ${quote(name)} is in the state ${stateName}${waits}; it waits for ${deadlines}.`;
}
