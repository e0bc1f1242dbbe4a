import type { BySide, MatchView } from "../../model/captain.ts";
import { withCapacity } from "./dead-reckoning.ts";
import type { FeedHooks } from "./feed-hooks.ts";
import { ordersUnderFog, type Knowledge } from "./fog-orders.ts";
import type { SeenPeer } from "./frame.ts";
import type { Sample, SquadSample } from "./sampler.ts";
import { SeenRows } from "./seen-rows.ts";
import { rangeTestOf } from "./sight.ts";
import type { FeedRoster, FeedSource } from "./source.ts";

/** Metres past `sight` at which a unit that is seen is lost again, so that one at the edge does not flicker. */
const SIGHT_MARGIN = 1;

/** Whether a side is the viewer's own or an ally. A viewer with no side has no friends. */
export const friendTestOf =
  (battle: Pick<FeedSource, "relation">, viewer: string | null) =>
  (side: string): boolean =>
    viewer !== null && battle.relation(viewer, side) === "ally";

/** Counts of living units, with 0 for a side that is not a friend. */
export const friendlySurvivors = (survivors: BySide, isFriend: (side: string) => boolean): BySide => ({
  attacker: isFriend("attacker") ? survivors.attacker : 0,
  defender: isFriend("defender") ? survivors.defender : 0,
});

/** Rows come in runs of one squad, so the last answer is tried first. */
function memoised(ask: (key: string) => boolean): (key: string) => boolean {
  const answers = new Map<string, boolean>();
  let lastKey: string | undefined;
  let answer = false;
  return (key) => {
    if (key !== lastKey) answers.set(key, (answer = answers.get(key) ?? ask(key)));
    lastKey = key;
    return answer;
  };
}

/** Cuts each sample down to what one side may know. Nothing else reaches that side's encoders. */
export class Fog implements Knowledge {
  private readonly rows = new SeenRows();
  private squads = new Set<string>();
  private seen = new Uint8Array(0);

  constructor(
    private readonly battle: FeedSource,
    private readonly hooks: FeedHooks,
    private readonly side: string | null,
  ) {}

  seesUnit(id: string): boolean {
    return this.rows.rowOf.has(id);
  }

  seesSquad(id: string): boolean {
    return this.squads.has(id);
  }

  filter(sample: Sample, roster: FeedRoster): Sample {
    const { battle, side } = this;
    const isFriend = memoised(friendTestOf(battle, side));
    const numbers = this.rows.update(sample, this.look(sample, roster, isFriend));
    const { units } = this.rows;
    const inSight = sample.squads.flatMap((squad) => this.seenPart(squad, isFriend));
    this.squads = new Set(inSight.map(({ seen }) => seen.id));
    const squads = inSight.map((squad) =>
      squad.seen.side === side ? { ...squad, orders: ordersUnderFog(battle, squad, this) } : squad,
    );
    const peers = sample.peers.flatMap((peer) => (isFriend(peer.side) ? peer : this.stranger(peer)));
    const sides = new Set([side, ...peers.map((peer) => peer.side), ...squads.map(({ seen }) => seen.side)]);
    if (sample.relations.length > 0) for (const unit of units) if (unit) sides.add(unit.side);
    const { status } = sample;
    return {
      tick: sample.tick,
      isDataDue: sample.isDataDue,
      numbers,
      units,
      squads,
      peers,
      relations: sample.relations.filter(
        ({ a, b }) => a === side || b === side || (sides.has(a) && sides.has(b)),
      ),
      status: {
        ...status,
        match: status.match && matchUnderFog(status.match, isFriend),
        fog: { sight: this.hooks.options.sight ?? null },
      },
    };
  }

  /** Marks the battle's rows that the side sees. */
  private look(
    { units, numbers }: Sample,
    roster: FeedRoster,
    isFriend: (side: string) => boolean,
  ): Uint8Array {
    const { battle, hooks, side } = this;
    const { sight, canSee } = hooks.options;
    const seen = (this.seen = withCapacity(this.seen, numbers.rows)).fill(0);
    if (side === null) return seen;
    const friends: number[] = [];
    const others: number[] = [];
    units.forEach((unit, row) => unit && (isFriend(unit.side) ? friends : others).push(row));
    for (const row of friends) seen[row] = 1;
    if (others.length === 0) return seen;

    const isWithin = rangeTestOf(numbers, sight === undefined ? [] : friends);
    const isAllowed = memoised((squad) => {
      const view = battle.squad(squad);
      return view !== undefined && hooks.canSee(side, view);
    });
    const isInRange = (row: number, metres: number): boolean =>
      isWithin(row, metres + SIGHT_MARGIN) && (isWithin(row, metres) || this.seesUnit(roster.ids[row] ?? ""));
    for (const row of others) {
      if (sight !== undefined && !isInRange(row, sight)) continue;
      const squad = roster.squads[row];
      // `canSee` cannot be asked about a unit with no squad, so only `sight` shows one.
      if (squad === null ? sight !== undefined : !canSee || isAllowed(squad)) seen[row] = 1;
    }
    return seen;
  }

  private seenPart(squad: SquadSample, isFriend: (side: string) => boolean): SquadSample | [] {
    const { seen } = squad;
    if (isFriend(seen.side)) return squad;
    const members = seen.members.filter((unit) => this.seesUnit(unit));
    return members.length === 0 ? [] : { ...squad, seen: { ...seen, members } };
  }

  /** A peer of another side. Their state would tell that they have fallen, and an AI captain that there is a squad. */
  private stranger({ id, side, name, ai, state, ...peer }: SeenPeer): SeenPeer | [] {
    const unit = peer.unit !== null && this.seesUnit(peer.unit) ? peer.unit : null;
    const squads = peer.squads.filter((squad) => this.seesSquad(squad));
    if (ai && unit === null && squads.length === 0) return [];
    const isAway = state === "spectating" || state === "disconnected";
    return { id, side, unit, squads, state: isAway ? state : "admitted", ai, name };
  }
}

/** Who holds a flag is known to all, but not who is standing on one. */
function matchUnderFog(match: MatchView, isFriend: (side: string) => boolean): MatchView {
  return {
    ...match,
    survivors: friendlySurvivors(match.survivors, isFriend),
    results: match.results.map((result) => ({
      ...result,
      survivors: friendlySurvivors(result.survivors, isFriend),
    })),
    flags: match.flags.map((flag) =>
      flag.taker === null || isFriend(flag.taker) ? flag : { ...flag, taker: null, progress: 0 },
    ),
  };
}
