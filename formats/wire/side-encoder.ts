import type { SquadView } from "../../model/views.ts";
import { PointEncoder } from "./dead-reckoning.ts";
import type { SidePart, SquadOrders } from "./frame.ts";
import { replaceEntries } from "./map-changes.ts";
import type { FrameSample } from "./public-encoder.ts";
import type { FeedRoster } from "./source.ts";

/** Metres by which a client's copy of an intent may be wrong. */
const TOLERANCE = 0.15;
/** Metres. A path that bends by less is sent as a straight line. */
const SLIGHT_BEND = 0.25;

/** The corners of the path ahead. Its first point moves with the squad, and is left out. */
function cornersOf({ path }: SquadView): SquadOrders["path"] {
  let last = path[0];
  return path
    .filter((point, index) => {
      if (index === 0) return false;
      const next = path[index + 1];
      const area = next && (point.x - last.x) * (next.y - last.y) - (point.y - last.y) * (next.x - last.x);
      if (next && Math.abs(area) < SLIGHT_BEND * Math.hypot(next.x - last.x, next.y - last.y)) return false;
      last = point;
      return true;
    })
    .map(({ x, y }) => ({ x: Math.round(2 * x) / 2, y: Math.round(2 * y) / 2 }));
}

/** Encodes what only one side's players may see: its orders and intents. */
export class SideEncoder {
  private readonly intents = new PointEncoder(TOLERANCE);
  private readonly orders = new Map<string, SquadOrders>();
  private roster: FeedRoster | undefined;
  private isOwnSide = new Uint8Array(0);

  constructor(private readonly side: string) {}

  /** Takes a sample, and returns the changes since the last one. */
  update({ roster, numbers, squads }: FrameSample): SidePart {
    if (roster !== this.roster)
      this.isOwnSide = Uint8Array.from(roster.sides, (side) => Number(side === this.side));
    this.roster = roster;
    const orders = squads
      ?.filter(({ side }) => side === this.side)
      .map((squad): [string, SquadOrders] => {
        const { order, queue, mayFire, delegated } = squad;
        return [squad.id, { order, queue, mayFire, delegated, path: cornersOf(squad) }];
      });
    return [
      this.intents.update(numbers.rows, numbers.intentX, numbers.intentY, this.isOwnSide),
      orders ? replaceEntries(this.orders, orders) : [],
    ];
  }

  keyframe(): SidePart {
    return [this.intents.keyframe(), [...this.orders]];
  }
}
