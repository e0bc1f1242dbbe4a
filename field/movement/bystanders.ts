import { boxAround } from "../../model/outline.ts";
import { direction, distance, mean, type Vec } from "../../model/vec.ts";
import { cornersAround, gapAlong, gapTo, type Footprint } from "../../rules/footprint.ts";
import { wayRound, type Passage } from "../../rules/way-round.ts";
import type { Field } from "../field.ts";
import { finishSearch } from "../navigation/find-path.ts";
import { MoveOverride } from "../units/columns.ts";
import { intentAt, positionAt } from "../units/unit-table.ts";
import { facingOf, halfWidthOf, poseOf, type Anchor, type Bystander } from "./anchor.ts";
import { footprintAt, type Claim } from "./claims.ts";
import { wallsFor } from "./lay-corridor.ts";

/** A path, the bystanders that it was planned among, and the search steps that this was worth. */
export type Bypass = { path: Vec[]; bystanders: Bystander[]; steps: number };

/** Metres left between a squad's flank and a bystander. */
export const BERTH = 1;

/** The most bystanders that one plan goes round, and the most that it knows of, with their neighbours. */
const MOST_IN_THE_WAY = 8;
const MOST_KNOWN = 24;

/** The most times that a way is planned again for those whom it newly meets. */
const ROUNDS = 3;

/** Search steps for another way among walls: enough for a gate some 60 m off. */
const FAR_STEPS = 16_000;

/** Tests of a leg against a footprint that are worth a search step. */
const TESTS_PER_STEP = 8;

/** Metres from its slot, and from its squad's ground, beyond which a unit has left the ranks. */
const OUT_OF_RANKS = 2;

/** Whether a member is with its squad: neither sent elsewhere, nor moved away by the host. */
export function isInRanks(field: Field, anchor: Anchor, row: number): boolean {
  const at = positionAt(field, row);
  return (
    field.units.override[row] === MoveOverride.none &&
    (distance(at, intentAt(field, row)) < OUT_OF_RANKS ||
      gapTo(footprintAt(anchor, poseOf(anchor)), at.x, at.y) < OUT_OF_RANKS)
  );
}

/** Whether one squad follows behind another: the one in whose ranks its captain is, or a nearer follower of theirs. */
function keepsBehind(field: Field, { following }: Anchor, other: Anchor): boolean {
  if (following === null) return false;
  if (other.following?.unit === following.unit) return other.following.metres < following.metres;
  const row = field.rows.get(following.unit) ?? -1;
  return other.rows.includes(row) && isInRanks(field, other, row);
}

/** Whether a squad stands in its shape. One unit alone is stepped round by whoever meets it, and a melee has no shape. */
const standsInShape = ({ units }: Field, { route, arrival, rows }: Anchor): boolean =>
  (!route || arrival !== null) &&
  rows.length > 1 &&
  rows.every((row) => units.override[row] !== MoveOverride.fighting);

/** Whether there is any squad that others might have to go round. */
export function isAnyoneStanding({ awake, anchors }: Field): boolean {
  for (const anchor of awake) if (anchor.march === null || anchor.turn !== null) return true;
  return awake.size < anchors.size;
}

/** Whether a squad goes before an ally at a narrows, and so will stand on its goal by the time that the other comes by. */
const goesBefore = ({ relations }: Field, { turn, rows, route, side }: Anchor, other: Anchor): boolean =>
  relations.areAllies(side, other.side) &&
  turn !== null &&
  other.turn !== null &&
  turn.ticket < other.turn.ticket &&
  rows.length > 1 &&
  !route?.beyond;

/** Those who stand on some ground, or will when a squad comes by, the nearest first. */
export const standingOn = (field: Field, anchor: Anchor, print: Footprint): Claim[] =>
  field.claims
    .on(anchor, print)
    .filter(
      ({ anchor: other }) =>
        (standsInShape(field, other) || goesBefore(field, other, anchor)) &&
        !keepsBehind(field, anchor, other),
    )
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

