import type { Box } from "../../model/terrain.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { approach, passes } from "./disc.ts";
import { ALL_JOINED, type Joins } from "./joins.ts";
import { pairKey } from "./patch-cache.ts";
import { forEachCrossing, regionsOf, type PatchRegions } from "./patch-regions.ts";
import { SHIFT, SIDE, squaredGap, squareIndex, SQUARES } from "./patch.ts";
import { crossingSlowness, type CrossingSlowness } from "./slowness.ts";
import type { Walls } from "./walls.ts";
import { Waypoints } from "./waypoints.ts";

/** Squares of one patch between which a disc can go. Its x and y are the middle of one of them. */
export type Region = Vec & {
  patch: RegionPatch;
  /** Its number in the patch. */
  number: number;
  neighbours: Region[];
  area: Area | undefined;
};

export type RegionPatch = PatchRegions & {
  column: number;
  row: number;
  regions: Region[];
  /** Whether its regions know their neighbours yet. */
  isLinked: boolean;
  slowness: CrossingSlowness | undefined;
};

/** All the regions that are joined to each other. It holds until the obstacles change. */
type Area = { version: number; regions: Region[] };

/** Patches held at once on ground that has no end. */
const CAPACITY = 32_768;

/** In an area of so many regions, the nearest to a point is first looked for within these patches of it. */
const MANY_REGIONS = 2000;
const CLOSE = 8;

/** Squares from an obstacle, beyond the disc's radius, within which it can change a square's joins. */
const INFLUENCE = 3;

/**
 * Labels connected ground for one size of body, so that "can it be reached?" takes no search. Ground is cut into
 * regions, a few to a patch, and labels spread over those. An obstacle makes only the regions near it be cut again.
 *
 * Where the ground has no known end, every area larger than the source's `areaLimit` has the same label.
 */
export class Regions {
  readonly waypoints: Waypoints;
  private readonly patches = new Map<number, RegionPatch>();
  private readonly quickJoins: ((column: number, row: number) => Joins) | undefined;
  private endless: Area = { version: 0, regions: [] };

  /** `bare` is the same with no obstacles. */
  constructor(
    readonly walls: Walls,
    radius: number,
    private readonly bare?: Regions,
  ) {
    this.waypoints = new Waypoints(walls, radius);
    this.quickJoins = walls.source.quickJoins?.(radius);
  }

  /** Labels all of a terrain now, if it has a known end, so that no later question has to. */
  prepare(): this {
    const { walls } = this;
    const { bounds, areaLimit } = walls.source;
    if (!bounds || areaLimit < Infinity) return this;
    for (let row = 0; row <= walls.rowOf(bounds.max.y) >> SHIFT; row++)
      for (let column = 0; column <= walls.columnOf(bounds.max.x) >> SHIFT; column++)
        for (const region of this.patch(column, row).regions) this.areaOf(region);
    return this;
  }

  /** Forgets what obstacles that have come or gone may have changed. */
  forget(changed: readonly Box[]): void {
    if (changed.length === 0) return;
    const { walls } = this;
    const range = this.waypoints.radius + INFLUENCE * walls.square;
    for (const [key, patch] of this.patches) {
      const { column, row } = patch;
      for (const box of changed) {
        if (!walls.isNear(box, column, row, range + SIDE * walls.square)) continue;
        patch.isLinked = false;
        if (walls.isNear(box, column, row, range)) this.patches.delete(key);
      }
    }
    this.endless = { version: this.endless.version + 1, regions: [] };
  }

  /** The region of a point where the disc fits. Undefined in a hole so tight that no square leads to it. */
  regionAt(at: Vec): Region | undefined {
    const { walls, waypoints } = this;
    const [column, row] = [walls.columnOf(at.x), walls.rowOf(at.y)];
    const waypoint = waypoints.at(column, row);
    const own = waypoint && passes(walls, at, waypoint, waypoints.radius) && this.regionOf(column, row);
    if (own) return own;
    const entrances = waypoints.entrances(at).sort((a, b) => a.metres - b.metres);
    return entrances.map((square) => this.regionOf(square.column, square.row)).find(Boolean);
  }

  /** Whether a disc can walk between two points where it fits. */
  connects(a: Vec, b: Vec): boolean {
    if (this.walls.source.areaLimit < Infinity && this.patches.size > CAPACITY) this.patches.clear();
    const [from, to] = [this.regionAt(a), this.regionAt(b)];
    return from !== undefined && to !== undefined && this.areaOf(from) === this.areaOf(to);
  }

  /** The nearest point to `to` that a disc can walk to from a point where it fits. Undefined in an area with no known end. */
  nearestFrom(from: Vec, to: Vec): Vec | undefined {
    const { walls, waypoints } = this;
    const start = this.regionAt(from);
    if (!start) return undefined;
    const regions = this.nearestOf(this.areaOf(start), to);
    const size = SIDE * walls.square;
    // Of places equally near, this prefers the one on the start's side.
    const nudge = 0.05 / (distance(from, to) || 1);
    const wanted = { x: to.x + (from.x - to.x) * nudge, y: to.y + (from.y - to.y) * nudge };
    let bound = Infinity;
    for (const region of regions) bound = Math.min(bound, distance(region, wanted) + 2 * walls.square);
    let nearest: Vec | undefined;
    for (const region of regions) {
      if (distance(region, wanted) > bound + size * Math.SQRT2) continue;
      const { patch, number } = region;
      const left = walls.left + patch.column * size;
      const top = walls.top + patch.row * size;
      if (squaredGap(wanted.x, left, left + size) + squaredGap(wanted.y, top, top + size) >= bound * bound)
        continue;
      for (let square = 0; square < SQUARES; square++) {
        if (patch.numbers[square] !== number) continue;
        const column = patch.column * SIDE + (square & (SIDE - 1));
        const row = patch.row * SIDE + (square >> SHIFT);
        const metres = distance(waypoints.middle(column, row), wanted);
        const waypoint = metres < bound && waypoints.at(column, row);
        if (waypoint) [nearest, bound] = [waypoint, metres];
      }
    }
    return nearest && approach(walls, nearest, to, waypoints.radius);
  }

