import { dequal } from "dequal";
import type { AnyMachineSnapshot } from "xstate";
import {
  PLACE_COLUMNS,
  type ActorSummary,
  type Organisation,
  type Picture,
} from "../../formats/inspector-protocol.ts";
import type { Battle, MatchView, Roster, SquadView, WatchedActor } from "../../index.ts";
import { isHostOrder } from "../../model/orders.ts";
import { printable } from "../../model/text.ts";

/** A battle at one tick: its picture, and a snapshot for each of the picture's actors. */
export type BattleSample = { picture: Picture; snapshots: AnyMachineSnapshot[] };

/** What is read from views, which cost many ticks, and so is read again only when it may have changed. */
type ViewCache = Pick<Picture, "roster" | "organisation" | "paths" | "obstacles" | "flags" | "headline"> & {
  validUntil: number;
  version: number;
  names: Omit<ActorSummary, "value">[];
  actors: WatchedActor[];
};

/** The earlier of two equal values, so that it is neither kept nor sent twice. */
export const reuseIfEqual = <Value>(before: Value | undefined, after: Value): Value =>
  before !== undefined && dequal(before, after) ? before : after;

const awaitsPath = ({ order, path }: SquadView): boolean => order?.type === "move" && path.length === 0;

/** Samples a battle through its public API. Samples share all that has not changed. */
export class Sampler {
  private cache: ViewCache | undefined;
  private latest: BattleSample | undefined;
  private accepted = -1;

  /** Paths and the match's clock change without any actor's transition, and may be `maxAge` ticks old. */
  constructor(
    private readonly battle: Battle,
    private readonly maxAge: number,
  ) {}

  sample(): BattleSample {
    const { battle, latest } = this;
    const { ticks: tick, accepted } = battle;
    if (latest?.picture.tick === tick && accepted === this.accepted) return latest;
    const isUnchanged =
      accepted === this.accepted &&
      this.cache?.version === battle.bulk.version &&
      tick < this.cache.validUntil &&
      this.cache.actors.every((actor, at) => actor.getSnapshot() === latest?.snapshots[at]);
    this.accepted = accepted;
    const places = this.readPlaces();
    if (isUnchanged && latest)
      return (this.latest = { ...latest, picture: { ...latest.picture, tick, places } });
    const { names, actors, roster, organisation, paths, obstacles, flags, headline } = (this.cache =
      this.readViews());
    const snapshots: AnyMachineSnapshot[] = actors.map((actor) => actor.getSnapshot());
    const lines = reuseIfEqual(
      latest?.picture.actors,
      names.map((name, at) => ({ ...name, value: snapshots[at].value })),
    );
    const picture = { tick, places, roster, organisation, actors: lines, paths, obstacles, flags, headline };
    return (this.latest = { picture, snapshots });
  }

  private readPlaces(): Uint8Array {
    const units = this.battle.bulk.peek();
    const floats = new Float32Array(units.rows * PLACE_COLUMNS.length);
    PLACE_COLUMNS.forEach((column, at) => floats.set(units[column], at * units.rows));
    return new Uint8Array(floats.buffer);
  }

  private readViews(): ViewCache {
    const { battle, cache: before } = this;
    const roster = battle.bulk.roster();
    const squads = battle.squads();
    const organisation = reuseIfEqual(before?.organisation, organise(battle, squads, roster));
    const mode = battle.mode();
    const names: ViewCache["names"] = [
      { kind: "battle", id: "battle" },
      ...(mode ? [{ kind: "mode" as const, id: mode.name, name: mode.name }] : []),
      ...[...new Set(squads.map((squad) => squad.formation))].map((id) => ({
        kind: "formation" as const,
        id,
      })),
      ...squads.flatMap(({ id, behaviours = [], order }) => [
        { kind: "squad" as const, id },
        { kind: "subFormation" as const, id },
        ...behaviours.map((name) => ({ kind: "behaviour" as const, id, name })),
        ...(order && isHostOrder(order) ? [{ kind: "order" as const, id, name: order.type }] : []),
      ]),
      ...organisation.peers.map(({ id }) => ({ kind: "peer" as const, id })),
    ];
    const actors = names.map(({ kind, id, name }) => battle.actor(kind, id, name));
    const match = battle.match();
    const { radius } = battle.settings.captain.capture;
    return {
      // A path is found some ticks after its order is given.
      validUntil: battle.ticks + (squads.some(awaitsPath) ? 0 : this.maxAge),
      version: roster.version,
      names: names.filter((_, at) => actors[at]),
      actors: actors.filter((actor) => actor !== undefined),
      roster: before?.version === roster.version ? before.roster : { ids: roster.ids, sides: roster.sides },
      organisation,
      paths: squads
        .filter(({ path }) => path.length > 0)
        .map(({ id, path }) => ({ squad: id, points: path })),
      obstacles: battle.obstacles(),
      flags: match?.flags.map(({ at, owner }) => ({ at, owner, radius })) ?? [],
      headline: headlineOf(battle, roster, match),
    };
  }
}

function organise(battle: Battle, views: SquadView[], roster: Roster): Organisation {
  const squads = new Map(
    views.map(({ id, side, formation, owner }) => [id, { id, side, formation, owner, rows: [] as number[] }]),
  );
  roster.squads.forEach((squad, row) => squad !== null && squads.get(squad)?.rows.push(row));
  const peers = battle
    .peers()
    .map(({ id, side, unit }) => ({ id, side, row: unit === null ? null : roster.ids.indexOf(unit) }));
  return { squads: [...squads.values()], peers };
}

function headlineOf(battle: Battle, { ids }: Roster, match: MatchView | undefined): string {
  const units = ids.reduce((count, id) => (id === null ? count : count + 1), 0);
  const round = match?.rounds
    ? [`round ${match.round}, ${match.score.attacker}–${match.score.defender}`]
    : [];
  const winner = battle.mode()?.winner;
  return [
    battle.state,
    ...(winner ? [`won by ${printable(winner)}`] : []),
    `${units.toLocaleString("en-GB")} ${units === 1 ? "unit" : "units"}`,
    ...round,
  ].join(" · ");
}

/** About how many bytes a sample holds that the one before it does not. It overestimates. */
export function estimateBytes(
  { picture, snapshots }: BattleSample,
  before: BattleSample | undefined,
): number {
  const own = picture.places.length + 600;
  if (snapshots === before?.snapshots) return own;
  const known = new Set(before?.snapshots);
  const changed = snapshots.reduce(
    (sum, it) => sum + (known.has(it) ? 0 : 8 + (it.context?.members?.length ?? 0)),
    0,
  );
  const points = picture.paths.reduce((sum, { points }) => sum + points.length, 0);
  return own + 32 * picture.roster.ids.length + 200 * snapshots.length + 80 * (changed + points);
}
