import { PointEncoder, withCapacity } from "./dead-reckoning.ts";
import type { FeedHooks } from "./feed-hooks.ts";
import type { JsonText, SidePart, SquadOrders } from "./frame.ts";
import { replaceEntries } from "./map-changes.ts";
import type { Sample } from "./sampler.ts";

/** Metres by which a client's copy of an intent may be wrong. */
const TOLERANCE = 0.15;
/** Metres. A path that bends by less is sent as a straight line. */
const SLIGHT_BEND = 0.25;

/** The corners of the path ahead. Its first point moves with the squad, and is left out. */
function cornersOf(path: SquadOrders["path"]): SquadOrders["path"] {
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

/** Encodes what only one side's players may see: its orders, its intents and the host's data for it. */
export class SideEncoder {
  private readonly intents = new PointEncoder(TOLERANCE);
  private readonly orders = new Map<string, JsonText>();
  private data: JsonText = "null";
  private last: Sample | undefined;
  private isOwnSide = new Uint8Array(0);

  constructor(
    private readonly side: string | null,
    private readonly hooks: FeedHooks,
  ) {}

  /** Takes a sample, and returns the changes since the last one. */
  update(sample: Sample): SidePart {
    const { units, numbers, squads, isDataDue } = sample;
    const { last, data, side } = this;
    this.last = sample;
    if (units !== last?.units) {
      const isOwnSide = (this.isOwnSide = withCapacity(this.isOwnSide, units.length));
      for (let row = 0; row < units.length; row++) isOwnSide[row] = Number(units[row]?.side === side);
    }
    if (isDataDue || !last) this.data = this.hooks.data("sideData", side) ?? "null";
    return [
      this.intents.update(numbers.rows, numbers.intentX, numbers.intentY, this.isOwnSide),
      squads === last?.squads ? [] : replaceEntries(this.orders, this.ordersOf(squads)),
      this.data === data ? null : this.data,
    ];
  }

  keyframe(): SidePart {
    return [this.intents.keyframe(), [...this.orders], this.data];
  }

  private ordersOf(squads: Sample["squads"]): [string, JsonText][] {
    return squads
      .filter(({ seen }) => seen.side === this.side)
      .map(({ seen, orders }) => [seen.id, JSON.stringify({ ...orders, path: cornersOf(orders.path) })]);
  }
}
