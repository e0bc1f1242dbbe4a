import { expect, it } from "vitest";
import { playTrial } from "../../testkit/index.ts";

const at = (x, y) => ({ x, y });
const grid = (...walls) => ({
  kind: "grid",
  walls: walls.map(([left, top, right, bottom]) => ({ min: at(left, top), max: at(right, bottom) })),
});
const squad = (side, x, y, more) => ({ type: "createSquad", side, at: at(x, y), ...more });
const join = (peer, side, more) => ({ type: "join", peer, side, ...more });
const start = { type: "start" };

/** Plays requests, and waits of so many ticks, with every invariant, and then lets the battle settle. */
function expectSound(settings, ground, ...steps) {
  const trial = { settings, ground, steps: steps.map((it) => (it.type ? { request: it } : { ticks: it })) };
  const { referee, violation } = playTrial(trial);
  expect(violation?.message).toBeUndefined();
  expect(referee.timeline.filter(({ result }) => !result.ok)).toEqual([]);
  return referee.views.units;
}

it("spawns no unit for a captain whose grace ends in the tick of their spawn", () => {
  const settings = { mode: "captain", tickRate: 5, captain: { botsPerSide: 1, graceSeconds: 0 } };
  expectSound(settings, undefined, join("ann", "defender"), { type: "disconnect", peer: "ann" });
});

it("activates a captain's squad that changes hands before the deal", () => {
  const disown = { type: "setOwner", squad: "squad-1", owner: null };
  expectSound({ mode: "captain", tickRate: 5 }, undefined, join("ann", "attacker"), start, disown);
});

it("does not drag a unit that stands just beyond its side's ground in the deployment", () => {
  const grounds = {
    attacker: { at: at(16.5, 14), facing: at(2, 1) },
    defender: { at: at(6, 11), facing: at(-1, 1) },
  };
  const settings = { mode: "captain", tickRate: 10, captain: { botsPerSide: 1, grounds, rounds: 1 } };
  expectSound(settings, undefined, squad("defender", 4.5, 14, { members: [{ at: at(8.5, 21.5) }] }));
});

it("keeps one unit to a slot in a party that loses a member just before it is placed", () => {
  expectSound(
    { mode: "enlisted", tickRate: 5 },
    grid([12, 14, 32, 19]),
    squad("defender", 8.5, 0.5, { size: 4 }),
    start,
    join("eve", "defender", { at: at(19.5, 18), companions: [{}], tier: 9, retinue: 2 }),
    { type: "dismiss", unit: "unit-8" },
  );
});

it("eases a running unit out of a wall within its top speed", () => {
  const runner = { members: [{ at: at(2, 13.9) }] };
  expectSound({ tickRate: 10 }, grid([0, 14, 32, 16]), squad("attacker", 30, 13, runner));
});

it("lets a member rest who is kept from the last of its stride by another", () => {
  const companions = [{ troop: "horseArcher", stayBack: true }, { troop: "ranged" }, { troop: "ranged" }];
  expectSound(
    { mode: "enlisted", tickRate: 30, figures: { spawnsPerTick: 6 }, enlisted: { attempts: 3 } },
    grid([0, 14, 16, 19], [17, 14, 32, 19]),
    join("ann", "defender", { companions, tier: 7, retinue: 4 }),
    squad("attacker", 30, 14, { facing: at(-1, -1.5), files: 4, size: 2 }),
    squad("defender", 22.5, 20, { shape: "column", formation: 4, delay: 9, size: 2 }),
  );
});

it("brings several members who are cut off from their slots to rest", () => {
  const members = [2, 4, 6, 8].map((x) => ({ at: at(x, 2) }));
  expectSound({ tickRate: 10 }, grid([0, 14, 32, 16]), squad("attacker", 16, 24, { members, files: 1 }));
});

it("ends the march of a shape that is shallower once it has narrowed", () => {
  const members = [{ role: "leader" }, { topSpeed: 2, mounted: true }, {}];
  expectSound(
    { tickRate: 20, figures: { retreatDistance: 14 } },
    grid([15, 5, 24, 8]),
    squad("defender", 18, 24.5, { facing: at(0, -1), delay: 12, members }),
    { type: "addObstacle", min: at(20.5, 21.5), max: at(21.5, 37.5) },
    40,
    { type: "command", squad: "squad-1", order: { type: "retreat" } },
    { type: "recruit", squad: "squad-1", members: [{}] },
  );
});

it("takes a member who is wedged between a wall and a stranger round the other side", () => {
  const units = expectSound(
    { tickRate: 20 },
    grid([0, 14, 32, 19]),
    squad("attacker", 21.5, 19.4, { members: [{ at: at(21.5, 19.4) }] }),
    squad("defender", 28, 19.4, { members: [{ at: at(15, 19.4) }] }),
  );
  expect(units.get("unit-2").position.x).toBeCloseTo(28, 0);
});

it("does not carry a stay-back along with a marching party, and into a wall", () => {
  expectSound(
    { mode: "enlisted", tickRate: 5 },
    grid(),
    join("eve", "defender", { companions: [{ stayBack: true }], tier: 8 }),
    squad("defender", 10.5, 21, { size: 1 }),
    { type: "order", peer: "eve", order: { type: "retreat" } },
  );
});

it("keeps a squad out of a wall when it grows too wide for its straight march", () => {
  expectSound(
    { tickRate: 10 },
    grid(),
    squad("attacker", 3, 16, { size: 1 }),
    { type: "command", squad: "squad-1", order: { type: "move", to: at(29, 1.5), speed: 2 } },
    5,
    { type: "recruit", squad: "squad-1", members: Array(9).fill({}) },
  );
});
