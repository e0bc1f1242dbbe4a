import { expect } from "vitest";
import { ok, watched } from "../battles.ts";

export const at = (x, y) => ({ x, y });
export const move = (x, y, more = {}) => ({ type: "move", to: at(x, y), ...more });

/** A watched battle with short ways to make and order squads, and to read its error log. */
export function company(config = {}) {
  const { battle, events, of } = watched(config);
  return {
    battle,
    events,
    of,
    squad: (id, spec = {}) =>
      ok(
        battle.createSquad({
          id,
          side: "blue",
          at: at(0, 0),
          ...(spec.members || spec.definition ? {} : { size: 4 }),
          ...spec,
        }),
      ),
    command: (squad, order) => ok(battle.command({ squad }, order)).order,
    errors: () => of("log").flatMap(({ level, message }) => (level === "error" ? [message] : [])),
  };
}

/** Checks that a request is refused for a reason, and leaves the battle as it was. */
export function expectRefused(battle, reason, request, message = /./) {
  const before = battle.hash();
  expect(request()).toMatchObject({ ok: false, reason, message: expect.stringMatching(message) });
  expect(battle.hash()).toBe(before);
}

/** A point moved along an intent for some seconds. */
export function stepAlong(position, { via, position: goal, speed, shouldMove }, seconds) {
  const { x, y } = via ?? goal;
  const share = shouldMove
    ? Math.min(1, (speed * seconds) / (Math.hypot(x - position.x, y - position.y) || 1))
    : 0;
  return at(position.x + (x - position.x) * share, position.y + (y - position.y) * share);
}

/** A driver that walks straight, and keeps a ledger of whom it holds. A broken pairing lands in `faults`. */
export function ledgerDriver() {
  const held = new Map();
  const faults = [];
  const driver = {
    acquire(unit, squad) {
      if (held.has(unit)) faults.push(`${unit} acquired twice`);
      held.set(unit, squad);
    },
    apply: (units, { squad, seconds }) =>
      units.map(({ id, position, intent }) => {
        if (held.get(id) !== squad) faults.push(`${id} driven unacquired`);
        return { unit: id, at: stepAlong(position, intent, seconds) };
      }),
    release(unit, squad) {
      if (held.get(unit) !== squad) faults.push(`${unit} released unacquired`);
      held.delete(unit);
    },
  };
  return { driver, held, faults };
}
