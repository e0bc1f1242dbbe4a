import { direction, distance, mean, type Vec } from "../../model/vec.ts";
import { gapAlong, type Footprint } from "../../rules/footprint.ts";
import { extentOf } from "../../rules/offsets.ts";
import { wayRound, type Passage } from "../../rules/way-round.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { facingOf, type Anchor, type Bystander } from "./anchor.ts";
import type { Claim } from "./claims.ts";
import { wallsFor } from "./lay-corridor.ts";

/** A path, the bystanders that it was planned among, and the search steps that this was worth. */
export type Bypass = { path: Vec[]; bystanders: Bystander[]; steps: number };

/** Metres left between a squad's flank and a bystander. */
export const BERTH = 1;

/** The most bystanders that one plan goes round, and the most that it knows of, with their neighbours. */
const MOST_IN_THE_WAY = 8;
const MOST_KNOWN = 24;

/** Tests of a leg against a footprint that are worth a search step. */
const TESTS_PER_STEP = 8;

/** Whether one squad follows behind another: the one that its captain is in, or a nearer follower of theirs. */
const keepsBehind = ({ rows }: Field, { following }: Anchor, other: Anchor): boolean =>
  following !== null &&
  (other.following?.unit === following.unit
    ? other.following.metres < following.metres
    : other.rows.includes(rows.get(following.unit) ?? -1));

/** Whether a squad stands in its shape. One unit alone is stepped round by whoever meets it, and a melee has no shape. */
const standsInShape = ({ units }: Field, { route, arrival, rows }: Anchor): boolean =>
  (!route || arrival !== null) &&
  rows.length > 1 &&
  rows.every((row) => units.override[row] !== MoveOverride.fighting);

/** Whether there is any squad that others might have to go round. */
export function isAnyoneStanding({ awake, anchors }: Field): boolean {
  for (const anchor of awake) if (anchor.march === null) return true;
  return awake.size < anchors.size;
}

const standingOn = (field: Field, anchor: Anchor, print: Footprint): Claim[] =>
  field.claims
    .on(anchor, print)
    .filter(({ anchor: other }) => standsInShape(field, other) && !keepsBehind(field, anchor, other))
    // The order in which they are found depends on a past that a restored battle does not share.
    .sort(
      (a, b) =>
        distance(a.claim.at, anchor) - distance(b.claim.at, anchor) || a.anchor.serial - b.anchor.serial,
    );

/** The first few who stand on the ground that a squad would sweep along a path. */
export function inTheWay(field: Field, anchor: Anchor, path: readonly Vec[], halfWidth: number): Claim[] {
  const found = new Set<Claim>();
  for (let leg = 1; leg < path.length && found.size < MOST_IN_THE_WAY; leg++) {
    const [from, to] = [path[leg - 1], path[leg]];
    const facing = direction(from, to, facingOf(anchor));
    const swept = { at: mean([from, to]), facing, halfWidth, halfDepth: distance(from, to) / 2 };
    for (const claim of standingOn(field, anchor, swept)) found.add(claim);
  }
  return [...found].slice(0, MOST_IN_THE_WAY);
}

export const halfWidthOf = ({ layout, radius }: Anchor): number => extentOf(layout).halfWidth + radius;

/** Bends a path round those who stand within `halfWidth` of it. */
export function bypass(field: Field, anchor: Anchor, path: Vec[], halfWidth: number): Bypass {
  const known = new Set(inTheWay(field, anchor, path, halfWidth));
  if (known.size === 0) return { path, bystanders: [], steps: 0 };
  const full = halfWidthOf(anchor) + BERTH;
  const least = anchor.radius + BERTH / 2;
  // A squad that is in among another, or is sent there, cannot keep out of it.
  const canAvoid = ({ claim }: Claim): boolean =>
    [path[0], path[path.length - 1]].every((end) => gapAlong(claim, end, end) > 0);
  for (const near of known) {
    if (!canAvoid(near)) continue;
    const { halfWidth, halfDepth } = near.claim;
    const round = { ...near.claim, halfWidth: halfWidth + 2 * full, halfDepth: halfDepth + 2 * full };
    for (const next of standingOn(field, anchor, round)) if (known.size < MOST_KNOWN) known.add(next);
  }

  const walls = wallsFor(field, anchor);
  const passage: Passage = {
    full,
    least,
    clearance: ({ x, y }) => walls.clearance(x, y),
    isClear: (from, to) => field.ground.isOpen || walls.isClear(from.x, from.y, to.x, to.y, anchor.radius),
  };
  const { points, avoided, tests } = wayRound(
    path,
    [...known].filter(canAvoid).map(({ claim }) => claim),
    passage,
  );
  const bystanders = [...known].map(({ anchor: { id }, claim }) => ({
    squad: id,
    print: claim,
    isWall: avoided.includes(claim),
  }));
  return { path: points, bystanders, steps: Math.ceil(tests / TESTS_PER_STEP) };
}
