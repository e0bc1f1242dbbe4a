import { dequal } from "dequal";
import type { Relation } from "../../model/relation.ts";
import { PointEncoder } from "./dead-reckoning.ts";
import {
  FACING_STEPS,
  FACINGS,
  HEALTH_STEPS,
  pairKey,
  type Packed,
  type PublicPart,
  type SeenPeer,
  type SeenSquad,
  type UnitInfo,
} from "./frame.ts";
import { replaceEntries, type MapChanges } from "./map-changes.ts";
import { RowValues } from "./row-values.ts";
import type { Sample } from "./sampler.ts";

/** Metres by which a client's copy of a position may be wrong. */
const TOLERANCE = 0.04;

/** The cosine above which a facing needs no new bearing. Testing that is much quicker than `atan2`. */
const WITHIN_HALF_A_STEP = Math.cos(Math.PI / FACING_STEPS);

const NO_SAMPLE: Pick<Sample, "units" | "squads"> & Partial<Sample> = { units: [], squads: [] };

/** Encodes what all who share a view of the battle may see, as changes from what they were last sent. */
export class PublicEncoder {
  private readonly peers = new Map<string, SeenPeer>();
  private readonly squads = new Map<string, Packed<SeenSquad>>();
  private readonly relations = new Map<string, Relation>();
  private readonly positions = new PointEncoder(TOLERANCE);
  private readonly bearings = new RowValues();
  private readonly wounds = new RowValues();
  private last = NO_SAMPLE;

  /** Takes a sample, and returns the changes since the last one. */
  update(sample: Sample): PublicPart {
    const { tick, numbers, squads, peers, relations, status } = sample;
    const { rows, x, y, facingX, facingY, health } = numbers;
    const { last, bearings, wounds } = this;
    this.last = sample;
    bearings.begin(rows);
    wounds.begin(rows);
    for (let row = 0; row < rows; row++) {
      const shown = FACINGS[bearings.at(row)];
      if (facingX[row] * shown.x + facingY[row] * shown.y < WITHIN_HALF_A_STEP) {
        const turns = Math.atan2(facingY[row], facingX[row]) / (2 * Math.PI);
        bearings.set(row, Math.round(turns * FACING_STEPS) & (FACING_STEPS - 1));
      }
      // A unit that lives never shows a health of 0, which is what a free row holds.
      const wound = Math.min(Math.round((1 - health[row]) * HEALTH_STEPS), HEALTH_STEPS - 1);
      wounds.set(row, health[row] > 0 ? wound : 0);
    }
    return [
      tick,
      rows,
      this.positions.update(rows, x, y),
      bearings.changes,
      wounds.changes,
      changedRows(last.units, sample.units),
      squads === last.squads
        ? []
        : replaceEntries(
            this.squads,
            squads.map(({ seen }) => [seen.id, seen]),
          ),
      replaceEntries(
        this.peers,
        peers.map((peer) => [peer.id, peer]),
      ),
      replaceEntries(
        this.relations,
        relations.map(({ a, b, relation }) => [pairKey(a, b), relation]),
      ),
      dequal(last.status, status) ? null : status,
    ];
  }

  keyframe(): PublicPart {
    const { tick = 0, numbers, units, status = null } = this.last;
    return [
      tick,
      numbers?.rows ?? 0,
      this.positions.keyframe(),
      this.bearings.keyframe(),
      this.wounds.keyframe(),
      changedRows([], units),
      [...this.squads],
      [...this.peers],
      [...this.relations],
      status,
    ];
  }
}

function changedRows(before: Sample["units"], now: Sample["units"]): MapChanges<number, Packed<UnitInfo>> {
  const changes: MapChanges<number, Packed<UnitInfo>> = [];
  for (let row = 0; now !== before && row < now.length; row++)
    if ((now[row] ?? null) !== (before[row] ?? null)) changes.push([row, now[row]]);
  return changes;
}
