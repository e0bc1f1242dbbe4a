import type { Needs } from "../../actors/world.ts";
import { metresTo } from "../../field/movement/enemies.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { SquadContext } from "../../machines/squad-setup.ts";
import type { CheckedTask, OpenTask } from "../../model/task.ts";
import { quote } from "../../model/text.ts";
import { troopNamed } from "../../model/troops.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { mayCommand } from "../../rules/control.ts";
import { mayFire } from "../../rules/order-book.ts";

type Deps = Needs<"field" | "squads">;

/** A test that a candidate must pass, and the words for squads that fail it. */
type Test = { passes(squad: SquadContext): boolean; otherwise: string };

/** What a task asks of a squad wherever it is, and for as long as it works on the task. */
function kindTests({ squads, field }: Deps, { side, goal, squads: named, filter }: CheckedTask): Test[] {
  const { owner, troop, definition, minMembers = 1, role, tag } = filter;
  const tests: (Test | undefined | false)[] = [
    { passes: (it) => it.side === side, otherwise: "is on another side" },
    owner !== undefined
      ? { passes: (it) => it.owner === owner, otherwise: `is not owned by ${quote(owner)}` }
      : !named && {
          passes: (it) => it.owner === null,
          otherwise: "has an owner; give filter.owner, or name it in squads",
        },
    troop !== undefined && {
      passes: (it) => it.troop === troop,
      otherwise: `is not of the troop ${quote(troop)}`,
    },
    definition !== undefined && {
      passes: (it) => it.definition === definition,
      otherwise: `is not of the definition ${quote(definition)}`,
    },
    {
      passes: (it) => it.members.length >= minMembers,
      otherwise: `has fewer than ${minMembers} members on the field`,
    },
    role !== undefined && {
      passes: (it) => it.members.some((member) => member.role === role),
      otherwise: `has nobody in the role ${quote(role)}`,
    },
    tag !== undefined && {
      passes: (it) => squads.hasTag(it.id, tag),
      otherwise: `lacks the tag ${quote(tag)}`,
    },
    goal.type === "attack" && {
      passes: (it) => mayFire(it.orders) || !troopNamed(field.troops, it.troop).missile,
      otherwise: 'holds its fire; give it { type: "fire", allowed: true }',
    },
  ];
  return tests.filter((test) => typeof test === "object");
}

/** Whether a squad is of the kind that a task asks for, wherever it is. */
export function suits(deps: Deps, squad: string, task: CheckedTask): boolean {
  const context = deps.squads.get(squad)?.context;
  return context !== undefined && kindTests(deps, task).every((test) => test.passes(context));
}

/** Metres that a squad has to a goal `at` a point, on foot or for an attack by shooting. Infinity if it cannot get there. */
export function metresToGoal({ field, squads }: Deps, squad: string, { goal }: CheckedTask, at: Vec): number {
  const anchor = anchorOf(field, squad);
  if (goal.type === "attack") {
    const range = troopNamed(field.troops, squads.of(squad).context.troop).missile?.range ?? 0;
    return metresTo(field, anchor, anchor, at, range);
  }
  // A goal in a wall means the nearest ground.
  const end = field.ground.isWalkable(at.x, at.y)
    ? at
    : field.ground.nearestReachable(anchor, at, anchor.radius);
  return field.ground.walkingDistance(anchor, end, anchor.radius) + distance(end, at);
}

/**
 * The squads that could take a task whose goal lies `at` a point, the best first, and why there are no more: what
 * stopped the squad that passed the most tests.
 */
export function rankCandidates(
  deps: Deps,
  task: OpenTask,
  at: Vec,
  taskOf: (squad: string) => OpenTask | undefined,
): { ranked: string[]; whyNoMore: string } {
  const { squads, field } = deps;
  const {
    filter: { within = Infinity },
    score,
  } = task;
  const straightOf = (squad: string): number => distance(anchorOf(field, squad), at);
  const tooFar = `is more than ${within} m from the goal`;
  let walk = 0;
  const measure = (squad: string): number => {
    walk = metresToGoal(deps, squad, task, at);
    return walk < Infinity ? walk : straightOf(squad);
  };
  let metres = 0;
  const tests: Test[] = [
    ...kindTests(deps, task),
    { passes: ({ id }) => straightOf(id) <= within, otherwise: tooFar },
    { passes: ({ id }) => !task.barred.includes(id), otherwise: "could not get there" },
    { passes: ({ id }) => !squads.of(id).hasTag("deferring"), otherwise: "has yet to take its slots" },
    {
      passes: ({ id }) => (taskOf(id)?.priority ?? -Infinity) < task.priority,
      otherwise: "is on another task, whose priority is no lower",
    },
    {
      passes: ({ id }) => mayCommand(squads.controlOf(id), "task"),
      otherwise: "is under another's command: ordered, stopped, delegated or taken over by a behaviour",
    },
    // Last, since it costs the most.
    { passes: ({ id }) => (metres = measure(id)) <= within, otherwise: tooFar },
  ];
  const candidates: { squad: string; isCutOff: boolean; cost: number }[] = [];
  let [furthest, whyNoMore] = [task.squads ? -1 : 0, `the side ${quote(task.side)} has no squad left for it`];
  for (const squad of new Set(task.squads ?? field.anchors.keys())) {
    const context = squads.get(squad)?.context;
    if (!context || taskOf(squad) === task) continue;
    const failed = tests.findIndex((test) => !test.passes(context));
    if (failed > furthest)
      [furthest, whyNoMore] = [failed, `squad ${quote(squad)} ${tests[failed].otherwise}`];
    if (failed >= 0) continue;
    const ofTags = score.tags.reduce((sum, it) => sum + (squads.hasTag(squad, it.tag) ? it.cost : 0), 0);
    candidates.push({
      squad,
      isCutOff: walk === Infinity,
      cost: score.distance * metres + score.members * context.members.length + ofTags,
    });
  }
  return {
    ranked: candidates
      .sort((a, b) => Number(a.isCutOff) - Number(b.isCutOff) || a.cost - b.cost)
      .map(({ squad }) => squad),
    whyNoMore,
  };
}
