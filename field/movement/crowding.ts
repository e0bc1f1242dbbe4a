import Flatbush from "flatbush";
import type { Field } from "../field.ts";
import { liveRows, recordAt } from "../units/unit-table.ts";
import type { Anchor, March } from "./anchor.ts";
import { fitBox } from "./sleep.ts";

/**
 * The rows, squad by squad, of those who may touch anyone in the next `seconds`. A squad that is in step and has nobody near
 * is left out, which is most squads most of the time.
 */
export function findCrowded(field: Field, seconds: number): { awake: number[][]; asleep: number[][] } {
  const awake: Anchor[] = [];
  const sleepers = new Set<Anchor>();
  const anyAsleep = field.awake.size < field.anchors.size;
  for (const anchor of field.awake) {
    anchor.crowded = !anchor.inStep;
    if (anchor.rows.length === 0) continue;
    if (anchor.inStep && anchor.march !== null) fitBoxInStep(anchor, anchor.march, seconds);
    else fitBox(field, anchor, seconds);
    awake.push(anchor);
    if (!anyAsleep) continue;
    for (const sleeper of field.asleep.search(anchor)) {
      sleepers.add(sleeper);
      anchor.crowded = true;
    }
  }
  markOverlaps(awake);
  const loose = looseAmong(field, awake);
  // The tree gives its results in an order that depends on its past, which a restored battle does not share.
  return {
    awake: awake.filter((anchor) => anchor.crowded).map(({ rows }) => rows),
    asleep: [...[...sleepers].sort((a, b) => a.serial - b.serial).map(({ rows }) => rows), loose],
  };
}

/** The units with no squad that some anchors' members may touch. Those anchors are marked as crowded. */
function looseAmong(field: Field, anchors: Anchor[]): number[] {
  const { contacts, rosterVersion: version } = field;
  if (contacts.loose.version !== version) {
    let members = 0;
    for (const { rows } of field.anchors.values()) members += rows.length;
    const all = members < field.rows.size ? liveRows(field) : [];
    contacts.loose = { version, rows: all.filter((row) => recordAt(field, row).squad === null) };
  }
  const { rows } = contacts.loose;
  if (rows.length === 0) return rows;
  const { x, y, radius } = field.units;
  const tree = new Flatbush(rows.length);
  for (const row of rows)
    tree.add(x[row] - radius[row], y[row] - radius[row], x[row] + radius[row], y[row] + radius[row]);
  tree.finish();
  const near = new Set<number>();
  for (const anchor of anchors) {
    for (const index of tree.search(anchor.minX, anchor.minY, anchor.maxX, anchor.maxY)) {
      near.add(rows[index]);
      anchor.crowded = true;
    }
  }
  return [...near];
}

/** Sweeps along whichever axis the boxes are more spread out on. */
function markOverlaps(anchors: Anchor[]): void {
  const spread = (edge: (anchor: Anchor) => number): number => {
    let low = Infinity;
    let high = -Infinity;
    for (const anchor of anchors) {
      low = Math.min(low, edge(anchor));
      high = Math.max(high, edge(anchor));
    }
    return high - low;
  };
  const alongX = spread((anchor) => anchor.minX) >= spread((anchor) => anchor.minY);
  const sorted = anchors.toSorted(alongX ? (a, b) => a.minX - b.minX : (a, b) => a.minY - b.minY);
  for (let first = 0; first < sorted.length; first++) {
    const a = sorted[first];
    for (let second = first + 1; second < sorted.length; second++) {
      const b = sorted[second];
      if (alongX ? b.minX > a.maxX : b.minY > a.maxY) break;
      if (b.minX <= a.maxX && b.maxX >= a.minX && b.minY <= a.maxY && b.maxY >= a.minY)
        a.crowded = b.crowded = true;
    }
  }
}

/** The same as `fitBox` for members who are all on their slots, without looking at any of them. */
function fitBoxInStep(anchor: Anchor, { pace, passing }: March, seconds: number): void {
  const { facingX, facingY, travelX, travelY, extent, radius } = anchor;
  const depth = Math.max(extent.front, extent.rear);
  const travel = Math.max(pace, anchor.speed) * seconds;
  const shift = passing ? passing.shift * passing.share : 0;
  let halfWidth = extent.halfWidth;
  if (passing)
    halfWidth += extent.halfWidth * (passing.scale - 1) * passing.share + (passing.phase < 1 ? travel : 0);
  const halfX =
    Math.abs(facingY) * halfWidth + Math.abs(facingX) * depth + radius + Math.abs(travelX) * travel;
  const halfY =
    Math.abs(facingX) * halfWidth + Math.abs(facingY) * depth + radius + Math.abs(travelY) * travel;
  anchor.minX = anchor.x + shift * facingY - halfX;
  anchor.maxX = anchor.minX + 2 * halfX;
  anchor.minY = anchor.y - shift * facingX - halfY;
  anchor.maxY = anchor.minY + 2 * halfY;
}
