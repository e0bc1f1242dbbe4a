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

/** The squads that could take a task whose goal lies `at` a point, the best first. */
export function rankCandidates(
  deps: Deps,
  task: CheckedTask,
  at: Vec,
  mayTake: (squad: string) => boolean,
): string[] {
  const { squads } = deps;
  const { filter, score } = task;
  const candidates: { squad: string; cost: number }[] = [];
  for (const anchor of deps.field.anchors.values()) {
    const squad = anchor.id;
    const metres = distance(anchor, at);
    if (anchor.side !== task.side || metres > (filter.within ?? Infinity)) continue;
    if (!mayTake(squad) || !suits(deps, squad, task)) continue;
    if (!mayCommand(squads.controlOf(squad), "task") || squads.of(squad).hasTag("deferring")) continue;
    const ofTags = score.tags.reduce((sum, it) => sum + (squads.hasTag(squad, it.tag) ? it.cost : 0), 0);
    candidates.push({ squad, cost: score.distance * metres + score.members * anchor.rows.length + ofTags });
  }
  return candidates.sort((a, b) => a.cost - b.cost).map(({ squad }) => squad);
}
