import * as z from "zod";
import type { Needs } from "../actors/world.ts";
import { anchorOf, liveRows, positionAt, recordAt } from "../field/units/unit-table.ts";
import { readOrThrow } from "../model/problems.ts";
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

type Facts<Key> = {
  side(key: Key): string;
  owner(key: Key): string | null;
  hasTag(key: Key, tag: string): boolean;
  hasRole(key: Key, role: string): boolean;
  position(key: Key): Vec;
};

function select<Key>(keys: Key[], query: Query | undefined, facts: Facts<Key>): Key[] {
  if (query === undefined) return keys;
  const { side, owner, tag, role, near } = readOrThrow(querySchema, query, "query");
  const gap = (key: Key): number => (near ? distance(facts.position(key), near.at) : 0);
  const found = keys.filter(
    (key) =>
      (!near || gap(key) <= near.within) &&
      (side === undefined || facts.side(key) === side) &&
      (owner === undefined || facts.owner(key) === owner) &&
      (role === undefined || facts.hasRole(key, role)) &&
      (tag === undefined || facts.hasTag(key, tag)),
  );
  return near ? found.sort((a, b) => gap(a) - gap(b)) : found;
}

/** The units that match, by row unless the query is by distance. A unit has its squad's owner and tags. */
export function findUnits(deps: Deps, query?: Query): UnitView[] {
  const { field } = deps;
  const squadAt = (row: number): string | null => recordAt(field, row).squad;
  return select(liveRows(field), query, {
    side: (row) => recordAt(field, row).side,
    owner: (row) => deps.squads.get(squadAt(row))?.context.owner ?? null,
    hasTag: (row, tag) => deps.squads.tagsAt(row).includes(tag) || squadHasTag(deps, squadAt(row), tag),
    hasRole: (row, role) => recordAt(field, row).role === role,
    position: (row) => positionAt(field, row),
  }).map((row) => deps.views.unit(row));
}

/** The squads that match, oldest first unless the query is by distance. A squad has its members' roles and tags. */
export function findSquads(deps: Deps, query?: Query): SquadView[] {
  const { field, squads } = deps;
  return select(squads.ids(), query, {
    side: (squad) => squads.of(squad).context.side,
    owner: (squad) => squads.of(squad).context.owner,
    hasTag: (squad, tag) => squads.hasTag(squad, tag),
    hasRole: (squad, role) => squads.of(squad).context.members.some((member) => member.role === role),
    position: (squad) => anchorOf(field, squad),
  }).map((squad) => deps.views.squad(squad));
}

const squadHasTag = (deps: Deps, squad: string | null, tag: string): boolean =>
  squad !== null && deps.squads.definitionOf(squad)?.tags?.includes(tag) === true;