/**
 * Bends a path round those who stand within `halfWidth` of it. One that `looksFar` takes another way among the walls, if
 * there is no getting round them on this one.
 */
export function bypass(
  field: Field,
  anchor: Anchor,
  path: Vec[],
  halfWidth: number,
  looksFar = false,
): Bypass {
  let newcomers = inTheWay(field, anchor, path, halfWidth);
  if (newcomers.length === 0) return { path, bystanders: [], steps: 0 };
  const passage = passageFor(field, anchor);
  // A squad that is in among another, or is sent there, cannot keep out of it.
  const canAvoid = (print: Footprint): boolean =>
    [path[0], path[path.length - 1]].every((end) => gapAlong(print, end, end) > 0);
  const known = new Set<Claim>();
  const budget = { steps: looksFar ? FAR_STEPS : 0 };
  let steps = budget.steps;
  let [base, points, avoided]: [Vec[], Vec[], Footprint[]] = [path, path, []];
  // A way round some may lead into others.
  for (let round = 0; round < ROUNDS && newcomers.length > 0; round++) {
    addWithNeighbours(field, anchor, known, newcomers, 2 * passage.full);
    const prints = [...known].map(({ claim }) => claim).filter(canAvoid);
    let way = wayRound(base, prints, passage);
    const other = way.avoided.length < prints.length && pathAvoiding(field, anchor, path, prints, budget);
    steps += way.tests / TESTS_PER_STEP;
    if (other) way = wayRound((base = other), prints, passage);
    ({ points, avoided } = way);
    newcomers = inTheWay(field, anchor, points, passage.full - BERTH).filter((claim) => !known.has(claim));
  }
  const bystanders = [...known, ...newcomers].map(({ anchor: { id }, claim }) => ({
    squad: id,
    print: claim,
    isWall: avoided.includes(claim),
  }));
  return { path: points, bystanders, steps: Math.ceil(steps - budget.steps) };
}

function passageFor(field: Field, anchor: Anchor): Passage {
  const { ground } = field;
  const walls = wallsFor(field, anchor);
  const halfWidth = halfWidthOf(anchor);
  return {
    full: halfWidth + BERTH,
    least: anchor.radius + BERTH / 2,
    clearance: ({ x, y }) => walls.clearance(x, y),
    isClear: (from, to) => ground.isOpen || walls.isClear(from.x, from.y, to.x, to.y, anchor.radius),
    costAlong: (from, to) => ground.costAlong(from, to, halfWidth),
  };
}

/** Adds squads to a set, and then those who stand within some metres of them, and of those in turn. */
function addWithNeighbours(
  field: Field,
  anchor: Anchor,
  known: Set<Claim>,
  added: Claim[],
  within: number,
): void {
  const queue = [...added];
  for (const claim of added) known.add(claim);
  for (const { claim } of queue) {
    const round = { ...claim, halfWidth: claim.halfWidth + within, halfDepth: claim.halfDepth + within };
    for (const next of known.size < MOST_KNOWN ? standingOn(field, anchor, round) : []) {
      if (known.has(next) || known.size >= MOST_KNOWN) continue;
      known.add(next);
      queue.push(next);
    }
  }
}

/** Another path between the same ends, with some footprints as walls, if a short search finds one. */
function pathAvoiding(
  { ground }: Field,
  { radius }: Anchor,
  path: Vec[],
  prints: Footprint[],
  budget: { steps: number },
): Vec[] | undefined {
  if (ground.isOpen || budget.steps <= 0) return undefined;
  const outlines = prints
    .map((print) => cornersAround(print, BERTH / 2))
    .map((points) => ({ ...boxAround(points), points }));
  const search = ground.searchAvoiding(path[0], path[path.length - 1], radius, outlines);
  const found = finishSearch(search, budget);
  return found?.reached ? found.points : undefined;
}
