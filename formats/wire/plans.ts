import type { SquadView } from "../../model/views.ts";
import type { Secret, SquadOrders } from "./frame.ts";
import type { Sample } from "./scene.ts";
import type { Roll } from "./source.ts";
import { replaceEntries } from "./table.ts";
import { SentTrack } from "./track.ts";

/** Metres by which a client's copy of an intent may be wrong. */
const TOLERANCE = 0.15;
/** Metres. A way that bends by less is sent as a straight line. */
const SLIGHT_BEND = 0.25;

/** The corners of the way ahead. Its first point moves with the squad, and is left out. */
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

/** All that one side's players have been told, and nobody else: its orders and intents. */
export class Plans {
  private readonly intents = new SentTrack(TOLERANCE);
  private readonly orders = new Map<string, SquadOrders>();
  private roll: Roll | undefined;
  private isOurs = new Uint8Array(0);

  constructor(private readonly side: string) {}

  /** Catches up with a sample, and returns the changes. */
  follow({ roll, numbers, squads }: Sample): Secret {
    if (roll !== this.roll) this.isOurs = Uint8Array.from(roll.sides, (side) => Number(side === this.side));
    this.roll = roll;
    const orders = squads
      ?.filter(({ side }) => side === this.side)
      .map((squad): [string, SquadOrders] => {
        const { order, queue, mayFire, delegated } = squad;
        return [squad.id, { order, queue, mayFire, delegated, path: cornersOf(squad) }];
      });
    return [
      this.intents.follow(numbers.rows, numbers.intentX, numbers.intentY, this.isOurs),
      orders ? replaceEntries(this.orders, orders) : [],
    ];
  }

  whole(): Secret {
    return [this.intents.whole(), [...this.orders]];
  }
}
