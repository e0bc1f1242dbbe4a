import { expect, it } from "vitest";
import { playTrial } from "../../testkit/index.ts";
import { gap } from "../battles.ts";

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
  expect(
    referee.timeline.filter(
      ({ request, result }) => !result.ok && steps.some((step) => step.type === request.type),
    ),
  ).toEqual([]);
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

it.each([
  ["along a wall", [0, 14, 32, 19], at(21.5, 19.4), at(15, 19.4), at(28, 19.4)],
  ["at a corner", [12, 10, 28, 13], at(11.9, 9.6), at(15, 9.6), at(17, 16)],
  ["once wedged beside them", [22, 25, 28, 26], at(24.1, 24.6), at(24.1, 24.85), at(28, 23)],
])("gets a member past a stranger who stands by a wall: %s", (_, wall, stranger, from, to) => {
  const units = expectSound(
    { tickRate: 30 },
    grid(wall),
    squad("attacker", stranger.x, stranger.y, { members: [{ at: stranger }] }),
    squad("defender", to.x, to.y, { members: [{ at: from }] }),
  );
  expect(gap(units.get("unit-2").position, to)).toBeLessThan(0.15);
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

it("ends a move beside an enemy, when both squads' members are at the ends of their leashes", () => {
  const captain = { mergedSide: "attacker", botsPerSide: 3, deal: "blocks", takeoverSeconds: 0 };
  const members = [{}, { role: "sergeant" }, { mounted: true }];
  expectSound(
    {
      seed: 338,
      mode: "captain",
      tickRate: 8,
      movement: "external",
      combat: "builtin",
      figures: { spawnsPerTick: 2, retreatDistance: 12 },
      captain,
    },
    { ...grid([23, 21, 26, 28]), kind: "host" },
    join("ann", "defender", { troop: "infantry" }),
    join("bo", "defender", { troop: "cavalry" }),
    join("cy", "attacker"),
    squad("attacker", 28, 24.5, {
      facing: at(-1, 0),
      files: 6,
      lord: true,
      behaviour: "faulty-restless",
      members,
    }),
    { type: "leave", peer: "cy" },
    start,
    { type: "disband", squad: "squad-1" },
    { type: "command", squad: "squad-2", order: { type: "move", to: at(26, 11), facing: at(-1.5, -1) } },
    88,
  );
});

it("clears a crowd that has locked in an arch before a narrow passage", () => {
  expectSound(
    { mode: "captain", tickRate: 8 },
    grid([0, 14, 7, 20], [10, 14, 32, 20]),
    join("ann", "attacker"),
    join("bo", "attacker", { troop: "cavalry" }),
    start,
    { type: "addObstacle", min: at(6, 19.5), max: at(9, 32.5) },
    { type: "order", peer: "ann", order: { type: "move", to: at(17, 29.5) } },
  );
});

it("lets a rider rest whose slot was shoved nearer to a wall than it can stand", () => {
  expectSound(
    { tickRate: 60 },
    grid(),
    squad("attacker", 0.6, 10, { troop: "cavalry", size: 1 }),
    squad("defender", 5, 10, { troop: "cavalry", size: 1 }),
    { type: "addModifier", unit: "unit-2", modifier: { hold: true } },
    30,
    { type: "setPosition", unit: "unit-1", at: at(0.25, 10) },
    { type: "setPosition", unit: "unit-2", at: at(1, 10) },
    1,
    { type: "kill", unit: "unit-2" },
    { type: "setPosition", unit: "unit-1", at: at(5, 10) },
  );
});

it("lets two comrades rest who are stopped in a passage among other squads", () => {
  const settings = {
    mode: "captain",
    tickRate: 10,
    figures: { spawnsPerTick: 4 },
    captain: { teamCap: 3, botsPerSide: 4, deal: "blocks", aiCaptains: true },
  };
  expectSound(
    settings,
    grid([12, 3, 15, 5], [20, 4, 23, 7], [0, 14, 14, 17], [15, 14, 32, 17]),
    join("ann", "attacker"),
    join("bo", "defender"),
    start,
    { type: "leave", peer: "ann" },
    22,
    { type: "kill", unit: "unit-2" },
    60,
  );
});

it("lets a member rest whom a wall keeps a few centimetres from its slot", () => {
  const waves = [
    { after: 19, bots: 1 },
    { after: 8, bots: 2 },
  ];
  expectSound(
    { mode: "captain", tickRate: 10, captain: { botsPerSide: 4, waves } },
    { ...grid([0, 14, 7, 20], [1, 0, 3, 15]), kind: "host" },
    join("ann", "defender"),
    join("bo", "attacker"),
    start,
    2,
    { type: "setBehaviour", squad: "squad-1", behaviour: "skirmish", input: { near: 4, far: 10 } },
    6,
  );
});

it("spawns a member beside an obstacle that has since been put on its given point", () => {
  const units = expectSound(
    { mode: "enlisted", tickRate: 5 },
    undefined,
    squad("attacker", 0, 0, { members: [{ id: "a", at: at(5, 5) }] }),
    { type: "addObstacle", min: at(4, 4), max: at(6, 6) },
  );
  expect([...units.keys()]).toEqual(["a"]);
});

it("gives one unit to the AI captain who takes a place in the tick in which a round ends", () => {
  const times = { graceSeconds: 3, takeoverSeconds: 1, deploymentSeconds: 1, roundSeconds: 2 };
  const captain = { teamCap: 2, botsPerSide: 6, aiCaptains: true, rounds: 3, ...times };
  expectSound(
    { mode: "captain", tickRate: 10, figures: { spawnsPerTick: 2 }, captain },
    undefined,
    squad("attacker", 4, 14, { size: 3 }),
    start,
    2,
    join("ann", "attacker"),
    8,
    { type: "disconnect", peer: "ann" },
    { type: "recruit", squad: "squad-1", members: [{ at: at(20, 18) }] },
    45,
  );
});

it("loses none of the survivors whom a player brings to the other side, on ground that is full", () => {
  const units = expectSound(
    { mode: "enlisted", tickRate: 5, enlisted: { formationByGear: true } },
    grid([19, 11, 23, 12], [19, 11, 20, 15], [19, 15, 23, 16], [23, 11, 24, 16]),
    start,
    join("ann", "attacker", { gear: { mounted: true }, tier: 8, retinue: 3 }),
    { type: "leave", peer: "ann" },
    join("ann", "defender", { at: at(22, 14.5), tier: 7 }),
  );
  expect(units.size).toBe(4);
});

it("does not march a wide squad straight past a corner that its flank would meet", () => {
  expectSound(
    { tickRate: 5 },
    undefined,
    { type: "addObstacle", min: at(8, 20), max: at(12, 24) },
    squad("attacker", 0, 0, { size: 7, files: 7, shape: "loose", facing: at(0, 1) }),
    { type: "command", squad: "squad-1", order: { type: "move", to: at(0, 44) } },
  );
});

it("keeps apart those who press on the deployment line", () => {
  const grounds = {
    attacker: { at: { x: 15.5, y: 6.5 }, facing: { x: -2, y: -1 } },
    defender: { at: { x: 8, y: 11 }, facing: { x: -1, y: -0.5 } },
  };
  const captain = {
    botsPerSide: { attacker: 5, defender: 2 },
    waves: [{ after: 2, bots: 1 }],
    grounds,
    rounds: 2,
  };
  const join = { type: "join", side: "attacker" };
  const steps = [
    { ...join, peer: "cy", troop: "faulty-beast" },
    { ...join, peer: "eve" },
    { type: "start" },
    60,
  ];
  expectSound({ mode: "captain", tickRate: 30, captain }, undefined, ...steps);
});
