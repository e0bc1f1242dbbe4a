import type { FeatureModule } from "../../actors/world.ts";
import { refuseUnregistered } from "../../model/registry.ts";
import { accept, invalid } from "../../model/result.ts";
import { printable, quote } from "../../model/text.ts";
import { needPlainData } from "./actor.ts";
import { Behaviours } from "./behaviours.ts";
import { builtInMachines } from "./built-in/index.ts";
import { checkBehaviour } from "./chart.ts";
import type { BehaviourChoice, BehaviourRun } from "./run.ts";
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
          const refusal = refuseUnregistered("behaviour", behaviour, registry.behaviours);
          if (refusal) return refusal;
          if (behaviour === null) {
            all.end(squad);
            return accept();
          }
          try {
            needPlainData(input, ["input"]);
          } catch (cause) {
            return invalid((cause as Error).message);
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
        squadDisbanded: ({ squad }) => all.end(squad),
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
          if (event.type === "squad.activated" || event.type === "unit.slotless")
            runs.get(event.squad)?.tell(event);
          if (event.type === "unit.died" || event.type === "unit.dismissed")
            runs.get(event.last.squad ?? "")?.tell(event);
        },
      },
      saved: { behaviours: all },
      stop: () => runs.forEach(({ machine }) => machine.stop()),
      actor: (kind, squad) => (kind === "behaviour" ? runs.get(squad)?.machine.actor : undefined),
      squadView(view) {
        if (runs.has(view.id)) view.behaviour = runs.get(view.id)?.state.name;
      },
      explain({ squad }) {
        const [run, fault] = [runs.get(squad ?? ""), faults.get(squad ?? "")];
        if (!fault) return run ? [explainRun(run)] : [];
        const why = printable(fault.cause ?? "the log of that tick says why").replace(/\.?$/, ".");
        return [`Behaviour: ${quote(fault.name)} failed and was stopped at tick ${fault.tick}: ${why}`];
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
