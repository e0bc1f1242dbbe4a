import { expect } from "vitest";
import { createBattle, restoreBattle } from "../index.ts";

/** Unwraps a result that must be ok. */
export function ok(result) {
  expect(result).toMatchObject({ ok: true });
  return result;
}

export const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export const centreOf = (points) => ({
  x: points.reduce((sum, point) => sum + point.x, 0) / points.length,
  y: points.reduce((sum, point) => sum + point.y, 0) / points.length,
});

/** A battle, and every event that it has published. `of(type)` filters them. */
export function watched(config = {}) {
  const battle = createBattle(config);
  const events = [];
  battle.events$.subscribe((event) => events.push(event));
  // The errors are in `events`, and need not be printed.
  battle.on("log", () => undefined);
  return { battle, events, of: (type) => events.filter((event) => event.type === type) };
}

export const membersOf = (battle, squad) => battle.squad(squad).members.map((id) => battle.unit(id));

/** Ticks until `done()`, and returns the seconds that took. `each` runs after every tick. */
export function tickUntil(battle, done, seconds, each = () => undefined) {
  const start = battle.ticks;
  while (!done()) {
    if (battle.ticks - start >= seconds * battle.settings.tickRate)
      throw new Error(`Not done after ${seconds} s`);
    battle.tick();
    each();
  }
  return (battle.ticks - start) / battle.settings.tickRate;
}

/** The least distance between any two points. */
export function leastGap(points) {
  const sorted = points.toSorted((a, b) => a.x - b.x);
  let least = Infinity;
  for (let a = 0; a < sorted.length; a++) {
    for (let b = a + 1; b < sorted.length && sorted[b].x - sorted[a].x < least; b++)
      least = Math.min(least, gap(sorted[a], sorted[b]));
  }
  return least;
}

/** Checks that a copy restored now has the same hash as the battle, now and `ticks` later. */
export function expectRestores(battle, ticks, options = {}) {
  const copy = restoreBattle(battle.snapshot(), options);
  expect(copy.hash()).toBe(battle.hash());
  battle.tick(ticks);
  copy.tick(ticks);
  expect(copy.hash()).toBe(battle.hash());
}
