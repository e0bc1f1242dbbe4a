import type { Needs } from "../../actors/world.ts";
import { centreOf } from "../../field/movement/anchor.ts";
import { enemyNamed } from "../../field/movement/enemies.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Order } from "../../model/orders.ts";
import type { OpenTask, TaskRelease } from "../../model/task.ts";
import { quote } from "../../model/text.ts";
import { troopNamed } from "../../model/troops.ts";
import type { Vec } from "../../model/vec.ts";
import { metresToGoal, rankCandidates, suits } from "./candidates.ts";

type Deps = Needs<"field" | "squads" | "orders" | "publish" | "log">;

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
      if (goal.type === "attack" && !enemyNamed(deps.field, task.side, goal.squad)) this.end(task.id, "done");
    }
    for (const { squad } of assignments.values())
      if (!suits(deps, squad, this.taskOf(squad))) this.release(squad, "lost");
    for (const { squad, issued } of assignments.values())
      if (issued && !this.canAttack(squad, this.taskOf(squad))) this.block(squad);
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

  /** Takes a squad off a task that it cannot get to. It is not chosen for it again, unless a way to an attack's target opens. */
  block(squad: string): void {
    this.taskOf(squad).barred.push(squad);
    this.release(squad, "blocked");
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

  private canAttack(squad: string, task: OpenTask): boolean {
    return task.goal.type !== "attack" || metresToGoal(this.deps, squad, task, this.goalOf(task)) < Infinity;
  }

  private choose(task: OpenTask, wanted: number): string[] {
    const { deps } = this;
    if (wanted === 0) return [];
    task.barred = task.barred.filter(
      (squad) => deps.squads.get(squad) && (task.goal.type === "hold" || !this.canAttack(squad, task)),
    );
    const taskOf = (squad: string): OpenTask | undefined =>
      this.assignments.has(squad) ? this.taskOf(squad) : undefined;
    const { ranked, whyNoMore: reason } = rankCandidates(deps, task, this.goalOf(task), taskOf);
    if (ranked.length < wanted && reason !== task.waiting) {
      deps.log.warning("Formation", `Task ${quote(task.id)} is short of squads: ${reason}`);
      deps.publish({ type: "task.waiting", task: task.id, reason });
    }
    task.waiting = ranked.length < wanted ? reason : undefined;
    return ranked.slice(0, wanted);
  }

  private aim(assignment: TaskAssignment): void {
    const order = this.orderFor(assignment.squad);
    const reply = this.deps.orders.give([assignment.squad], order, "task");
    if (reply.ok) assignment.issued = { id: reply.order, order };
  }

  private orderFor(squad: string): Order {
    const { field, squads } = this.deps;
    const { goal } = this.taskOf(squad);
    if (goal.type === "hold") return { type: "move", to: { ...goal.at }, facing: goal.facing };
    const { missile } = troopNamed(field.troops, squads.of(squad).context.troop);
    return { type: missile ? "advance" : "charge", target: goal.squad };
  }
}
