import type { Box, Obstacle, Outline } from "../../model/terrain.ts";
import type { Vec } from "../../model/vec.ts";

/** Metres. `clearance` reports no more than this. */
export const FAR = 16;
/** Metres. The radii that paths and spots are found for. */
export const LEAST_RADIUS = 0.01;
export const MOST_RADIUS = FAR / 2;

/**
 * A battle's terrain with its obstacles laid over it. Every answer depends on those two alone, never on what
 * was asked before, so that a restored battle gets the same answers. Nothing beyond the coordinate limit is ground.
 */
export interface Ground {
  /** A plain with no obstacles: callers may skip every query. */
  readonly isOpen: boolean;
  readonly bounds: Box | undefined;
  setObstacles(obstacles: readonly Obstacle[]): void;
  isWalkable(x: number, y: number): boolean;
  /** Undefined on ground that has no heights. It gives undefined where a host's terrain fails. */
  readonly heightAt?: (at: Vec) => number | undefined;
  /** What is wrong with a host's terrain, if it fails near a point and shows no ground there at all. */
  faultNear(at: Vec): string | undefined;
  /** Metres to the nearest wall: 0 inside one, and never above the truth. Allocates nothing. */
  clearance(x: number, y: number): number;
  /** How far, up to `most`, a point can go along the unit vector (dx, dy) before it meets a wall. */
  reach(x: number, y: number, dx: number, dy: number, most: number): number;
  /** Whether a disc can go straight from a to b. An end that is itself nearer than `radius` to a wall does not count. */
  isClear(ax: number, ay: number, bx: number, by: number, radius: number): boolean;
  /** Shortens or turns `step`, in place, so that a disc at (x, y) slides along walls and never enters one. */
  slide(x: number, y: number, step: Vec, radius: number): void;
  /** The nearest point where a disc fits: `at` itself if it does. Null where there is no ground at all. */
  nearestSpot(at: Vec, radius: number): Vec | null;
  /**
   * Points where a disc fits, at least `gap` apart, flooding out from `from` without crossing a wall,
   * nearest first. It ends when the ground does.
   */
  spotsAround(from: Vec, radius: number, gap: number): Iterable<Vec>;
  /** The same ground less the trees that bodies of this radius can pass on every side. With null, it keeps them. */
  clearing(radius: number | null): Clearing;
  /** The share of their speed at which units cross the ground. Undefined where that is 1 everywhere. Allocates nothing. */
  readonly speedAt?: (x: number, y: number) => number;
  /** What a straight line takes a squad of this half-width, as the metres that it would cover at full speed. */
  costAlong(a: Vec, b: Vec, halfWidth: number): number;
  /** Labels the terrain for bodies of these radii now, so that no tick has to. Battles on one terrain share the work. */
  prepare(radii: Iterable<number>): void;
  /**
   * Whether a disc can walk from one point to another, or to beside it if it is near a wall. It takes no search. On
   * ground with no known end, two areas that are both very large are taken to be joined.
   */
  canReach(from: Vec, to: Vec, radius: number): boolean;
  /** `to` if a disc can reach it, and otherwise the nearest point that it can. */
  nearestReachable(from: Vec, to: Vec, radius: number): Vec;
  /** About how far a disc has to walk: closely for a short way, and to within some 10 m a turn for a long one. Infinity where it cannot get there. */
  walkingDistance(from: Vec, to: Vec, radius: number): number;
  /** A quick sketch of the way to the nearest point that can be reached. Only its ends are exact: it may cut walls. */
  roughPath(from: Vec, to: Vec, radius: number): Vec[];
  /**
   * Begins a search for the quickest way. Several may be under way at once. A squad gives its `halfWidth`: its path
   * keeps that far from slow ground where it can and, if it is long, is found a leg at a time.
   */
  search(from: Vec, to: Vec, radius: number, halfWidth?: number): Search;
  /** Begins a search in which some more ground is blocked. Nothing guides it, so it suits only a short way. */
  searchAvoiding(from: Vec, to: Vec, radius: number, blocked: readonly Outline[]): Search;
}

/** Ground from which trees have been taken out. A tree is any small wall that stands by itself. */
export type Clearing = Pick<Ground, "clearance" | "isClear"> & {
  /** The trees that were taken out of a square round a point. */
  treesNear(at: Vec, within: number): Box[];
};

/** A path search that is spread over ticks. One call of n steps equals any calls that add up to n. */
export interface Search {
  /** Works for at most `steps`, and returns how many it used. A step is about one cell's worth of A*. */
  advance(steps: number): number;
  /** Set once the search has ended. */
  readonly found: FoundPath | undefined;
  /** Hands back working memory. Call it once, ended or not. */
  release(): void;
}

/** Both ends included. Where the goal cannot be reached, the path ends as near to it as a disc can get. */
export type FoundPath = {
  points: Vec[];
  reached: boolean;
  /** Where `points` is only the first leg: a sketch of the rest, whose last point is exact. */
  beyond?: Vec[];
};
