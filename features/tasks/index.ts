import { LIMITS } from "../../model/limits.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { Reply } from "../../model/requests.ts";
import { accept, refuse, type Refusal } from "../../model/result.ts";
import type { CheckedTask } from "../../model/task.ts";
import { quote } from "../../model/text.ts";
import { formatPoint } from "../../model/format.ts";
import { refuseUnregistered } from "../../actors/squad/definitions.ts";
import type { Feature } from "../../actors/feature.ts";
import { TaskBoard, type OpenTask, type TaskAssignment } from "./board.ts";
import { callsAway } from "./candidates.ts";
import { generateId, ticksIn, type World } from "../../actors/world.ts";

/** Seconds between looks for squads that have come free, and at targets that move. */
const REVIEW = 0.5;

/** Tactical assignment: gives each task to the squads that suit it best, and to others when those are gone. */
export function tasksPart(world: World): Feature {
  const { sequence, signals, squads } = world;
  const board = new TaskBoard(world);
  const { tasks, postings } = board;

  // However many squads are lost together, the board is reviewed once, after their orders have been routed.
  const reviews = sequence.channel<null>();
  let isDue = false;
  const askForReview = (): void => {
    if (isDue || tasks.size === 0) return;
    isDue = true;
    reviews.post(null);
  };
  sequence.listen(reviews.stream$, () => {
    isDue = false;
    board.review();
  });
  const interval = Math.max(1, ticksIn(world, REVIEW));
  sequence.listen(signals.ticks.stream$, (tick) => {
    if (tick % interval !== 0 || tasks.size === 0) return;
    board.review();
    board.pursue();
  });
  squads.on("disbanded", askForReview);
  sequence.listen(signals.membership.stream$, ({ squad }) => postings.has(squad) && askForReview());
  sequence.listen(signals.orders.stream$, ({ given, squads: ordered }) => {
    for (const squad of callsAway(given) ? ordered.filter((id) => postings.has(id)) : []) {
      board.release(squad, "calledAway");
      askForReview();
    }
  });
  squads.on("orderEnded", (squad, { given, outcome }) => {
    const posting = postings.get(squad);
    if (posting?.given?.id !== given.id) return;
    const task = board.taskOf(squad);
    if (outcome === "blocked") {
      task.barred.push(squad);
      board.release(squad, "blocked");
      askForReview();
    } else if (outcome !== "done" || given.order.type === "charge") {
      posting.given = null;
    }
  });

  return {
    name: "tasks",
    handlers: {
      assignTask({ task }): Reply<"assignTask"> {
        const refusal = refuseTask(world, tasks, task);
        if (refusal) return refusal;
        const id = task.id ?? generateId(world, "task", (taken) => tasks.has(taken));
        tasks.set(id, { ...task, id, barred: [] });
        askForReview();
        return { ok: true, task: id };
      },
      cancelTask({ task }) {
        if (!tasks.has(task)) return refuse("unknown", `there is no task ${quote(task)}`);
        board.end(task, "cancelled");
        askForReview();
        return accept();
      },
      setOwner(request, next) {
        const reply = next(request);
        if (reply.ok) askForReview();
        return reply;
      },
    },
    save: () => ({ tasks: [...tasks.values()], postings: [...postings.values()] }),
    restore(saved: { tasks: OpenTask[]; postings: TaskAssignment[] }) {
      for (const task of saved.tasks) tasks.set(task.id, task);
      for (const posting of saved.postings) postings.set(posting.squad, posting);
    },
    squadView(view) {
      if (postings.has(view.id)) view.task = postings.get(view.id)?.task;
    },
    explain(unit) {
      const squad = recordOf(world.field, unit)?.squad ?? "";
      if (!postings.has(squad)) return [];
      const { id, goal } = board.taskOf(squad);
      const work =
        goal.type === "hold" ? `hold ${formatPoint(goal.at)}` : `attack squad ${quote(goal.squad)}`;
      return [`Task: its squad was chosen for ${quote(id)}, to ${work}.`];
    },
  };
}

function refuseTask(
  world: World,
  tasks: ReadonlyMap<string, unknown>,
  { id, side, goal, filter }: CheckedTask,
): Refusal | undefined {
  if (id !== undefined && tasks.has(id))
    return refuse("invalid", `the id ${quote(id)} is taken by another task`);
  if (tasks.size >= LIMITS.tasks)
    return refuse("overLimit", `the battle is at the limit of ${LIMITS.tasks} tasks`);
  if (goal.type === "attack") {
    const target = world.squads.get(goal.squad)?.context;
    if (!target) return refuse("unknown", `there is no squad ${quote(goal.squad)}`);
    if (target.side === side)
      return refuse("invalid", `squad ${quote(goal.squad)} is on the task's own side, ${quote(side)}`);
  }
  if (filter.definition !== undefined)
    return refuseUnregistered("definition", filter.definition, world.registry.definitions);
}
