import { dequal } from "dequal";
import { assertDefined } from "../../model/assert.ts";
import type { MatchView } from "../../model/captain.ts";
import { syncResult } from "../../model/host-code.ts";
import type { ModeView } from "../../model/mode.ts";
import type { SidePair } from "../../model/relation.ts";
import type { PeerView, SquadView, UnitView } from "../../model/views.ts";
import type { FeedHooks } from "./feed-hooks.ts";
import { hasFog } from "./feed-options.ts";
import type { Packed, SeenPeer, SeenSquad, SquadOrders, Status, UnitInfo } from "./frame.ts";
import type { FeedArrays, FeedSource } from "./source.ts";

/** Views cost more than all the rest, so they are read this seldom unless something calls for them. */
const FRAMES_PER_READ = 4;

export type SquadSample = { seen: Packed<SeenSquad>; orders: SquadOrders };

/** A battle, or what one side sees of it, at one frame. A list that has not been read again is the same object. */
export type Sample = {
  tick: number;
  /** Whether the host's data is to be asked for again. */
  isDataDue: boolean;
  numbers: FeedArrays;
  /** By row. An entry that has not changed is the same object. */
  units: readonly (Packed<UnitInfo> | null)[];
  squads: readonly SquadSample[];
  peers: readonly SeenPeer[];
  relations: readonly SidePair[];
  status: Status;
};

/** What the host knows and the battle does not. */
export type FrameExtras = {
  /** A peer's name. Default: their id. */
  nameOf?(peer: string): string | undefined;
  /** Seconds until the host starts this battle or the next. */
  startsIn?: number | null;
  /** The sides that have won, where the host and not the mode decides that. */
  winners?: readonly string[] | null;
};

const hundredths = (share: number): number => Math.round(100 * share) / 100;
const wholeSeconds = (seconds: number | null): number | null => seconds && Math.ceil(seconds);

/** Undefined until the battle's own rules, or a host's mode, have ended it. */
function winnersOf(match: MatchView | undefined, mode: ModeView | undefined): string[] | undefined {
  const ended = match?.over ? match : mode?.status === "ended" ? mode : undefined;
  if (!ended) return undefined;
  const { winners } = Object(mode?.result) as { winners?: unknown };
  return (Array.isArray(winners) ? winners : [ended.winner]).filter((side) => typeof side === "string");
}

/** Reads a battle once for each frame, however many sides watch it. */
export class Sampler {
  private readonly changedRows: () => number[];
  private units: Sample["units"] = [];
  private squads: Sample["squads"] = [];
  private rosterVersion = -1;
  private count = 0;

  constructor(
    private readonly battle: FeedSource,
    private readonly hooks: FeedHooks,
  ) {
    this.changedRows = battle.bulk.trackChanges();
  }

  /** `needsSquads` has them read afresh, whether or not that is due. */
  take({ nameOf, ...extras }: FrameExtras, peers: PeerView[], needsSquads: boolean): Sample {
    const { battle } = this;
    const { options } = this.hooks;
    const isDataDue = this.count++ % FRAMES_PER_READ === 0;
    const { ids, version } = battle.bulk.roster();
    const changed = this.changedRows();
    const rows = isDataDue && options.unitData ? [...new Set([...changed, ...ids.keys()])] : changed;
    const viewAt = (id: string | null): UnitView | null =>
      id === null ? null : assertDefined(battle.unit(id), "a unit in the roster");
    const units = rows.map((row) => viewAt(ids[row] ?? null));
    // Under fog they are always read, or the moment of an update would give away a death that is out of sight.
    const readsSquads = isDataDue || needsSquads || version !== this.rosterVersion || hasFog(options);
    const squads = readsSquads ? battle.squads() : undefined;
    const read = {
      tick: battle.ticks,
      numbers: { ...battle.bulk.peek(), health: battle.bulk.health() },
      relations: battle.relations(),
      status: this.status(extras),
    };
    this.rosterVersion = version;

    // The host's functions come last, so that the sample is of one moment even if they change the battle.
    this.updateUnits(rows, units);
    if (squads) this.squads = squads.map((squad) => this.squadSample(squad));
    return {
      ...read,
      isDataDue,
      units: this.units,
      squads: this.squads,
      peers: peers.map((peer) => ({ ...peer, name: syncResult(nameOf?.(peer.id)) ?? peer.id })),
    };
  }

  private updateUnits(rows: number[], views: (UnitView | null)[]): void {
    let copy: (Packed<UnitInfo> | null)[] | undefined;
    rows.forEach((row, index) => {
      const info = views[index] && this.unitInfo(views[index]);
      if (!dequal(info, this.units[row] ?? null)) (copy ??= [...this.units])[row] = info;
    });
    this.units = copy ?? this.units;
  }

  private unitInfo(unit: UnitView): Packed<UnitInfo> {
    const { id, side, troop, radius, role, tags, mount } = unit;
    const mounted = mount?.ridden ?? false;
    return {
      id,
      side,
      troop,
      radius,
      mounted,
      role,
      tags: [...tags],
      intentTags: unit.intent?.tags && [...unit.intent.tags],
      data: this.hooks.data("unitData", unit),
    };
  }

  private squadSample(squad: SquadView): SquadSample {
    const {
      id,
      side,
      owner,
      troop,
      shape,
      tags,
      members,
      order,
      queue,
      mayFire,
      delegated,
      controlledBy,

      path,
    } = squad;
    // The host gets a view of its own, which it may change.
    const view = this.hooks.options.squadData && this.battle.squad(id);
    const data = view && this.hooks.data("squadData", view);
    return {
      seen: { id, side, owner, troop, shape, tags, members, data },
      orders: { order, queue, mayFire, delegated, controlledBy, path },
    };
  }

  /** Rounded, so that it seldom changes. */
  private status({ startsIn = null, winners = null }: FrameExtras): Status {
    const { battle } = this;
    const match = battle.match();
    return {
      state: battle.state,
      mode: battle.settings.mode,
      tickRate: battle.settings.tickRate,
      match: match
        ? {
            ...match,
            secondsLeft: wholeSeconds(match.secondsLeft),
            morale: hundredths(match.morale),
            flags: match.flags.map((flag) => ({ ...flag, progress: hundredths(flag.progress) })),
          }
        : null,
      flagRadius: battle.settings.captain.capture.radius,
      obstacles: battle.obstacles(),
      startsIn: wholeSeconds(startsIn),
      winners: winnersOf(match, battle.mode()) ?? (winners && [...winners]),
      fog: null,
    };
  }
}
