import { dequal } from "dequal";
import { assertDefined } from "../../model/assert.ts";
import type { PeerView, SquadView } from "../../model/views.ts";
import { BEARINGS, type Body, type Common, type SeenPeer, type SeenSquad, type Status } from "./frame.ts";
import type { Numbers, Roll, Source } from "./source.ts";
import { applyChanges, replaceEntries, type Changes } from "./table.ts";
import { SentTrack } from "./track.ts";

/** Metres by which a client's copy of a position may be wrong. */
const TOLERANCE = 0.04;

/** A battle at one frame. `squads` is there only when they have been read afresh. */
export type Sample = {
  roll: Roll;
  numbers: Numbers;
  peers: PeerView[];
  squads: SquadView[] | undefined;
};

/** What the host knows and the battle does not. */
export type Notes = {
  /** A peer's name. Default: their id. */
  nameOf?(peer: string): string | undefined;
  /** Seconds until the host starts this battle or the next. */
  startsIn?: number | null;
};

const hundredths = (share: number): number => Math.round(100 * share) / 100;
const wholeSeconds = (seconds: number | null): number | null => seconds && Math.ceil(seconds);

/** Rounded, so that it seldom changes. */
function statusOf(battle: Source, startsIn: number | null): Status {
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

/** All that every client has been told. */
export class Scene {
  readonly peers = new Map<string, SeenPeer>();
  private readonly squads = new Map<string, SeenSquad>();
  private readonly bodies = new Map<number, Body>();
  private readonly positions = new SentTrack(TOLERANCE);
  private readonly bearings: number[] = [];

  private readonly radii: number[] = [];
  private roll: Roll | undefined;
  private status: Status | null = null;
  private tick = 0;
  private rows = 0;

  constructor(private readonly battle: Source) {}

  /** Catches up with a sample, and returns the changes. */
  follow(sample: Sample, { nameOf, startsIn = null }: Notes): Common {
    const { rows, x, y } = sample.numbers;
    const peers = sample.peers.map((peer): [string, SeenPeer] => [
      peer.id,
      { ...peer, name: nameOf?.(peer.id) ?? peer.id },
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
      this.positions.follow(rows, x, y),
      this.turn(sample.numbers),
      this.callRoll(sample),
      squads ? replaceEntries(this.squads, squads) : [],
      replaceEntries(this.peers, peers),
      dequal(before, this.status) ? null : this.status,
    ];
  }

  whole(): Common {
    const bearings = this.bearings.flatMap((bearing, row) => [Math.min(row, 1), bearing]);
    const { tick, rows, positions, bodies, squads, peers, status } = this;
    return [tick, rows, positions.whole(), bearings, [...bodies], [...squads], [...peers], status];
  }

  private turn({ rows, facingX, facingY }: Numbers): number[] {
    const turns: number[] = [];
    for (let row = 0, last = 0; row < rows; row++) {
      const bearing =
        Math.round((Math.atan2(facingY[row], facingX[row]) * BEARINGS) / (2 * Math.PI)) & (BEARINGS - 1);
      if (bearing === this.bearings[row]) continue;
      turns.push(row - last, (this.bearings[row] = bearing));
      last = row;
    }
    return turns;
  }

  /** A rider who mounts or dismounts shows by a change of radius. */
  private callRoll({ roll, numbers }: Sample): Changes<number, Body> {
    const changes: Changes<number, Body> = [];
    const known = this.roll?.ids ?? [];
    for (let row = 0; row < Math.max(numbers.rows, known.length); row++) {
      const id = roll.ids[row] ?? null;
      if (id === (known[row] ?? null) && (id === null || numbers.radius[row] === this.radii[row])) continue;
      this.radii[row] = numbers.radius[row];
      changes.push([row, id === null ? null : this.bodyOf(id)]);
    }
    this.roll = roll;
    applyChanges(this.bodies, changes);
    return changes;
  }

  private bodyOf(id: string): Body {
    const { side, troop, radius, mount } = assertDefined(this.battle.unit(id), "a unit on the roll");
    return { id, side, troop, radius, mounted: mount?.ridden ?? false };
  }
}
