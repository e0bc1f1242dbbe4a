import { dequal } from "dequal";
import * as z from "zod";
import { BATTLE } from "../actors/battle.ts";
import { savedMap, type Saved } from "../actors/feature.ts";
import type { Spawn } from "../actors/news.ts";
import type { SavedActors } from "../actors/runtime/actor-registry.ts";
import type { World } from "../actors/world.ts";
import { checkSavedField } from "../field/saved-field-checks.ts";
import { restoreField, saveField, type SavedField } from "../field/saved-field.ts";
import { anchorOf, recordAt } from "../field/units/unit-table.ts";
import { readSnapshot, writeSnapshot } from "../formats/snapshot.ts";
import { digest } from "../formats/state/digest.ts";
import { writeHash } from "../formats/state/hash.ts";
import { readingContent } from "../formats/state/versions.ts";
import { InputError } from "../model/input-error.ts";
import { isHostOrder } from "../model/orders.ts";
import { assertRegistered } from "../model/registry.ts";
import { settingsSchema, type Settings } from "../model/settings.ts";
import type { Terrain } from "../model/terrain.ts";
import { quote } from "../model/text.ts";
import { unfinished } from "../rules/order-book.ts";
import type { RateLimit } from "../streams/rate-limit.ts";
import { applyTroopChanges, savedTroopSchema, saveTroops, type SavedTroop } from "./troop-changes.ts";

const ACTOR_KINDS = ["battle", "peers", "formations", "subFormations", "squads"] as const;

/** Everything that decides a battle's next tick. */
export type SavedState = {
  settings: Settings;
  terrain: string | null;
  ticks: number;
  serials: [string, number][];
  field: SavedField;
  actors: Record<(typeof ACTOR_KINDS)[number], SavedActors>;
  parts: Record<string, unknown>;
};

/**
 * What a snapshot holds. Peers' allowances are kept beside the state, since refused orders spend them. So are the troops,
 * which are the registry's, and which format 1 lacks.
 */
export type SavedBattle = { state: SavedState; allowances: [string, number][]; troops?: SavedTroop[] };

/** All that is saved besides the field and the actors, by name. */
const savedParts = ({ spawner: { queue }, movement, squads, features }: World): [string, Saved][] => [
  ["spawning", { save: () => queue.entries, restore: (spawns: Spawn[]) => queue.add(spawns) }],
  ["squadData", savedMap(squads.data)],
  ["pursuit", savedMap(movement.pursued)],
  ["lastMoves", savedMap(movement.lastMoves)],
  ...features.flatMap(({ saved = {} }) => Object.entries(saved)),
];

function saveState(world: World): SavedState {
  return {
    settings: world.settings,
    terrain: world.terrain?.id ?? null,
    ticks: world.clock.ticks,
    serials: [...world.ids.serials],
    field: saveField(world.field),
    actors: Object.fromEntries(ACTOR_KINDS.map((kind) => [kind, world[kind].save()])) as SavedState["actors"],
    parts: Object.fromEntries(savedParts(world).map(([name, part]) => [name, part.save()])),
  };
}

// A chart's context is never changed in place, and few change between one hash and the next.
const contextDigests = new WeakMap<object, number>();

function digestContext(context: object): number {
  let known = contextDigests.get(context);
  if (known === undefined) contextDigests.set(context, (known = digest(context)));
  return known;
}

export function hashOf(world: World): string {
  const { field: all, actors, ...rest } = saveState(world);
  const { units, records, ...field } = all;
  const digestActor = ([id, snapshot]: SavedActors[number]): unknown => {
    const { context } = snapshot as { context?: object };
    return [id, { ...snapshot, context: context && digestContext(context) }];
  };
  return writeHash({
    units: [units, records],
    field,
    actors: ACTOR_KINDS.map((kind) => actors[kind].map(digestActor)),
    rest,
  });
}

