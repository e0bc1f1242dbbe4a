import fc from "fast-check";
import { expect, it } from "vitest";
import { restoreBattle } from "../../index.ts";
import { ok } from "../battles.ts";
import { at, company, ledgerDriver, move } from "./company.ts";

const pick = (list, index) => list[index % list.length];

/** Each turns three random numbers into a request, which may well be refused. */
const REQUESTS = [
  ({ a, b }) => ({
    type: "createSquad",
    side: pick(["blue", "red"], a),
    at: at(a - 20, b - 20),
    size: 1 + (b % 5),
    definition: pick([undefined, "small"], b),
  }),
  ({ squad, b }) => ({ type: "recruit", squad, members: [{ role: pick(["soldier", "medic"], b) }] }),
  ({ unit, b }) => ({ type: pick(["kill", "dismiss"], b), unit }),
  ({ unit, other }) => ({ type: "transfer", unit, to: other }),
  ({ squad, other }) => ({ type: "merge", into: squad, from: other }),
  ({ squad, members, b }) => ({ type: "split", squad, units: members.slice(b % 3) }),
  ({ squad }) => ({ type: "disband", squad }),
  ({ unit, b }) => ({ type: "setRole", unit, role: pick(["leader", "medic", "soldier"], b) }),
  ({ squad, b }) => ({ type: "setOwner", squad, owner: pick(["ann", "foe", null], b) }),
  ({ squad, b }) => ({ type: "setDriver", squad, driver: pick(["mine", null], b) }),
  ({ squad, b }) => ({
    type: "setBehaviour",
    squad,
    behaviour: pick(["guard", "patrol", "skirmish", null], b),
  }),
  ({ squad, b }) => ({ type: "command", squad, order: move(5 * (b % 3), 5, { queue: b > 25 }) }),
  ({ squad, b }) => ({
    type: "command",
    squad,
    order: { type: pick(["stop", "charge", "follow", "fallBack"], b), queue: b > 25 },
  }),
  ({ squad, b }) => ({
    type: "command",
    squad,
    order: { type: "shape", shape: pick(["wedge", "circle"], b) },
  }),
  ({ squad, b }) => ({
    type: "addModifier",
    squad,
    modifier: { hold: b > 20, speedShare: 0.5, ticks: 1 + b },
  }),
  ({ other, a, b }) => ({
    type: "assignTask",
    task: {
      side: pick(["blue", "red"], a),
      priority: b % 2,
      count: 1 + (a % 2),
      goal: b > 20 ? { type: "hold", at: at(a, b) } : { type: "attack", squad: other },
    },
  }),
  ({ b }) => ({ type: "cancelTask", task: `task-${1 + (b % 2)}` }),
];

function requestFor(battle, { kind, a, b }) {
  const squads = battle.squads();
  const { id: squad = "none", members = [] } = pick(squads, a) ?? {};
  return REQUESTS[kind]({
    a,
    b,
    squad,
    members,
    unit: pick(members, b) ?? "none",
    other: pick(squads, b)?.id ?? "none",
  });
}

const registryWith = (driver) => ({
  drivers: { mine: driver },
  definitions: {
    small: {
      capacity: 5,
      driver: "mine",
      behaviour: "guard",
      roles: { leader: { capacity: 1 }, soldier: {}, medic: { capacity: 1 } },
      slots: [{ where: "rearCentre", roles: ["medic"] }],
    },
  },
});

function expectSound(battle, { held, faults }) {
  const squads = battle.squads();
  const units = battle.units();
  const mirrored = squads.flatMap(({ id, side, formation, members }) =>
    members.map((unit) => [unit, id, side, formation]),
  );
  expect(units.map(({ id, squad, side, formation }) => [id, squad, side, formation]).sort()).toEqual(
    mirrored.sort(),
  );
  const slots = units.flatMap(({ slot }) => slot ?? []);
  expect(new Set(slots).size).toBe(slots.length);
  for (const { id } of squads) {
    for (const member of battle.actor("squad", id).getSnapshot().context.members) {
      expect(battle.unit(member.id)).toMatchObject({
        role: member.role,
        slot: member.slot === null ? null : `${id}/${member.slot}`,
      });
      expect(battle.explain(member.id)).not.toMatch(/undefined|NaN|Infinity/);
    }
  }
  const driven = squads.flatMap(({ id, driver, members }) =>
    driver ? members.map((unit) => [unit, id]) : [],
  );
  expect([[...held].sort(), faults]).toEqual([driven.sort(), []]);
  expect(battle.bulk.roster().squads.filter(Boolean)).toEqual(units.map(({ squad }) => squad));
}

it("keeps squads, slots, drivers and orders sound, and restores at any point, through random reorganisations", () => {
  const step = fc.record({
    kind: fc.nat(REQUESTS.length - 1),
    a: fc.nat(40),
    b: fc.nat(40),
    ticks: fc.constantFrom(0, 0, 1, 7, 45),
  });
  const property = fc.property(fc.array(fc.noBias(step), { minLength: 20, maxLength: 40 }), (steps) => {
    const ledger = ledgerDriver();
    const { battle, squad, of, errors } = company({ registry: registryWith(ledger.driver) });
    const given = [];
    battle.orders$.subscribe(({ id, squad }) => given.push(`${id} ${squad}`));
    ok(battle.join({ peer: "ann", side: "blue" }));
    ok(battle.join({ peer: "foe", side: "red" }));
    squad("a", { size: 7, driver: "mine" });
    squad("b", { at: at(15, 0), definition: "small", size: 3 });
    squad("c", { at: at(0, 25), side: "red" });
    for (const next of steps) {
      const before = battle.hash();
      const copy = restoreBattle(battle.snapshot(), { registry: registryWith(ledgerDriver().driver) });
      const request = requestFor(battle, next);
      const result = battle.request(request);
      expect(copy.request(request)).toEqual(result);
      if (!result.ok) expect(battle.hash()).toBe(before);
      for (const each of [battle, copy]) each.tick(next.ticks);
      expect(copy.hash()).toBe(battle.hash());
      expectSound(battle, ledger);
    }
    for (const { id } of battle.squads()) ok(battle.disband(id));
    expect(
      of("order.ended")
        .map(({ order, squad }) => `${order} ${squad}`)
        .sort(),
    ).toEqual(given.sort());
    expect([ledger.held.size, ledger.faults, errors()]).toEqual([0, [], []]);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
}, 120_000);
