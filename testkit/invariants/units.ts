import type { Obstacle, UnitView, Vec } from "../../index.ts";
import { quote } from "../../model/text.ts";
import { distance, length } from "../../model/vec.ts";
import { formatPoint } from "../../model/format.ts";
import { isWithin } from "../../model/outline.ts";
import type { Invariant, Moment } from "../invariant.ts";

const isPoint = ({ x, y }: Vec): boolean => Number.isFinite(x + y);
const isFacing = ({ x, y }: Vec): boolean => Math.abs(length(x, y) - 1) < 1e-6;

function badNumberOf({ position, facing, intent, height = 0, health = 1 }: UnitView): string | undefined {
  if (!isPoint(position) || !Number.isFinite(height)) return "position";
  if (!isFacing(facing)) return "facing";
  if (intent && !(isPoint(intent.position) && intent.speed >= 0)) return "intent";
  if (!(health > 0 && health <= 1)) return "health";
}

export const finiteNumbers: Invariant = {
  name: "finite-numbers",
  about: "Every position and speed is finite, every facing is a unit vector, and health is from 0 to 1.",
  check({ units, squads }) {
    for (const unit of units.values()) {
      const field = badNumberOf(unit);
      if (field) return `the ${field} of unit ${quote(unit.id)} is unsound: ${JSON.stringify(unit)}`;
    }
    for (const { id, centre, facing, path } of squads.values()) {
      if (!isPoint(centre) || !isFacing(facing) || !path.every(isPoint))
        return `squad ${quote(id)} is unsound: ${JSON.stringify({ centre, facing, path })}`;
    }
  },
};

/** Whether the built-in walker moves a unit. The positions that a host gives are not checked. */
export const isWalked = ({ battle, squads, innerRequests }: Moment, { squad }: UnitView): boolean =>
  !innerRequests.some(({ type }) => type === "setPosition" || type === "setPositions") &&
  battle.settings.movement === "builtin" &&
  (squad === null || squads.get(squad)?.driver === undefined);

export const nobodyInAWall: Invariant = {
  name: "nobody-in-a-wall",
  about: "No unit that the walker moves comes to be in a wall or an obstacle.",
  watch() {
    let obstacles: Obstacle[] = [];
    return (now) => {
      const { battle, units, before, cause } = now;
      if (cause.type === "request" || now.innerRequests.length > 0) obstacles = battle.obstacles();
      const isFree = (at: Vec): boolean =>
        battle.terrain?.isWalkable(at) !== false && !obstacles.some((obstacle) => isWithin(obstacle, at, 0));
      for (const unit of units.values()) {
        if (isFree(unit.position) || !isWalked(now, unit)) continue;
        const was = before.units.get(unit.id);
        // A driver may have left it there.
        const wasStuck =
          was && !isFree(was.position) && !(cause.type === "request" && cause.request.type === "addObstacle");
        if (!wasStuck) return `unit ${quote(unit.id)} is in a wall, at ${formatPoint(unit.position)}`;
      }
    };
  },
};

/** Rounding may add this share to a speed. */
const ROUNDING = 1 + 1e-6;

export const speedLimits: Invariant = {
  name: "speed-limits",
  about:
    "No intent is faster than its unit's top speed, and the walker moves nobody faster, unless by a teleport.",
  check(now) {
    const { battle, units, before, cause, events } = now;
    for (const unit of units.values()) {
      const { id, intent, topSpeed, position } = unit;
      if (intent && intent.speed > topSpeed * ROUNDING)
        return `unit ${quote(id)} is asked for ${intent.speed} m/s, past its top speed of ${topSpeed}`;
      const was = cause.type === "tick" && before.units.get(id);
      if (!was) continue;
      const speed = distance(was.position, position) * battle.settings.tickRate;
      if (speed <= Math.max(topSpeed, was.topSpeed) * ROUNDING || !isWalked(now, unit)) continue;
      if (
        !events.some((it) => (it.type === "unit.teleported" || it.type === "unit.spawned") && it.unit === id)
      )
        return `unit ${quote(id)} moved at ${speed} m/s, past its top speed of ${topSpeed}`;
    }
  },
};
