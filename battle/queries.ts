import * as z from "zod";
import { definitionOf } from "../actors/squad/definitions.ts";
import { squadView, tagsAt, unitView } from "../actors/views.ts";
import type { World } from "../actors/world.ts";
import { anchorOf, liveRows, positionAt, recordAt } from "../field/units/unit-table.ts";
import { readOrThrow } from "../model/problems.ts";
import { fields, name, point } from "../model/values.ts";
import { distance, type Vec } from "../model/vec.ts";
import type { Query, SquadView, UnitView } from "../model/views.ts";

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
export function findUnits(world: World, query?: Query): UnitView[] {
  const { field } = world;
  const squadAt = (row: number): string | null => recordAt(field, row).squad;
  return select(liveRows(field), query, {
    side: (row) => recordAt(field, row).side,
    owner: (row) => world.squads.get(squadAt(row) ?? "")?.context.owner ?? null,
    hasTag: (row, tag) => tagsAt(world, row).includes(tag) || squadHasTag(world, squadAt(row), tag),
    hasRole: (row, role) => recordAt(field, row).role === role,
    position: (row) => positionAt(field, row),
  }).map((row) => unitView(world, row));
}

/** The squads that match, oldest first unless the query is by distance. A squad has its members' roles and tags. */
export function findSquads(world: World, query?: Query): SquadView[] {
  const { field, squads } = world;
  return select(squads.ids(), query, {
    side: (squad) => squads.of(squad).context.side,
    owner: (squad) => squads.of(squad).context.owner,
    hasTag: (squad, tag) =>
      squadHasTag(world, squad, tag) ||
      anchorOf(field, squad).rows.some((row) => tagsAt(world, row).includes(tag)),
    hasRole: (squad, role) => squads.of(squad).context.members.some((member) => member.role === role),
    position: (squad) => anchorOf(field, squad),
  }).map((squad) => squadView(world, squads.of(squad)));
}

const squadHasTag = (world: World, squad: string | null, tag: string): boolean =>
  squad !== null && definitionOf(world, squad)?.tags?.includes(tag) === true;
