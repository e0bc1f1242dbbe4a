import type { Needs } from "../../actors/world.ts";
import type { CheckedTask } from "../../model/task.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { mayCommand } from "../../rules/control.ts";

type Deps = Needs<"field" | "squads">;

/** Whether a squad is of the kind that a task asks for, wherever it is. */
export function suits(deps: Deps, squad: string, { side, filter }: CheckedTask): boolean {
  const context = deps.squads.get(squad)?.context;
  return (
    context?.side === side &&
    context.owner === (filter.owner ?? null) &&
    context.troop === (filter.troop ?? context.troop) &&
    context.definition === (filter.definition ?? context.definition) &&
    context.members.length >= (filter.minMembers ?? 1) &&
    (filter.role === undefined || context.members.some(({ role }) => role === filter.role)) &&
    (filter.tag === undefined || deps.squads.hasTag(squad, filter.tag))
  );
}

const isFree = ({ squads }: Deps, squad: string): boolean =>
  mayCommand(squads.controlOf(squad), "task") && !squads.of(squad).hasTag("deferring");

/** The squads that could take a task whose goal lies `at` a point, the best first. */
export function rankCandidates(
  deps: Deps,
  task: CheckedTask,
  at: Vec,
  mayTake: (squad: string) => boolean,
): string[] {
  const { filter, score } = task;
  const candidates: { squad: string; cost: number }[] = [];
  for (const anchor of deps.field.anchors.values()) {
    const squad = anchor.id;
    const metres = distance(anchor, at);
    if (anchor.side !== task.side || metres > (filter.within ?? Infinity)) continue;
    if (!mayTake(squad) || !suits(deps, squad, task) || !isFree(deps, squad)) continue;
    const ofTags = score.tags.reduce(
      (sum, { tag, cost }) => sum + (deps.squads.hasTag(squad, tag) ? cost : 0),
      0,
    );
    candidates.push({ squad, cost: score.distance * metres + score.members * anchor.rows.length + ofTags });
  }
  return candidates.sort((a, b) => a.cost - b.cost).map(({ squad }) => squad);
}
