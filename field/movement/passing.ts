import Flatbush from "flatbush";
import { HAND } from "../../model/axes.ts";
import { minBy } from "../../model/min-by.ts";
import { clamp, toOffset } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { poseOf, SQUAD_ACCELERATION, type Anchor, type March, type Passing } from "./anchor.ts";
import { reachOf } from "./projection.ts";
import { tightGap } from "./slots.ts";

/** Another squad that comes the other way, and the metres across a squad's own line at which its line runs. */
type Oncoming = { other: Anchor; across: number };

/** The cosine of the angle within which two courses count as the same, or as opposite. */
const IN_LINE = 0.95;

/** Metres that each of two squads leaves beside it as they pass. */
const BERTH = 0.12;

/** Seconds before they meet by which two squads have made room. */
const IN_TIME = 0.8;

/** The most that a squad goes across its line for each metre along it. */
const STEEPEST = 0.7;

/** The most squads that one minds. */
const MOST_ONCOMING = 16;

/** Has allied squads that march at each other in the open draw aside, where that lets them pass without mingling. */
export function reviewPassing(field: Field): void {
  const marchers: Anchor[] = [];
  for (const anchor of field.awake) {
    const { march, facingX, facingY, travelX, travelY } = anchor;
    const facesItsWay = facingX * travelX + facingY * travelY > IN_LINE;
    if (march && !march.corridor && facesItsWay && anchor.rows.length > 1 && march.pace > 0)
      marchers.push(anchor);
    else if (march?.passing) march.passing.isWanted = false;
  }
  if (marchers.length === 0) return;
  const tree = new Flatbush(marchers.length);
  for (const { x, y } of marchers) tree.add(x, y);
  tree.finish();
  for (const anchor of marchers) {
    const march = anchor.march as March;
    const oncoming = oncomingOf(field, anchor, march, marchers, tree);
    const isMet = oncoming.some(
      ({ other, across }) => Math.abs(across) < halfOf(anchor, 1) + halfOf(other, 1) - 2 * BERTH,
    );
    if (isMet) march.passing ??= plan(field, anchor, march, oncoming);
    if (march.passing) march.passing.isWanted = isMet && isClearOfWalls(field, anchor, march, march.passing);
  }
}

/** Moves a squad's slots one step further aside, or back. */
export function advancePassing(march: March, passing: Passing, seconds: number): void {
  if (!passing.isWanted && passing.phase === 0) return void (march.passing = undefined);
  const phase = (passing.phase = clamp(
    passing.phase + (passing.isWanted ? seconds : -seconds) / passing.seconds,
    0,
    1,
  ));
  const share = phase * phase * (3 - 2 * phase);
  passing.change = share - passing.share;
  passing.share = share;
}

const halfOf = ({ extent, radius }: Anchor, scale: number): number =>
  extent.halfWidth * scale + radius + BERTH;
const closedScale = (anchor: Anchor): number => Math.min(1, tightGap(anchor) / anchor.spacing);

/** Seconds in which members can go some metres across, with the acceleration that their squad leaves them. */
function secondsFor({ acceleration }: Anchor, { pace }: March, metres: number): number {
  const spare = (acceleration * (1 - SQUAD_ACCELERATION)) / SQUAD_ACCELERATION;
  return Math.max(Math.sqrt((6 * metres) / spare), (1.5 * metres) / (STEEPEST * pace));
}

function oncomingOf(
  { relations }: Field,
  anchor: Anchor,
  march: March,
  marchers: Anchor[],
  tree: Flatbush,
): Oncoming[] {
  const { x, y, travelX, travelY, extent } = anchor;
  const half = halfOf(anchor, 1);
  // Each takes the other to be much like itself. One that has drawn aside looks further, so as not to close in between two.
  const seconds = (secondsFor(anchor, march, half) + IN_TIME) * (march.passing ? 1.5 : 1);
  const range = 2 * (Math.min(march.pace * seconds, march.end - march.along) + extent.front);
  const [middleX, middleY] = [x + (travelX * range) / 2, y + (travelY * range) / 2];
  const margin = Math.max(4 * half, 3 * extent.rear);
  const [halfX, halfY] = [Math.abs(middleX - x) + margin, Math.abs(middleY - y) + margin];
  const found = tree.search(middleX - halfX, middleY - halfY, middleX + halfX, middleY + halfY, (index) => {
    const other = marchers[index];
    return (
      other.travelX * travelX + other.travelY * travelY < -IN_LINE &&
      relations.areAllies(other.side, anchor.side)
    );
  });
  const oncoming: Oncoming[] = [];
  for (const index of found) {
    const other = marchers[index];
    const { x: across, y: ahead } = toOffset(poseOf(anchor), other);
    const hasPassed = ahead < -extent.rear - other.extent.rear;
    if (!hasPassed && ahead < range && oncoming.length < MOST_ONCOMING) oncoming.push({ other, across });
  }
  return oncoming;
}

/** Each of two squads does half of what parts them. A squad closes its files if it would otherwise run into the next. */
function plan(field: Field, anchor: Anchor, march: March, oncoming: Oncoming[]): Passing | undefined {
  const nearest = minBy(oncoming, ({ across }) => Math.abs(across));
  const hand = HAND[field.settings.axes];
  const side = nearest.across * hand > anchor.radius + nearest.other.radius ? -hand : hand;
  for (const scaleOf of [(): number => 1, closedScale]) {
    const scale = scaleOf(anchor);
    const widthWith = (other: Anchor): number => halfOf(anchor, scale) + halfOf(other, scaleOf(other));
    const apart = nearest.across + side * widthWith(nearest.other);
    if (oncoming.some(({ other, across }) => Math.abs(across - apart) < widthWith(other) - BERTH)) continue;
    const shift = side * Math.max(0, (side * apart) / 2);
    const seconds = secondsFor(
      anchor,
      march,
      Math.abs(shift) + anchor.extent.halfWidth * (1 - scale) + BERTH,
    );
    return { shift, scale, seconds, isWanted: true, phase: 0, share: 0, change: 0 };
  }
}

/** A squad that goes straight looks for no wall, so it draws aside only where there is none for as long as it takes to return. */
function isClearOfWalls(
  { ground }: Field,
  anchor: Anchor,
  march: March,
  { shift, seconds }: Passing,
): boolean {
  if (ground.isOpen) return true;
  const needed = reachOf(anchor) + Math.abs(shift) + 1;
  const last = Math.min(march.end - march.along, (seconds + 1) * march.pace) + 2;
  for (let metres = 0; metres < last; metres += 2)
    if (ground.clearance(anchor.x + anchor.travelX * metres, anchor.y + anchor.travelY * metres) < needed)
      return false;
  return true;
}
