import { dequal } from "dequal";
import { assertDefined } from "../../model/assert.ts";
import type { PeerView, SquadView } from "../../model/views.ts";
import { PointEncoder } from "./dead-reckoning.ts";
import {
  FACING_STEPS,
  type UnitInfo,
  type PublicPart,
  type SeenPeer,
  type SeenSquad,
  type Status,
} from "./frame.ts";
import { applyChanges, replaceEntries, type MapChanges } from "./map-changes.ts";
import type { FeedArrays, FeedRoster, FeedSource } from "./source.ts";
import { syncResult } from "../../model/host-code.ts";

/** Metres by which a client's copy of a position may be wrong. */
const TOLERANCE = 0.04;

/** A battle at one frame. `squads` is there only when they have been read afresh. */
export type FrameSample = {
  roster: FeedRoster;
  numbers: FeedArrays;
  peers: PeerView[];
  squads: SquadView[] | undefined;
};

/** What the host knows and the battle does not. */
export type FrameExtras = {
  /** A peer's name. Default: their id. */
  nameOf?(peer: string): string | undefined;
  /** Seconds until the host starts this battle or the next. */
  startsIn?: number | null;
};

const hundredths = (share: number): number => Math.round(100 * share) / 100;
const wholeSeconds = (seconds: number | null): number | null => seconds && Math.ceil(seconds);

/** Rounded, so that it seldom changes. */
function statusOf(battle: FeedSource, startsIn: number | null): Status {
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
  };
}

/** Encodes what every client may see, as changes from what they were last sent. */
export class PublicEncoder {
  readonly peers = new Map<string, SeenPeer>();
  private readonly squads = new Map<string, SeenSquad>();
  private readonly unitInfo = new Map<number, UnitInfo>();
  private readonly positions = new PointEncoder(TOLERANCE);
  private readonly bearings: number[] = [];

  private readonly radii: number[] = [];
  private roster: FeedRoster | undefined;
  private status: Status | null = null;
  private tick = 0;
  private rows = 0;

  constructor(private readonly battle: FeedSource) {}

  /** Takes a sample, and returns the changes since the last one. */
  update(sample: FrameSample, { nameOf, startsIn = null }: FrameExtras): PublicPart {
    const { rows, x, y } = sample.numbers;
    const peers = sample.peers.map((peer): [string, SeenPeer] => [
      peer.id,
      { ...peer, name: syncResult(nameOf?.(peer.id)) ?? peer.id },
    ]);
    const squads = sample.squads?.map(({ id, side, owner, troop, shape, members }): [string, SeenSquad] => [
      id,
      { id, side, owner, troop, shape, members },
    ]);
    const before = this.status;
    this.status = statusOf(this.battle, startsIn);
    this.tick = this.battle.ticks;
    this.rows = rows;
    return [
      this.tick,
      rows,
      this.positions.update(rows, x, y),
      this.changedFacings(sample.numbers),
      this.changedUnits(sample),
      squads ? replaceEntries(this.squads, squads) : [],
      replaceEntries(this.peers, peers),
      dequal(before, this.status) ? null : this.status,
    ];
  }

  keyframe(): PublicPart {
    const bearings = this.bearings.flatMap((bearing, row) => [Math.min(row, 1), bearing]);
    const { tick, rows, positions, unitInfo, squads, peers, status } = this;
    return [tick, rows, positions.keyframe(), bearings, [...unitInfo], [...squads], [...peers], status];
  }

  private changedFacings({ rows, facingX, facingY }: FeedArrays): number[] {
    const turns: number[] = [];
    for (let row = 0, last = 0; row < rows; row++) {
      const bearing =
        Math.round((Math.atan2(facingY[row], facingX[row]) * FACING_STEPS) / (2 * Math.PI)) &
        (FACING_STEPS - 1);
      if (bearing === this.bearings[row]) continue;
      turns.push(row - last, (this.bearings[row] = bearing));
      last = row;
    }
    return turns;
  }

  /** A rider who mounts or dismounts shows by a change of radius. */
  private changedUnits({ roster, numbers }: FrameSample): MapChanges<number, UnitInfo> {
    const changes: MapChanges<number, UnitInfo> = [];
    const known = this.roster?.ids ?? [];
    for (let row = 0; row < Math.max(numbers.rows, known.length); row++) {
      const id = roster.ids[row] ?? null;
      if (id === (known[row] ?? null) && (id === null || numbers.radius[row] === this.radii[row])) continue;
      this.radii[row] = numbers.radius[row];
      changes.push([row, id === null ? null : this.infoOf(id)]);
    }
    this.roster = roster;
    applyChanges(this.unitInfo, changes);
    return changes;
  }

  private infoOf(id: string): UnitInfo {
    const { side, troop, radius, mount } = assertDefined(this.battle.unit(id), "a unit in the roster");
    return { id, side, troop, radius, mounted: mount?.ridden ?? false };
  }
}
