import type { Needs } from "../../actors/world.ts";
import { centreOf } from "../../field/movement/anchor.ts";
import { nearestEnemySquad } from "../../field/movement/enemies.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Order } from "../../model/orders.ts";
import type { CheckedTask, TaskRelease } from "../../model/task.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { rankCandidates, suits } from "./candidates.ts";

type Deps = Needs<"field" | "squads" | "orders" | "publish">;

/** An attacker is sent off again when its target has moved by this many metres, plus this share of the way. */
const DRIFT = 2;
const DRIFT_SHARE = 0.2;

/** A task that has not ended. `barred` are squads that could not get there. */
export type OpenTask = CheckedTask & { id: string; barred: string[] };

/** A squad's place in a task, with what it was last told to do. */
export type TaskAssignment = { squad: string; task: string; issued: { id: string; order: Order } | null };

/** The open tasks, and the squads that work on them. */
export class TaskBoard {
  readonly tasks = new Map<string, OpenTask>();
  readonly assignments = new Map<string, TaskAssignment>();

  constructor(private readonly deps: Deps) {}

  /** Ends tasks that are done, replaces squads that are lost, and sends off those that have no order. */
  review(): void {
    const { deps, tasks, assignments } = this;
    for (const task of tasks.values()) {
      const { goal } = task;
      if (goal.type === "attack" && (deps.squads.get(goal.squad)?.context.side ?? task.side) === task.side)
        this.end(task.id, "done");
    }
    for (const { squad } of assignments.values())
      if (!suits(deps, squad, this.taskOf(squad))) this.release(squad, "lost");
    const assigned = new Map<string, number>();
    const count = (task: string, by: number): unknown => assigned.set(task, (assigned.get(task) ?? 0) + by);
    for (const { task } of assignments.values()) count(task, 1);
    for (const task of [...tasks.values()].sort((a, b) => b.priority - a.priority)) {
      for (const squad of this.choose(task, task.count - (assigned.get(task.id) ?? 0))) {
        if (assignments.has(squad)) count(this.taskOf(squad).id, -1);
        this.release(squad, "calledAway");
        assignments.set(squad, { squad, task: task.id, issued: null });
        deps.squads.send(squad, { type: "TASK_ASSIGNED" });
        deps.publish({ type: "task.assigned", task: task.id, squad });
      }
    }
    for (const assignment of assignments.values()) if (!assignment.issued) this.aim(assignment);
  }

  /** Keeps attackers aimed at targets that move. It follows a review, which ends the tasks whose target is gone. */
  pursue(): void {
    for (const assignment of this.assignments.values()) this.aim(assignment);
  }

  taskOf(squad: string): OpenTask {
    return assertDefined(this.tasks.get(this.assignments.get(squad)?.task ?? ""), "a task");
  }

  release(squad: string, reason: TaskRelease): void {
    const assignment = this.assignments.get(squad);
    if (!assignment) return;
    this.assignments.delete(squad);
    this.deps.squads.cancelOrders(squad, "dropped", (source) => source === "task");
    this.deps.squads.send(squad, { type: "TASK_ENDED" });
    this.deps.publish({ type: "task.released", task: assignment.task, squad, reason });
  }

  end(task: string, outcome: "done" | "cancelled"): void {
    for (const assignment of this.assignments.values())
      if (assignment.task === task) this.release(assignment.squad, "ended");
    this.tasks.delete(task);
    this.deps.publish({ type: "task.ended", task, outcome });
  }

  private goalOf({ goal }: OpenTask): Vec {
    return goal.type === "hold" ? goal.at : centreOf(anchorOf(this.deps.field, goal.squad));
  }

  private choose(task: OpenTask, wanted: number): string[] {
    if (wanted === 0) return [];
    task.barred = task.barred.filter((squad) => this.deps.squads.get(squad));
    const mayTake = (squad: string): boolean =>
      (!this.assignments.has(squad) || this.taskOf(squad).priority < task.priority) &&
      !task.barred.includes(squad);
    return rankCandidates(this.deps, task, this.goalOf(task), mayTake).slice(0, wanted);
  }

  private aim(assignment: TaskAssignment): void {
    const order = this.nextOrder(assignment);
    if (!order) return;
    const reply = this.deps.orders.give([assignment.squad], order, "task");
    if (reply.ok) assignment.issued = { id: reply.order, order };
  }

  /** What a squad must be told now, if what it was last told no longer serves. */
  private nextOrder({ squad, issued }: TaskAssignment): Order | undefined {
    const { field } = this.deps;
    const task = this.taskOf(squad);
    const { goal } = task;
    if (goal.type === "hold")
      return issued ? undefined : { type: "move", to: { ...goal.at }, facing: goal.facing };
    const anchor = anchorOf(field, squad);
    // A charge goes for the nearest enemy, so the squad marches until that is its target.
    if (nearestEnemySquad(field, anchor)?.id === goal.squad)
      return issued?.order.type === "charge" ? undefined : { type: "charge" };
    const to = this.goalOf(task);
    const isAimed =
      issued?.order.type === "move" &&
      distance(issued.order.to, to) <= DRIFT + DRIFT_SHARE * distance(anchor, to);
    return isAimed ? undefined : { type: "move", to };
  }
}
