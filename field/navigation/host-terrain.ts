import * as z from "zod";
import { NO_Z } from "../../model/axes.ts";
import { GROUND_SPEEDS } from "../../model/ground-speeds.ts";
import { describeCause, syncResult } from "../../model/host-code.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Terrain } from "../../model/terrain.ts";
import { printable } from "../../model/text.ts";
import { clamp, distance, mean, type Vec } from "../../model/vec.ts";
import { pathLength } from "../../rules/polyline.ts";
import { isClear } from "./disc.ts";
import type { FoundPath } from "./ground.ts";
import { PatchCache } from "./patch-cache.ts";
import { SIDE } from "./patch.ts";
import { searchPath, type SearchOptions } from "./path-search.ts";
import { Slowness } from "./slowness.ts";
import { fitted } from "./spots.ts";
import type { Work } from "./stepped-search.ts";
import { boxWalls, isInWorld, PLAIN, type GroundSpeeds, type WallSource } from "./wall-source.ts";
import type { Walls } from "./walls.ts";

/** Samples a metre: enough that a wall 0.2 m thick has no holes at any angle. */
const SAMPLES = 8;
/** Samples along the side of a block that one call of the host's `clearance` may cover. */
const BLOCK = 16;
/** Metres by which sampling may misplace a wall. */
const SAMPLING_ERROR = 0.1;

/** Points along each side of the squares in which `faultNear` looks for ground, and metres between the near ones. */
const PROBES = 33;
const PROBE_GAP = 4;

/** Samples of `speedAt` a metre, and along the side of a patch; and patches of them that are remembered. */
const SPEED_SAMPLES = 2;
const SPEED_SIDE = SIDE * SPEED_SAMPLES;
const SPEED_PATCHES = 4096;

const point = z.object({ x: z.number(), y: z.number(), z: z.never(NO_Z).optional() });
const schemas = {
  heightAt: z.number(),
  speedAt: z.number().positive(),
  clearance: z.number().or(z.literal(Infinity)),
  findPath: z
    .array(point.refine(({ x, y }) => isInWorld(x, y)))
    .min(1)
    .nullable(),
  bounds: z
    .object({ min: point, max: point })
    .refine(({ min, max }) => min.x <= max.x && min.y <= max.y)
    .optional(),
};
const EXPECTED = {
  isWalkable: "true or false",
  clearance: "a number of metres",
  heightAt: "a finite number of metres",
  speedAt: "a share of speed above 0",
  findPath: `null or a list of { x, y } within ±${LIMITS.coordinate} m`,
  bounds: "{ min, max }, each an { x, y }",
};

const threw = (error: unknown): string => `threw: ${printable(describeCause(error))}`;

/** A host's path is given up for one of our own where slow ground makes it take this many times as long. */
const MUCH_SLOWER = 1.05;

/** The highest speed found on a lattice that covers two points, and as far again to each side. */
function fastestProbed(speedAt: GroundSpeeds["at"], a: Vec, b: Vec): number {
  const count = Math.min(PROBES, Math.ceil(distance(a, b)));
  const gap = (2 * distance(a, b)) / (count || 1);
  const middle = mean([a, b]);
  let fastest = 1;
  for (let probe = 0; probe < count * count; probe++) {
    const [across, down] = [(probe % count) - count / 2, Math.floor(probe / count) - count / 2];
    // Slanted, so that a road along an axis cannot lie between its rows.
    const [x, y] = [across + down / count, down + across / count];
    fastest = Math.max(fastest, speedAt(middle.x + x * gap, middle.y + y * gap));
  }
  return fastest;
}

/** Wraps a host's terrain. A throw or a bad answer counts as wall, and is reported once for each method. */
export class HostTerrain implements WallSource {
  readonly origin = PLAIN.origin;
  readonly square = 1;
  readonly visitLimit = 300_000;
  readonly areaLimit = 128;
  readonly speeds: GroundSpeeds | undefined;
  readonly bounds: WallSource["bounds"];
  private readonly faults = new Map<string, string>();

  constructor(
    private readonly terrain: Terrain,
    private readonly onFault?: (message: string) => void,
  ) {
    this.bounds = this.ask("bounds", () => terrain.bounds);
    this.speeds = terrain.speedAt && this.sampledSpeeds();
  }

  isWalkable(x: number, y: number): boolean {
    return this.probe(x, y) === true;
  }

  heightAt(at: Vec): number | undefined {
    return this.ask("heightAt", () => this.terrain.heightAt?.({ ...at }));
  }

  /** A search for ground that is not there takes millions of calls, so a coarse look comes first. */
  faultNear(at: Vec): string | undefined {
    if (this.isWalkable(at.x, at.y)) return undefined;
    const reach = (PROBE_GAP * (PROBES - 1)) / 2;
    const near = { min: { x: at.x - reach, y: at.y - reach }, max: { x: at.x + reach, y: at.y + reach } };
    let fault: string | undefined;
    for (const { min, max } of this.bounds ? [near, this.bounds] : [near]) {
      for (let probe = 0; probe < PROBES * PROBES; probe++) {
        const answer = this.probe(
          min.x + ((max.x - min.x) * (probe % PROBES)) / (PROBES - 1),
          min.y + ((max.y - min.y) * Math.floor(probe / PROBES)) / (PROBES - 1),
        );
        if (answer === true) return undefined;
        if (answer !== false) fault ??= answer;
      }
    }
    return fault;
  }