  neighboursOf(region: Region): readonly Region[] {
    if (!region.patch.isLinked) this.link(region.patch);
    return region.neighbours;
  }

  /** Regions of an area among which is the nearest to a point. If any is close to it, the rest need not be looked at. */
  private nearestOf(area: Area, at: Vec): Region[] {
    const { walls } = this;
    if (area.regions.length < MANY_REGIONS) return area.regions;
    const [column, row] = [walls.columnOf(at.x) >> SHIFT, walls.rowOf(at.y) >> SHIFT];
    const close: Region[] = [];
    for (let down = -CLOSE; down <= CLOSE; down++)
      for (let across = -CLOSE; across <= CLOSE; across++)
        for (const region of this.patches.get(pairKey(column + across, row + down))?.regions ?? [])
          if (this.areaOf(region) === area) close.push(region);
    return close.some((region) => distance(region, at) < (CLOSE * SIDE - 2) * walls.square)
      ? close
      : area.regions;
  }

  private regionOf(column: number, row: number): Region | undefined {
    const { regions, numbers } = this.patch(column >> SHIFT, row >> SHIFT);
    return regions[numbers[squareIndex(column, row)] - 1];
  }

  private areaOf(start: Region): Area {
    const { endless } = this;
    if (start.area?.version === endless.version) return start.area;
    const area = (start.area = { version: endless.version, regions: [start] });
    const { regions } = area;
    let isEndless = false;
    for (let next = 0; next < regions.length && !isEndless; next++) {
      for (const neighbour of this.neighboursOf(regions[next])) {
        if (neighbour.area === area) continue;
        isEndless ||= neighbour.area === endless || regions.length >= this.walls.source.areaLimit;
        neighbour.area = area;
        regions.push(neighbour);
      }
    }
    if (!isEndless) return area;
    for (const region of regions) region.area = endless;
    return endless;
  }

  private link(patch: RegionPatch): void {
    for (const region of patch.regions) region.neighbours = [];
    for (let side = 0; side < 9; side++) {
      if (side === 4) continue;
      const other = this.patch(patch.column + (side % 3) - 1, patch.row + Math.floor(side / 3) - 1);
      forEachCrossing(patch, other, side, (own, beyond) => {
        const { neighbours } = patch.regions[own - 1];
        if (!neighbours.includes(other.regions[beyond - 1])) neighbours.push(other.regions[beyond - 1]);
      });
    }
    patch.isLinked = true;
  }

  private patch(column: number, row: number): RegionPatch {
    const known = this.patches.get(pairKey(column, row));
    if (known) return known;
    const bare = this.bare?.patch(column, row);
    const { joins, numbers, middles } = bare
      ? this.withObstacles(bare)
      : regionsOf(this.bareJoins(column, row));
    const slowness = bare ? bare.slowness : crossingSlowness(this.walls, column, row, numbers);
    const patch: RegionPatch = {
      joins,
      numbers,
      middles,
      column,
      row,
      regions: [],
      isLinked: false,
      slowness,
    };
    patch.regions = middles.map((square, index) => {
      const { x, y } = this.waypoints.middle(
        column * SIDE + (square & (SIDE - 1)),
        row * SIDE + (square >> SHIFT),
      );
      return { x, y, patch, number: index + 1, neighbours: [], area: undefined };
    });
    this.patches.set(pairKey(column, row), patch);
    return patch;
  }

  private bareJoins(column: number, row: number): Joins {
    const { walls, waypoints, quickJoins } = this;
    if (quickJoins) return quickJoins(column, row);
    const { x, y } = waypoints.middle(column * SIDE + SIDE / 2, row * SIDE + SIDE / 2);
    if (walls.clearance(x, y) > waypoints.radius + (SIDE / 2 + 1.1) * Math.SQRT2 * walls.square)
      return ALL_JOINED;
    return ALL_JOINED.map((_, square) =>
      waypoints.joins(column * SIDE + (square & (SIDE - 1)), row * SIDE + (square >> SHIFT)),
    );
  }

  private withObstacles(bare: RegionPatch): PatchRegions {
    const { walls, waypoints } = this;
    const range = waypoints.radius + INFLUENCE * walls.square;
    const boxes = bare.middles.length > 0 ? walls.obstaclesNear(bare.column, bare.row, range) : [];
    if (boxes.length === 0) return bare;
    return regionsOf(
      bare.joins.map((joins, square) => {
        const column = bare.column * SIDE + (square & (SIDE - 1));
        const row = bare.row * SIDE + (square >> SHIFT);
        const { x, y } = waypoints.middle(column, row);
        const isNear = ({ min, max }: Box): boolean =>
          squaredGap(x, min.x, max.x) + squaredGap(y, min.y, max.y) < range * range;
        return joins !== 0 && boxes.some(isNear) ? waypoints.joins(column, row) : joins;
      }),
    );
  }
}
