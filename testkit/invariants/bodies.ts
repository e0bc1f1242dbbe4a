import type { Body, UnitView } from "../../index.ts";
import { formatNumber } from "../../model/format.ts";
import { quote } from "../../model/text.ts";
import { distance, dot } from "../../model/vec.ts";
import type { Invariant, Moment } from "../invariant.ts";
import { MotionMeter, overlapsOf, SMOOTH } from "../motion.ts";
import { isWalked } from "./units.ts";

/** The share of their radii that allies keep even where they squeeze past each other. */
const SQUEEZED = 0.45;

/** What rounding may add to a share. */
const ROUNDING = 1e-4;

/** Moves. The shares of a battle with fewer are taken of this many, since one bump would be a large share of a few. */
const FAIR_SAMPLE = 20_000;

/** How a unit was before a tick in which the walker alone moved it, and its size stayed the same. */
function walkedFrom(now: Moment, unit: UnitView): UnitView | undefined {
  const was = now.before.units.get(unit.id);
  const wasPut = now.events.some(
    (it) => (it.type === "unit.teleported" || it.type === "unit.spawned") && it.unit === unit.id,
  );
  const isSame = was?.radius === unit.radius;
  return isSame && !wasPut && isWalked(now, unit) ? was : undefined;
}

/** Looks up the body that a unit has now. */
function bodyFinder(): (now: Moment, unit: UnitView) => Body {
  let troops: Map<string, Record<"onFoot" | "riding", Body>> | undefined;
  return ({ battle }, { troop, mount }) => {
    troops ??= new Map(battle.troops().map((it) => [it.name, it]));
    return troops.get(troop)?.[mount?.ridden ? "riding" : "onFoot"] as Body;
  };
}

export const bodiesKeepApart: Invariant = {
  name: "bodies-keep-apart",
  about:
    "The walker takes nobody into an enemy or a neutral, nor nearer to an ally than 45% of their two radii.",
  check(now) {
    const { battle, cause, units } = now;
    if (cause.type !== "tick") return;
    const { ids } = battle.bulk.roster();
    for (const overlap of overlapsOf(battle.bulk.peek())) {
      const [a, b] = [overlap.a, overlap.b].map((row) => units.get(ids[row] ?? ""));
      if (!a || !b) continue;
      const least = battle.relation(a.side, b.side) === "ally" ? SQUEEZED : 1;
      if (overlap.share > least - ROUNDING) continue;
      const [wasA, wasB] = [walkedFrom(now, a), walkedFrom(now, b)];
      // Two who were put on top of each other are free to get apart, whichever way that is.
      if (wasA && wasB && distance(wasA.position, wasB.position) > (least - ROUNDING) * (a.radius + b.radius))
        return `units ${quote(a.id)} and ${quote(b.id)} have come within ${(100 * overlap.share).toFixed(2)}% of their radii`;
    }
  },
};

export const weightLimits: Invariant = {
  name: "weight-limits",
  about: "No intent speeds up, and no unit turns, faster than its troop can.",
  watch() {
    const bodyOf = bodyFinder();
    return (now) => {
      if (now.cause.type !== "tick") return;
      const { tickRate } = now.battle.settings;
      for (const unit of now.units.values()) {
        const was = walkedFrom(now, unit);
        if (!was?.intent || !unit.intent || was.mount?.ridden !== unit.mount?.ridden) continue;
        const { acceleration, turnRate } = bodyOf(now, unit);
        const gain = (unit.intent.speed - was.intent.speed) * tickRate;
        if (gain > acceleration * (1 + ROUNDING))
          return `unit ${quote(unit.id)} is asked to speed up at ${formatNumber(gain)} m/s², past its troop's ${acceleration}`;
        const turn = (Math.acos(Math.min(1, dot(was.facing, unit.facing))) * tickRate * 180) / Math.PI;
        if (turn > turnRate * (1 + ROUNDING))
          return `unit ${quote(unit.id)} turned at ${formatNumber(turn)}° a second, past its troop's ${turnRate}`;
      }
    };
  },
};

export const nobodyShakes: Invariant = {
  name: "nobody-shakes",
  about:
    "Of the walker's moves in a battle, at most 0.02% reverse the one before, and 1% change it by over 30 m/s².",
  watch() {
    const meter = new MotionMeter();
    const bodyOf = bodyFinder();
    return (now) => {
      const { battle, cause, units, before } = now;
      if (cause.type === "end") {
        const { moves, ...shares } = meter.motion;
        for (const measure of ["reversals", "jolts"] as const) {
          const count = Math.round(shares[measure] * moves);
          if (count > SMOOTH[measure] * Math.max(moves, FAIR_SAMPLE))
            return `${count} of ${moves} moves were ${measure}`;
        }
      }
      for (const unit of units.values()) {
        const was = before.units.get(unit.id);
        const isLeftOut =
          cause.type === "tick"
            ? !walkedFrom(now, unit) || !meter.canJudge(bodyOf(now, unit), battle)
            : was && (distance(was.position, unit.position) > 0 || was.topSpeed !== unit.topSpeed);
        if (isLeftOut) meter.forget(unit.id);
      }
      if (cause.type === "tick") meter.sample(battle);
    };
  },
};