  boxesIn(column: number, row: number): number[] {
    const side = SIDE * SAMPLES;
    const blocks = side / BLOCK;
    const isOpen = Array.from({ length: blocks * blocks }, (_, block) => {
      const x = (column * side + ((block % blocks) + 0.5) * BLOCK) / SAMPLES;
      const y = (row * side + (Math.floor(block / blocks) + 0.5) * BLOCK) / SAMPLES;
      if (!this.isWalkable(x, y)) return false;
      const room = this.ask("clearance", () =>
        this.terrain.clearance ? this.terrain.clearance({ x, y }) : 0,
      );
      return (room ?? 0) > BLOCK / SAMPLES;
    });
    return boxWalls(this.origin, 1 / SAMPLES, column * side, row * side, side, (c, r) => {
      const block = (((r - row * side) / BLOCK) | 0) * blocks + (((c - column * side) / BLOCK) | 0);
      return !isOpen[block] && !this.isWalkable((c + 0.5) / SAMPLES, (r + 0.5) / SAMPLES);
    });
  }

  /** The host's path if the disc can follow it, and no other is much quicker; else a path of our own. */
  *searchPath(walls: Walls, from: Vec, to: Vec, radius: number, options: SearchOptions): Work<FoundPath> {
    const points = yield* this.hostPath(walls, from, to, radius);
    const slowness =
      this.speeds &&
      new Slowness(this.speeds, this.square, options.halfWidth ?? 0, 1 / this.speeds.fastestAround(from, to));
    const costOf = (path: Vec[]): number =>
      path.slice(1).reduce((sum, next, leg) => sum + (slowness?.along(path[leg], next) ?? 0), 0);
    if (points && costOf(points) <= MUCH_SLOWER * pathLength(points) * (slowness?.least ?? 1))
      return { points, reached: true };
    const own = yield* searchPath(walls, from, to, radius, options);
    const isQuicker = !points || (own.reached && costOf(points) > MUCH_SLOWER * costOf(own.points));
    return isQuicker ? own : { points, reached: true };
  }

  /** With its turns moved off the walls. Undefined if the disc cannot follow it. */
  private *hostPath(walls: Walls, from: Vec, to: Vec, radius: number): Work<Vec[] | undefined> {
    const hasEnds =
      walls.isWalkable(from.x, from.y) && walls.isWalkable(to.x, to.y) && fitted(walls, to, radius);
    const path =
      hasEnds && this.ask("findPath", () => this.terrain.findPath({ ...from }, { ...to }, { radius }));
    yield 16;
    if (path) {
      const turns = path.filter((turn) => distance(turn, from) > 0 && distance(turn, to) > 0);
      const points = [{ ...from }];
      for (const turn of [...turns, to]) {
        const last = points[points.length - 1];
        const next = turn === to ? { ...to } : fitted(walls, turn, radius);
        if (!next || !isClear(walls, last.x, last.y, next.x, next.y, Math.max(0, radius - SAMPLING_ERROR)))
          break;
        points.push(next);
        yield 1 + Math.floor(distance(last, next));
      }
      if (points.length === turns.length + 2) return points;
    }
    return undefined;
  }

  /** A bad answer counts as full speed. */
  private sampledSpeeds(): GroundSpeeds {
    const samples = new PatchCache(SPEED_PATCHES, () => new Float64Array(SPEED_SIDE * SPEED_SIDE));
    const at = (x: number, y: number): number => {
      if (!isInWorld(x, y)) return 1;
      const [column, row] = [Math.floor(x * SPEED_SAMPLES), Math.floor(y * SPEED_SAMPLES)];
      const known = samples.get(Math.floor(column / SPEED_SIDE), Math.floor(row / SPEED_SIDE));
      const index = (row & (SPEED_SIDE - 1)) * SPEED_SIDE + (column & (SPEED_SIDE - 1));
      if (known[index] === 0) {
        const middle = { x: (column + 0.5) / SPEED_SAMPLES, y: (row + 0.5) / SPEED_SAMPLES };
        const isGround = this.isWalkable(middle.x, middle.y);
        const speed = isGround ? this.ask("speedAt", () => this.terrain.speedAt?.(middle)) : undefined;
        known[index] = clamp(speed ?? 1, GROUND_SPEEDS.least, GROUND_SPEEDS.most);
      }
      return known[index];
    };
    return { at, fastestAround: (a, b) => fastestProbed(at, a, b) };
  }

  /** Whether a point is walkable, or else the fault. It does not use `ask`, since it runs 64 times a square metre. */
  private probe(x: number, y: number): boolean | string {
    const { bounds } = this;
    if (!isInWorld(x, y)) return false;
    if (bounds && (x < bounds.min.x || x > bounds.max.x || y < bounds.min.y || y > bounds.max.y))
      return false;
    try {
      const answer: unknown = this.terrain.isWalkable({ x, y });
      if (typeof answer === "boolean") return answer;
      syncResult(answer);
      return this.report("isWalkable");
    } catch (error) {
      return this.report("isWalkable", threw(error));
    }
  }

  private ask<K extends keyof typeof schemas>(
    member: K,
    call: () => unknown,
  ): z.infer<(typeof schemas)[K]> | undefined {
    try {
      const answer = schemas[member].safeParse(syncResult(call()));
      if (answer.success) return answer.data as z.infer<(typeof schemas)[K]>;
      const hasZ = answer.error.issues.some(({ message }) => message === NO_Z);
      this.report(member, hasZ ? `gave a z: ${NO_Z}` : undefined);
    } catch (error) {
      this.report(member, threw(error));
    }
    return undefined;
  }

  /** Returns the member's first fault, which is the only one that is reported. */
  private report(member: keyof typeof EXPECTED, fault = `must give ${EXPECTED[member]}`): string {
    const known = this.faults.get(member);
    if (known !== undefined) return known;
    const message = `The terrain's ${member} ${fault}`;
    this.faults.set(member, message);
    this.onFault?.(message);
    return message;
  }
}
