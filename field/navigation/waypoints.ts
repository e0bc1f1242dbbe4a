import FlatQueue from "flatqueue";
import { LIMITS } from "../../model/limits.ts";
import { clamp, distance, mean, type Vec } from "../../model/vec.ts";
import { ACROSS, DOWN, passes } from "./disc.ts";
import { ALL_WAYS, OPEN } from "./joins.ts";
import { squareIndex, SQUARES } from "./patch.ts";
import type { PatchWaypoints, Walls } from "./walls.ts";

/** A square, by its place in the whole source. */
export type Square = { column: number; row: number };

/** Metres to spare, below which a waypoint leaves the middle of its square for the roomiest place in it. */
const LEAST_ROOM = 0.1;
/** Squares to one side of a blocked link, where a gap may let the disc by. */
const LANES = [0, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 0.4, -0.4, 0.5, -0.5];
/** How many radii a patch remembers its waypoints for. */
const RADII = 6;

/**
 * The graph that searches and floods walk, for one radius: a waypoint in each square where the disc fits, linked to
 * those of the eight around it that it can walk to. Waypoints move within their squares to line up with gaps.
 */
export class Waypoints {
  constructor(
    readonly walls: Walls,
    readonly radius: number,
  ) {}

  /** What is known of the patch that holds a square. */
  known(column: number, row: number): PatchWaypoints {
    const { waypoints } = this.walls.patchOf(column, row);
    let known = waypoints.get(this.radius);
    if (!known) {
      if (waypoints.size >= RADII) waypoints.clear();
      known = { links: new Int16Array(SQUARES).fill(-1), moved: new Map() };
      waypoints.set(this.radius, known);
    }
    return known;
  }

  middle(column: number, row: number): Vec {
    const { left, top, square } = this.walls;
    return { x: left + (column + 0.5) * square, y: top + (row + 0.5) * square };
  }

  /** A square's waypoint, or null where the disc fits nowhere in it. */
  at(column: number, row: number): Vec | null {
    const middle = this.middle(column, row);
    const room = this.walls.clearance(middle.x, middle.y);
    if (room >= this.radius + LEAST_ROOM) return middle;
    if (room === 0 && this.isSolid(column, row)) return null;
    const { moved } = this.known(column, row);
    let point = moved.get(squareIndex(column, row));
    if (point === undefined) {
      point = this.ownerOf(column, row).roomiestNear(middle);
      moved.set(squareIndex(column, row), point);
    }
    return point;
  }

  /** A bit for each neighbour that can be walked to from a square's waypoint. */
  links(column: number, row: number): number {
    const { links } = this.known(column, row);
    const square = squareIndex(column, row);
    if (links[square] < 0) links[square] = this.findLinks(column, row);
    return links[square];
  }

  /** A square's entry in its patch's `Joins`. */
  joins(column: number, row: number): number {
    const links = this.links(column, row);
    return links !== 0 || this.at(column, row) ? (links & ALL_WAYS) | OPEN : 0;
  }

  private findLinks(column: number, row: number): number {
    const { x, y } = this.middle(column, row);
    if (this.walls.clearance(x, y) >= this.radius + LEAST_ROOM + this.walls.square * Math.SQRT2) return 0xff;
    const owner = this.ownerOf(column, row);
    const from = owner.at(column, row);
    let links = 0;
    for (let way = 0; from && way < 8; way++) {
      const to = owner.at(column + ACROSS[way], row + DOWN[way]);
      if (to && (way < 4 ? owner.bendsBetween(from, to) : passes(owner.walls, from, to, this.radius))) {
        links |= 1 << way;
      }
    }
    return links;
  }

  /** The turns, if any are needed, on the way between two points close together. Null where there is no such way. */
  bendsBetween(a: Vec, b: Vec): Vec[] | null {
    const { walls, radius } = this;
    if (passes(walls, a, b, radius)) return [];
    const serves = (bends: Vec[]): boolean =>
      bends.every(({ x, y }) => walls.clearance(x, y) >= radius) &&
      [...bends, b].every((to, leg) => passes(walls, leg === 0 ? a : bends[leg - 1], to, radius));
    const middle = mean([a, b]);
    for (const lane of LANES) {
      const x = middle.x + lane * walls.square;
      const y = middle.y + lane * walls.square;
      const bends = [[a, b].map((end) => ({ x: end.x, y })), [a, b].map((end) => ({ x, y: end.y }))].find(
        serves,
      );
      if (bends) return bends;
    }
    const roomiest = this.roomiestNear(middle);
    return roomiest && serves([roomiest]) ? [roomiest] : null;
  }

