import type { Box, Obstacle, Outline, Terrain } from "../../model/terrain.ts";
import { clamp, distance, type Vec } from "../../model/vec.ts";
import { isClear, slide } from "./disc.ts";
import { gridWalls } from "./grid-terrain.ts";
import { LEAST_RADIUS, MOST_RADIUS, type Clearing, type Ground, type Search } from "./ground.ts";
import { HostTerrain } from "./host-terrain.ts";
import { searchPath } from "./path-search.ts";
import { Slowness } from "./slowness.ts";
import { nearestSpot, spotsAround } from "./spots.ts";
import { steppedSearch } from "./stepped-search.ts";
import { PLAIN } from "./wall-source.ts";
import { Walls } from "./walls.ts";
import { Ways } from "./ways.ts";

/** Metres a slide, for a disc that walks out of a wall that has closed on it. */
const ESCAPE_STEP = 0.2;

/** Metres that a body needs to spare, to pass between a tree and the next wall. */
const TREE_ROOM = 0.3;

/** One battle's ground. With no terrain it is the open plain. `onFault` hears of a host's terrain misbehaving. */
export function createGround(terrain: Terrain | undefined, onFault?: (message: string) => void): Ground {
  if (!terrain) return new WalledGround(new Walls(PLAIN));
  const grid = gridWalls(terrain);
  if (grid) return new WalledGround(grid, terrain.heightAt?.bind(terrain));
  const host = new HostTerrain(terrain, onFault);
  return new WalledGround(new Walls(host), terrain.heightAt && ((at) => host.heightAt(at)));
}

const searchable = (radius: number): number => clamp(radius, LEAST_RADIUS, MOST_RADIUS);

class WalledGround implements Ground {
  isOpen: boolean;
  readonly bounds: Box | undefined;
  readonly speedAt: Ground["speedAt"];
  private walls: Walls;
  private obstacles: readonly Obstacle[] = [];
  private readonly walled: Walls;
  private readonly ways: Ways;

  constructor(
    private readonly bare: Walls,
    readonly heightAt?: Ground["heightAt"],
  ) {
    this.walls = bare;
    this.walled = new Walls(bare.source, bare);
    this.ways = new Ways(bare);
    this.speedAt = bare.source.speeds?.at;
    this.bounds = bare.source.bounds;
    this.isOpen = bare.source === PLAIN;
  }

  setObstacles(obstacles: readonly Obstacle[]): void {
    const { bare } = this;
    this.obstacles = obstacles;
    this.isOpen = bare.source === PLAIN && obstacles.length === 0;
    this.walls = obstacles.length === 0 ? bare : this.walled;
    this.ways.setWalls(this.walls, this.walled.setObstacles(obstacles));
  }

  isWalkable(x: number, y: number): boolean {
    return this.walls.isWalkable(x, y);
  }

  faultNear(at: Vec): string | undefined {
    return this.bare.source.faultNear?.(at);
  }

  clearance(x: number, y: number): number {
    return this.walls.clearance(x, y);
  }

  reach(x: number, y: number, dx: number, dy: number, most: number): number {
    return dx === 0 && dy === 0 ? most : this.walls.sweep(x, y, dx, dy, most, 0);
  }

  isClear(ax: number, ay: number, bx: number, by: number, radius: number): boolean {
    return isClear(this.walls, ax, ay, bx, by, Math.min(radius, MOST_RADIUS));
  }

  slide(x: number, y: number, step: Vec, radius: number): void {
    if (slide(this.walls, x, y, step, radius)) return;
    const out = this.nearestSpot({ x, y }, radius) ?? { x, y };
    const share = Math.min(1, ESCAPE_STEP / distance({ x, y }, out));
    step.x = (out.x - x) * share;
    step.y = (out.y - y) * share;
  }

  nearestSpot(at: Vec, radius: number): Vec | null {
    return nearestSpot(this.walls, at, searchable(radius));
  }

  spotsAround(from: Vec, radius: number, gap: number): Iterable<Vec> {
    return spotsAround(this.walls, from, searchable(radius), gap);
  }

  clearing(radius: number | null): Clearing {
    // In half metres, so that most troops share the work.
    const walls =
      radius === null ? this.walls : this.walls.withoutTrees(Math.ceil(2 * (2 * radius + TREE_ROOM)) / 2);
    return {
      clearance: (x, y) => walls.clearance(x, y),
      isClear: (ax, ay, bx, by, body) => isClear(walls, ax, ay, bx, by, Math.min(body, MOST_RADIUS)),
      treesNear: (at, within) => walls.treesNear(at, within),
    };
  }

  costAlong(a: Vec, b: Vec, halfWidth: number): number {
    const { speeds, square } = this.bare.source;
    return speeds ? new Slowness(speeds, square, halfWidth).along(a, b) : distance(a, b);
  }

  prepare(radii: Iterable<number>): void {
    for (const radius of radii) this.ways.regions(searchable(radius));
  }

  canReach(from: Vec, to: Vec, radius: number): boolean {
    return this.isOpen || this.ways.canReach(from, to, searchable(radius));
  }

  nearestReachable(from: Vec, to: Vec, radius: number): Vec {
    return this.ways.nearestReachable(from, to, searchable(radius));
  }

  walkingDistance(from: Vec, to: Vec, radius: number): number {
    return this.isOpen ? distance(from, to) : this.ways.walkingDistance(from, to, searchable(radius));
  }

  roughPath(from: Vec, to: Vec, radius: number): Vec[] {
    return this.ways.roughPath(from, to, searchable(radius));
  }

  searchAvoiding(from: Vec, to: Vec, radius: number, blocked: readonly Outline[]): Search {
    const walls = new Walls(this.bare.source, this.bare);
    walls.setObstacles([...this.obstacles, ...blocked]);
    return steppedSearch(searchPath(walls, { ...from }, { ...to }, searchable(radius)));
  }

  search(from: Vec, to: Vec, radius: number, halfWidth?: number): Search {
    const { walls } = this;
    const { source } = walls;
    const regions = source.areaLimit < Infinity ? undefined : this.ways.regions(searchable(radius));
    const options = { regions, halfWidth, inLegs: halfWidth !== undefined };
    // Copied now, since the work begins at the first `advance`.
    const request = [
      walls,
      { x: from.x, y: from.y },
      { x: to.x, y: to.y },
      searchable(radius),
      options,
    ] as const;
    return steppedSearch(
      source instanceof HostTerrain ? source.searchPath(...request) : searchPath(...request),
    );
  }
}
