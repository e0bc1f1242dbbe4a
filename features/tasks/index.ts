import { savedValues } from "../../actors/feature.ts";
import { refuseTarget } from "../../actors/squad/targets.ts";
import type { FeatureModule, Needs } from "../../actors/world.ts";
import { formatPoint } from "../../model/format.ts";
import { LIMITS } from "../../model/limits.ts";
import { refuseUnregistered } from "../../model/registry.ts";
import { accept, invalid, noSuch, overLimit, type Refusal } from "../../model/result.ts";
import type { CheckedTask } from "../../model/task.ts";
import { quote } from "../../model/text.ts";
import { TaskBoard } from "./board.ts";

/** Tactical assignment: gives each task to the squads that suit it best, and to others when those are gone. */
export const tasks: FeatureModule = {
  start(world) {
    const board = new TaskBoard(world);
    const { tasks, assignments } = board;

    // However many squads are lost together, the board is reviewed once, after their orders have been routed.
    let isDue = false;
    const review = world.queue.connect<undefined>(() => {
      isDue = false;
      board.review();
    });
    const askForReview = (): void => {
      if (isDue || tasks.size === 0) return;
      isDue = true;
      review(undefined);
    };
    return {
      systems: {
        "tasks.review": () => board.review(),
      },
      handlers: {
        assignTask({ task }) {
          const refusal = refuseTask(world, tasks, task);
          if (refusal) return refusal;
          const id = task.id ?? world.ids.generate("task", (taken) => tasks.has(taken));
          tasks.set(id, { ...task, id, count: task.count ?? (new Set(task.squads).size || 1), barred: [] });
          askForReview();
          return { ok: true, task: id };
        },
        cancelTask({ task }) {
          if (!tasks.has(task)) return noSuch("task", task);
          board.end(task, "cancelled");
          askForReview();
          return accept();
        },
      },
      on: {
        squadMoved: ({ from }) => from && askForReview(),
        membersChanged: ({ squad }) => assignments.has(squad) && askForReview(),
        controlChanged({ squad }) {
          if (!assignments.has(squad) || world.squads.controlOf(squad) === "onTask") return;
          board.release(squad, "calledAway");
          askForReview();
        },
        orderEnded({ squad, issued, outcome }) {
          const assignment = assignments.get(squad);
          if (assignment?.issued?.id !== issued.id) return;
          if (outcome === "blocked") {
            board.block(squad);
            askForReview();
          } else if (outcome !== "done" || board.taskOf(squad).goal.type === "attack")
            assignment.issued = null;
        },
      },
      saved: {
        tasks: savedValues(tasks, ({ id }) => id),
        assignments: savedValues(assignments, ({ squad }) => squad),
      },
      squadView(view) {
        if (assignments.has(view.id)) view.task = assignments.get(view.id)?.task;
      },
      explain({ squad }) {
        if (squad === null || !assignments.has(squad)) return [];
        const { id, goal } = board.taskOf(squad);
        const work =
          goal.type === "hold" ? `hold ${formatPoint(goal.at)}` : `attack squad ${quote(goal.squad)}`;
        return [`Task: its squad was chosen for ${quote(id)}, to ${work}.`];
      },
    };
  },
};

function refuseTask(
  { field, registry }: Needs<"field" | "registry">,
  tasks: ReadonlyMap<string, unknown>,
  { id, side, goal, filter, squads = [] }: CheckedTask,
): Refusal | undefined {
  if (id !== undefined && tasks.has(id)) return invalid(`the id ${quote(id)} is taken by another task`);
  if (tasks.size >= LIMITS.tasks) return overLimit(`the battle is at the limit of ${LIMITS.tasks} tasks`);
  for (const squad of squads) {
    const its = field.anchors.get(squad)?.side;
    if (its === undefined) return noSuch("squad", squad);
    if (its !== side)
      return invalid(`squad ${quote(squad)} is on the side ${quote(its)}, not ${quote(side)}`);
  }
  return (
    (goal.type === "attack" ? refuseTarget(field, side, goal.squad) : undefined) ??
    refuseUnregistered("definition", filter.definition, registry.definitions)
  );
}
