import type { Vec } from "./vec.ts";

/** Ground that never changes. Obstacles that come and go belong to the battle. */
export interface Terrain {
  /** What a snapshot knows this terrain by. */
  readonly id: string;
  isWalkable(at: Vec): boolean;
  /** Both ends included, or null where there is no way. `radius` defaults to a unit on foot. */
  findPath(from: Vec, to: Vec, options?: { radius?: number }): Vec[] | null;
  /** Metres to the nearest wall. */
  clearance?(at: Vec): number;
  /** Where the segment first meets a wall, or null. */
  raycast?(from: Vec, to: Vec): Vec | null;
  /** Metres above the plane. Units show it as `height`. */
  heightAt?(at: Vec): number;
  /** The share of their speed at which units cross the ground there, from 0.05 to 4. */
  speedAt?(at: Vec): number;
  /** The box that holds all walkable ground. */
  readonly bounds?: Box;
}

/** A rectangle whose sides run along the axes. */
export type Box = { min: Vec; max: Vec };

/** A box or, with `points`, a simple polygon and the box that holds it. */
export type Outline = Box & { points?: Vec[] };

/** Ground that is blocked for a while, such as a closed gate. */
export type Obstacle = Outline & { id: string };