export const snapshotOf = (world: World, rateLimit: RateLimit): Uint8Array =>
  writeSnapshot({
    state: saveState(world),
    allowances: [...rateLimit.fullAt],
    troops: saveTroops(world),
  } satisfies SavedBattle);

const counters = z.array(z.tuple([z.string(), z.number()]));
const outline = z.object({
  state: z.object({
    settings: settingsSchema,
    terrain: z.string().nullable(),
    ticks: z.int().min(0),
    serials: counters,
  }),
  allowances: counters,
  troops: z.array(savedTroopSchema).optional(),
});

/** Opens a snapshot that is to be restored on `terrain`. */
export function openSnapshot(bytes: Uint8Array, terrain: Terrain | undefined): SavedBattle {
  const saved = readSnapshot(bytes) as SavedBattle;
  // Settings that an older version did not have take their defaults.
  saved.state.settings = readingContent("snapshot", () => outline.parse(saved)).state.settings;
  const describe = (id: string | null): string =>
    id === null ? "the open plain" : `the terrain ${quote(id)}`;
  const given = terrain?.id ?? null;
  if (saved.state.terrain === given) return saved;
  throw new InputError(
    `The snapshot was taken on ${describe(saved.state.terrain)}, not on ${describe(given)}; pass the same terrain in the options`,
  );
}

/** Fills a world that has its features but no actors yet. */
export function restoreWorld(
  world: World,
  rateLimit: RateLimit,
  { state, allowances, troops = [] }: SavedBattle,
): void {
  world.clock.ticks = state.ticks;
  for (const [kind, serial] of state.serials) world.ids.serials.set(kind, serial);
  for (const [peer, fullAt] of allowances) rateLimit.fullAt.set(peer, fullAt);
  readingContent("snapshot", () => {
    checkSavedField(state.field);
    restoreField(world.field, state.field);
    for (const kind of ACTOR_KINDS) world[kind].restore(state.actors[kind]);
    checkNames(world, state.parts.spawning as Spawn[]);
    for (const [name, part] of savedParts(world)) part.restore(state.parts[name] as never);
    checkActors(world);
    applyTroopChanges(world, troops);
  });
}

/** Throws unless every actor has a view, and the squads are those on the field. */
function checkActors(world: World): void {
  const { battle, peers, formations, squads, field } = world;
  battle.of(BATTLE);
  for (const peer of peers.ids()) world.views.peer(peer);
  for (const formation of formations.ids()) world.views.formation(formation);
  for (const squad of field.anchors.keys()) {
    const { members, formation } = world.views.squad(squad);
    const onField = anchorOf(field, squad).rows.map((row) => recordAt(field, row).id);
    if (squads.of(squad).context.id !== squad || !formations.get(formation) || !dequal(members, onField))
      throw new RangeError(`squad ${quote(squad)} does not match its units`);
  }
  if (squads.ids().length !== field.anchors.size) throw new RangeError("a squad is not on the field");
}

function checkNames(
  { squads, subFormations, peers, field, registry }: World,
  spawns: readonly Spawn[],
): void {
  const actors = [...squads.ids().map((id) => squads.of(id)), ...peers.ids().map((id) => peers.of(id))];
  for (const holder of [
    ...field.records,
    ...spawns.map(({ record }) => record),
    ...actors.map(({ context }) => context),
  ])
    assertRegistered("troop", holder?.troop ?? null, registry.troops);
  for (const peer of peers.ids())
    assertRegistered("definition", peers.of(peer).context.definition, registry.definitions);
  for (const squad of squads.ids()) {
    const { definition, orders } = squads.of(squad).context;
    const shapes = unfinished(orders).flatMap(({ order }) => (order.type === "shape" ? [order.shape] : []));
    for (const { order } of unfinished(orders))
      if (isHostOrder(order)) assertRegistered("order", order.type, registry.orders);
    assertRegistered("definition", definition, registry.definitions);
    for (const shape of [subFormations.of(squad).context.shape, ...shapes])
      assertRegistered("shape", shape, registry.shapes);
  }
}
