import * as z from "zod";
import type { Needs } from "../actors/world.ts";
import type { Field } from "../field/field.ts";
import { anchorOf, liveRows, positionAt, recordAt } from "../field/units/unit-table.ts";
import type { ModifierView } from "../model/modifier.ts";
import { readOrThrow } from "../model/problems.ts";
import type { Subject } from "../model/subject.ts";
import { fields, name, point } from "../model/values.ts";
import { distance, type Vec } from "../model/vec.ts";
import type { Query, SquadView, UnitView } from "../model/views.ts";

type Deps = Needs<"field" | "squads" | "views">;

const querySchema = fields({
  side: name.optional(),
  owner: name.nullable().optional(),
  tag: name.optional(),
  role: name.optional(),
  near: fields({
    at: point,
    within: z.union([z.number().min(0), z.literal(Infinity)], "must be metres, from 0"),
  }).optional(),
});

/** Those that match, in the order given or else by distance. `matches` is asked about all but the distance. */
function select<Key>(
  keys: Key[],
  query: Query | undefined,
  positionOf: (key: Key) => Vec,
  matches: (key: Key, query: Query) => boolean,
): Key[] {
  if (query === undefined) return keys;
  const { near, ...rest } = readOrThrow(querySchema, query, "query");
  const gap = (key: Key): number => (near ? distance(positionOf(key), near.at) : 0);
  const found = keys.filter((key) => (!near || gap(key) <= near.within) && matches(key, rest));
  return near ? found.sort((a, b) => gap(a) - gap(b)) : found;
}

const is = <Value>(wanted: Value | undefined, value: Value): boolean =>
  wanted === undefined || wanted === value;

/** The units that match, by row. A unit has its squad's owner and tags. */
export function findUnits({ field, squads, views }: Deps, query?: Query): UnitView[] {
  const matches = (row: number, { side, owner, role, tag }: Query): boolean => {
    const unit = recordAt(field, row);
    if (
      !is(side, unit.side) ||
      !is(role, unit.role) ||
      !is(owner, squads.get(unit.squad)?.context.owner ?? null)
    )
      return false;
    const ofSquad = unit.squad === null ? undefined : squads.definitionOf(unit.squad)?.tags;
    return tag === undefined || squads.tagsAt(row).includes(tag) || ofSquad?.includes(tag) === true;
  };
  return select(liveRows(field), query, (row) => positionAt(field, row), matches).map((row) =>
    views.unit(row),
  );
}

/** The squads that match, oldest first. A squad has its members' roles and tags. */
export function findSquads({ field, squads, views }: Deps, query?: Query): SquadView[] {
  const matches = (id: string, { side, owner, role, tag }: Query): boolean => {
    const squad = squads.of(id).context;
    const hasRole = role === undefined || squad.members.some((member) => member.role === role);
    return (
      is(side, squad.side) &&
      is(owner, squad.owner) &&
      hasRole &&
      (tag === undefined || squads.hasTag(id, tag))
    );
  };
  return select(squads.ids(), query, (id) => anchorOf(field, id), matches).map((id) => views.squad(id));
}

export function findModifiers({ modifiers }: Field, subject: Subject): ModifierView[] {
  const applied =
    "squad" in subject ? modifiers.on("squad", subject.squad) : modifiers.on("unit", subject.unit);
  return applied.map(({ id, modifier, until }) => {
    const view = { ...structuredClone(modifier), id: modifier.id ?? id, until };
    delete view.ticks;
    return view;
  });
}
