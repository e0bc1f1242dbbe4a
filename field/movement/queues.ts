import Flatbush from "flatbush";
import { groupBy } from "../../model/group-by.ts";
import { distance, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { meanPosition } from "../units/unit-table.ts";
import { isYetToFallIn, type Anchor, type March, type Turn } from "./anchor.ts";
import { Lane } from "./corridor.ts";
import type { Narrows } from "./narrows.ts";
import { isLost } from "./progress.ts";
import type { Marcher, Section } from "./sweeps.ts";

/** A squad that is coming to a narrows, is in it, or has just left it. Places are metres along its corridor. */
export type Comer = Marcher & {
  narrows: Narrows;
  turn: Turn;
  front: number;
  rear: number;
  /** Allies who use the same narrows. */
  rivals: Rival[];
  /** The ground that it has yet to cover, once that has been asked for. */
  sweep?: Section[];
};

/** `lead` is the metres by which the other's front is nearer to the narrows, or further beyond it. */
export type Rival = { other: Comer; isOpposing: boolean; lead: number };

/** Metres before and after a narrows within which a squad minds the others who use it, beside its own width. */
const RANGE = 30;

/** Metres behind its last slot within which a member who lags still counts as a squad's rear. */
const LONGEST_TAIL = 12;

/** The most rivals that a squad minds. A longer queue is kept in order by those ahead of it. */
const MOST_RIVALS = 48;

const lane = new Lane();

/**
 * Every squad that is near a narrows, once for each such narrows, with its rivals. The nearest comes first, and
 * newcomers take their tickets in that order.
 */
export function listComers(field: Field, tick: number): Comer[] {
  const found: Omit<Comer, "turn">[] = [];
  for (const anchor of field.awake) {
    const { march, extent } = anchor;
    if (!march?.corridor || anchor.rows.length === 0) continue;
    const front = march.along + extent.front;
    const range = RANGE + 2 * extent.halfWidth;
    for (const narrows of march.narrows) {
      narrows.isContested = false;
      if (narrows.from - front > range || march.along - extent.rear - narrows.to > range) continue;
      found.push({
        anchor,
        march,
        corridor: march.corridor,
        narrows,
        front,
        ...tailOf(field, anchor, march),
        rivals: [],
      });
    }
  }
  found.sort(
    (a, b) => a.narrows.mouth - a.front - (b.narrows.mouth - b.front) || a.anchor.serial - b.anchor.serial,
  );
  const comers = found.map((comer, index): Comer => {
    const { anchor } = comer;
    anchor.turn ??= {
      ticket: tick + index / found.length,
      at: meanPosition(field, anchor.rows),
      idled: 0,
      locked: 0,
    };
    return Object.assign(comer, { turn: anchor.turn });
  });
  if (comers.length > 1) findRivals(field, comers);
  keepOpposed(comers);
  return comers;
}

/** Points about a metre apart, along the part of its narrows that a squad's rear has yet to pass. */
export function wayThrough({ corridor, narrows, rear }: Comer): Vec[] {
  const points: Vec[] = [];
  for (let along = Math.max(narrows.from, rear); along <= Math.min(narrows.to, corridor.goal); along++) {
    const { x, y } = lane.at(corridor, along);
    points.push({ x, y });
  }
  return points;
}

/** It goes by where members are, since slots run ahead of those who lag, and trail behind those who wait to fall in. */
function tailOf(field: Field, anchor: Anchor, march: March): Pick<Comer, "rear" | "wideUntil"> {
  const { along, override, place } = field.units;
  let rear = march.along;
  let wideUntil = -Infinity;
  for (const row of anchor.rows) {
    if (override[row] !== MoveOverride.none || place[row] < 0 || isLost(field, row)) continue;
    rear = Math.min(rear, along[row]);
    if (isYetToFallIn(anchor, march, along[row], place[row]))
      wideUntil = Math.max(wideUntil, along[row] + anchor.spacing);
  }
  return { rear: Math.max(rear, march.along - anchor.extent.rear - LONGEST_TAIL), wideUntil };
}

function findRivals({ relations }: Field, comers: Comer[]): void {
  const tree = new Flatbush(comers.length);
  const boxes = comers.map(({ corridor, narrows: { from, to, width } }) => {
    const { x, y } = lane.at(corridor, (from + to) / 2);
    const half = (to - from + width) / 2 + 1;
    tree.add(x - half, y - half, x + half, y + half);
    return [x - half, y - half, x + half, y + half] as const;
  });
  tree.finish();
  comers.forEach((own, index) => {
    const earlier = tree.search(...boxes[index], (other) => other < index).sort((a, b) => b - a);
    for (const other of earlier.slice(0, MOST_RIVALS).map((found) => comers[found])) {
      if (other.anchor === own.anchor || !relations.areAllies(own.anchor.side, other.anchor.side)) continue;
      const rival = meet(own, other);
      if (rival) pair(own, rival);
      else {
        const reverse = meet(other, own) ?? meetOnTheWay(other, own);
        if (reverse) pair(other, reverse);
      }
    }
  });
}

/** Two who meet at one narrows do not queue together at another, where their ways bend alike, or each would wait for the other. */
function keepOpposed(comers: Comer[]): void {
  for (const own of groupBy(comers, ({ anchor }) => anchor.id).values()) {
    if (own.length < 2) continue;
    const opposed = new Set(
      own.flatMap(({ rivals }) => rivals.flatMap((it) => (it.isOpposing ? it.other.anchor : []))),
    );
    for (const comer of own)
      comer.rivals = comer.rivals.filter(({ other, isOpposing }) => isOpposing || !opposed.has(other.anchor));
  }
}

function pair(own: Comer, rival: Rival): void {
  own.rivals.push(rival);
  rival.other.rivals.push({ other: own, isOpposing: rival.isOpposing, lead: -rival.lead });
}

/** How another stands to a squad, if they share a gap, and then part for tighter ways, as on either side of one who stands beyond it. */
function meetOnTheWay(own: Comer, other: Comer): Rival | undefined {
  const { from, mouth } = other.narrows;
  for (let along = mouth - 2; along > from; along -= 2) {
    const rival = meet(own, other, along);
    if (rival && !rival.isOpposing) return rival;
  }
}

/** How another stands to a squad, if the squad's narrows takes in a place in the other's. */
function meet(own: Comer, other: Comer, place = other.narrows.mouth): Rival | undefined {
  const { x, y, headingX, headingY } = lane.at(other.corridor, place);
  const within = Math.max(own.narrows.width, other.narrows.width) + own.anchor.radius + own.corridor.step;
  for (let along = own.narrows.from - 1; along <= own.narrows.to + 1;) {
    const gap = distance(lane.at(own.corridor, along), { x, y });
    if (gap > within) {
      along += Math.max(0.5, gap - within);
      continue;
    }
    const abreast = along + (x - lane.x) * lane.headingX + (y - lane.y) * lane.headingY;
    lane.at(own.corridor, abreast);
    const isOpposing = lane.headingX * headingX + lane.headingY * headingY < 0;
    return { other, isOpposing, lead: abreast - own.front - (place - other.front) };
  }
}