  /** The squares about a point where the disc fits whose waypoints it can walk to, with how far each is. */
  entrances(at: Vec): (Square & { metres: number })[] {
    const found = [];
    for (let near = 0; near < 9; near++) {
      const column = this.walls.columnOf(at.x) + (near % 3) - 1;
      const row = this.walls.rowOf(at.y) + Math.floor(near / 3) - 1;
      const point = this.at(column, row);
      const bends = point && this.bendsBetween(at, point);
      if (!bends) continue;
      const metres = [...bends, point].reduce(
        (sum, to, leg) => sum + distance(leg === 0 ? at : bends[leg - 1], to),
        0,
      );
      found.push({ column, row, metres });
    }
    return found;
  }

  /** Every square within the bounds, nearest to a point first, walls or no walls. */
  *squaresAround(at: Vec): Generator<Square, void> {
    const { walls } = this;
    const edge = LIMITS.coordinate;
    const { min, max } = walls.source.bounds ?? { min: { x: -edge, y: -edge }, max: { x: edge, y: edge } };
    const [left, right] = [walls.columnOf(min.x), walls.columnOf(max.x)];
    const [top, bottom] = [walls.rowOf(min.y), walls.rowOf(max.y)];
    const home = {
      column: walls.columnOf(clamp(at.x, min.x, max.x)),
      row: walls.rowOf(clamp(at.y, min.y, max.y)),
    };
    const queue = new FlatQueue<Square>();
    const offer = (column: number, row: number): void => {
      if (column < left || column > right || row < top || row > bottom) return;
      queue.push({ column, row }, distance(at, this.middle(column, row)));
    };
    offer(home.column, home.row);
    // Each row grows outwards from the home column, so no square is offered twice.
    for (let square = queue.pop(); square; square = queue.pop()) {
      yield square;
      const { column, row } = square;
      if (column >= home.column) offer(column + 1, row);
      if (column <= home.column) offer(column - 1, row);
      if (column === home.column && row >= home.row) offer(column, row + 1);
      if (column === home.column && row <= home.row) offer(column, row - 1);
    }
  }

  /** What battles share must be worked out without any one battle's obstacles. */
  private ownerOf(column: number, row: number): Waypoints {
    const { owner } = this.walls.patchOf(column, row);
    return owner === this.walls ? this : new Waypoints(owner, this.radius);
  }

  /** Whether one box covers a square whose middle is in a wall. */
  private isSolid(column: number, row: number): boolean {
    const { boxes, lists } = this.walls.patchOf(column, row);
    const list = lists[squareIndex(column, row)];
    if (lists[list] !== 1) return false;
    const at = lists[list + 1];
    const { x, y } = this.middle(column, row);
    const inset = Math.min(x - boxes[at], y - boxes[at + 1], boxes[at + 2] - x, boxes[at + 3] - y);
    return inset >= this.walls.square * 0.499;
  }

  /** The point furthest from walls within half a square each way, if the disc fits there. */
  private roomiestNear(middle: Vec): Vec | null {
    const { walls } = this;
    const half = walls.square / 2;
    const best = { ...middle };
    let most = walls.clearance(middle.x, middle.y);
    const tryAround = (centreX: number, centreY: number, span: number): void => {
      for (let way = 0; way < 8; way++) {
        const x = clamp(centreX + ACROSS[way] * span, middle.x - half, middle.x + half);
        const y = clamp(centreY + DOWN[way] * span, middle.y - half, middle.y + half);
        const room = walls.clearance(x, y);
        if (room <= most + 1e-9) continue;
        most = room;
        best.x = x;
        best.y = y;
      }
    };
    tryAround(middle.x, middle.y, half / 2);
    tryAround(middle.x, middle.y, half);
    for (let span = half / 2; span > half / 32 && most + 3 * span >= this.radius; span /= 2) {
      tryAround(best.x, best.y, span);
    }
    return most >= this.radius ? best : null;
  }
}
