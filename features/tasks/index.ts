import { savedValues } from "../../actors/feature.ts";
import type { FeatureModule, Needs } from "../../actors/world.ts";
import { formatPoint } from "../../model/format.ts";
import { LIMITS } from "../../model/limits.ts";
import { refuseUnregistered } from "../../model/registry.ts";
import { accept, invalid, noSuch, overLimit, refuse, type Refusal } from "../../model/result.ts";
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
        "tasks.review"() {
          board.review();
          board.pursue();
        },
      },
      handlers: {
        assignTask({ task }) {
          const refusal = refuseTask(world, tasks, task);
          if (refusal) return refusal;
          const id = task.id ?? world.ids.generate("task", (taken) => tasks.has(taken));
          tasks.set(id, { ...task, id, barred: [] });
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
            board.taskOf(squad).barred.push(squad);
            board.release(squad, "blocked");
            askForReview();
          } else if (outcome !== "done" || issued.order.type === "charge") assignment.issued = null;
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
  { squads, registry }: Needs<"squads" | "registry">,
  tasks: ReadonlyMap<string, unknown>,
  { id, side, goal, filter }: CheckedTask,
): Refusal | undefined {
  if (id !== undefined && tasks.has(id)) return invalid(`the id ${quote(id)} is taken by another task`);
  if (tasks.size >= LIMITS.tasks) return overLimit(`the battle is at the limit of ${LIMITS.tasks} tasks`);
  if (goal.type === "attack") {
    const target = squads.get(goal.squad)?.context;
    if (!target) return refuse("unknown", `there is no squad ${quote(goal.squad)}`);
    if (target.side === side)
      return invalid(`squad ${quote(goal.squad)} is on the task's own side, ${quote(side)}`);
  }
  return refuseUnregistered("definition", filter.definition, registry.definitions);
}
