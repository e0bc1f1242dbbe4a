import fc from "fast-check";
import { expect, it } from "vitest";
import { advance, playSteps } from "../../formats/scenario/index.ts";
import { loadScenario } from "../../hosts/node/index.ts";
import { SMOOTH } from "../../testkit/motion.ts";
import { expectRestores, gap, membersOf, ok, tickUntil, watched } from "../battles.ts";
import { at, company, move } from "../squads/company.ts";
import { drawn } from "./ground.ts";
import { gate, passGate } from "./scenes.ts";

function expectSmooth({ reversals, jolts, nearest, mixing }) {
  expect(reversals).toBeLessThanOrEqual(SMOOTH.reversals);
  expect(jolts).toBeLessThanOrEqual(SMOOTH.jolts);
  expect(nearest).toBeGreaterThanOrEqual(SMOOTH.nearest);
  expect(mixing).toBeLessThanOrEqual(2);
}

const isWaiting = (battle, squad) =>
  battle.actor("subFormation", squad).getSnapshot().value.active.march === "waitingItsTurn";

it("twelve squads pass a gate smoothly, one after another, in 45 s", () => {
  const passage = passGate(gate(), 60);
  expectSmooth(passage);
  expect(passage.through).toBeLessThan(45);
  expect(passage.arrived).toBeLessThan(60);
});

it.each([
  ["a door", { width: 1, squads: 4, squad: { size: 12, files: 4 } }],
  ["a gate at an angle", { width: 3, degrees: 225, squads: 4 }],
  ["a gate that needs no narrowing", { width: 9, squads: 4 }],
  ["a gate as long lines", { squads: 3, pitch: 20, squad: { size: 24, files: 12 } }],
  ["a gate as riders", { width: 5, squads: 4, pitch: 16, squad: { troop: "cavalry", size: 16, files: 4 } }],
])("squads pass %s as smoothly", (_, options) => {
  const passage = passGate(gate(options), 60);
  expectSmooth(passage);
  expect(passage.arrived).toBeLessThan(60);
});

it.each([4, 1])("opposing streams alternate at a gate %i m wide", (width) => {
  const passage = passGate(gate({ width, squads: 3, opposing: 3, squad: { size: 9, files: 3 } }), 70);
  expectSmooth(passage);
  expect(passage.order.map((squad) => squad[0]).join("")).toMatch(/^(ob){3}$|^(bo){3}$/);
  expect(passage.arrived).toBeLessThan(70);
});

it("a squad waits in formation, says for whom, and does the same when it is restored", () => {
  const { battle } = gate({ squads: 6 });
  const stands = () => membersOf(battle, "out 0").every(({ intent }) => !intent.shouldMove);
  battle.tick(60);
  tickUntil(battle, () => isWaiting(battle, "out 0") && stands(), 10);
  const members = membersOf(battle, "out 0");
  for (const { position } of members) {
    const others = members.map((other) => gap(other.position, position)).filter((metres) => metres > 0);
    expect(Math.min(...others)).toBeGreaterThan(1.2);
    expect(gap(position, battle.squad("out 0").centre)).toBeLessThan(4.7);
  }
  expect(battle.explain(members[0].id)).toMatch(/waiting its turn at a narrows, behind squad "out \d"/);
  expectRestores(battle, 400, { terrain: battle.terrain });
});

it.each([
  ["is held", (battle) => ok(battle.addModifier({ squad: "out 1" }, { hold: true }))],
  ["crawls", (battle) => ok(battle.command({ squad: "out 1" }, move(0, 26, { speed: 0.1 })))],
  ["is stopped", (battle) => ok(battle.command({ squad: "out 1" }, { type: "stop" }))],
])("a squad that %s in a gate does not shut it on its allies", (_, dawdle) => {
  const { battle } = gate({ squads: 3, opposing: 1, squad: { size: 9, files: 3 }, config: { tickRate: 20 } });
  const arrived = [];
  battle.on("squad.arrived", ({ squad }) => arrived.push(squad));
  tickUntil(battle, () => battle.squad("out 1").centre.y > 0, 20);
  dawdle(battle);
  tickUntil(battle, () => arrived.length === 3, 45);
  expect(arrived.sort()).toEqual(["back 0", "out 0", "out 2"]);
});

it("squads go in turn round those who have halted by the far end", () => {
  const scene = gate({ squads: 6, config: { tickRate: 20 } });
  for (const { id, centre } of scene.battle.squads())
    ok(scene.battle.command({ squad: id }, move(centre.x, 11)));
  const passage = passGate(scene, 45);
  expectSmooth(passage);
  expect(passage.arrived).toBeLessThan(45);
});

it("squads that are sent to one spot in a yard all go in, and none halts in its gate", () => {
  const terrain = drawn(({ x, y }) => y > 0 && (y < 3 ? Math.abs(x) > 2 : x < -12 || x > 13 || y > 24), {
    half: 50,
  });
  const { battle, squad, command, of } = company({ terrain, tickRate: 20 });
  for (let index = 0; index < 6; index++) {
    squad(`s${index}`, { size: 25, files: 5, at: at(12 * index - 30, -22) });
    command(`s${index}`, move(0, 11));
  }
  tickUntil(battle, () => of("squad.arrived").length === 6, 50);
  expect(battle.units().filter(({ position }) => position.y < 3)).toEqual([]);
});

it("in two-way traffic, a squad that draws aside keeps out of those who have arrived", () => {
  const { battle } = gate({ squads: 6, opposing: 6, config: { tickRate: 20 } });
  let nearest = Infinity;
  while (battle.ticks < 2000 && battle.squads().some(({ order }) => order)) {
    battle.tick(10);
    const squads = battle.squads();
    for (const { centre } of squads.filter(({ order }) => !order))
      for (const { id } of squads.filter(({ order }) => order))
        for (const at of places(battle, id)) nearest = Math.min(nearest, gap(at, centre));
  }
  expect(battle.ticks).toBeLessThan(2000);
  expect(nearest).toBeGreaterThan(2.5);
});

const places = (battle, squad) => membersOf(battle, squad).map(({ position }) => position);

it.each([
  [4, 0],
  [2, 135],
])("a queue passes in good order a squad that is stopped in a gate %i m wide, at %i°", (width, degrees) => {
  const scene = gate({ width, degrees, squads: 5, config: { tickRate: 20 } });
  const { battle, depthOf } = scene;
  tickUntil(battle, () => depthOf(battle.squad("out 2").centre) > 0, 20);
  ok(battle.command({ squad: "out 2" }, { type: "stop" }));
  const { centre } = battle.squad("out 2");
  const passage = passGate(scene, 60);
  expectSmooth(passage);
  expect(passage.arrived).toBeLessThan(60);
  expect(battle.squad("out 2")).toMatchObject({ centre, order: null, path: [] });
});

function guardedGate(side, options) {
  const scene = gate({ ...options, config: { tickRate: 20 } });
  const wall = { id: "wall", side, at: at(0, 1.5), size: 20, files: 5, shape: "shieldWall" };
  ok(scene.battle.createSquad(wall));
  return scene;
}

it("a shield wall stands aside for allied riders, goes back, and does the same when it is restored", () => {
  const { battle } = guardedGate("red", { squads: 1, squad: { troop: "cavalry", size: 10 } });
  const before = places(battle, "wall");
  const vacant = () => before.filter((spot) => places(battle, "wall").every((now) => gap(now, spot) > 0.4));
  battle.tick(50);
  expect(vacant().length).toBeGreaterThan(10);
  expectRestores(battle, 400, { terrain: battle.terrain });
  expect(membersOf(battle, "out 0").filter(({ position }) => position.y > 15)).toHaveLength(10);
  expect(vacant()).toEqual([]);
});

it("a squad that stands aside says why, and sets out from there if it is sent off", () => {
  const { battle } = guardedGate("red", { squads: 3 });
  battle.tick(160);
  const [{ id, position }] = membersOf(battle, "wall");
  expect(battle.explain(id)).toContain("to let allies through a narrows");
  expect(gap(battle.squad("wall").centre, position)).toBeGreaterThan(4);
  ok(battle.command({ squad: "wall" }, move(20, 30)));
  battle.tick();
  expect(gap(battle.squad("wall").centre, position)).toBeLessThan(3);
});

it("a shield wall keeps its gate while an enemy is near", () => {
  const { battle } = guardedGate("red", { squads: 2 });
  ok(battle.createSquad({ side: "blue", at: at(12, 12), size: 4 }));
  const before = places(battle, "wall");
  battle.tick(100);
  expect(places(battle, "wall")).toEqual(before);
});

it("those who queue for a gate that enemies hold end blocked where they wait, each on its own ground", () => {
  const { battle } = guardedGate("blue", { squads: 6 });
  const blocked = [];
  battle.on("squad.blocked", ({ by }) => blocked.push(by));
  battle.tick(400);
  expect(blocked).toEqual(Array(6).fill("wall"));
  const units = battle.units({ side: "red" });
  expect(new Set(units.filter(({ position }) => position.y > -4).map(({ squad }) => squad)).size).toBe(1);
  for (const { squad, position } of units) {
    const others = units.filter((other) => other.squad !== squad);
    expect(Math.min(...others.map((other) => gap(other.position, position)))).toBeGreaterThan(0.8);
  }
});

it("squads that meet at one narrows do not also queue together at the next, as in siege-gates", async () => {
  const scenario = await loadScenario("siege-gates");
  const { battle, of } = watched({ ...scenario.settings, terrain: scenario.terrain });
  playSteps(scenario, battle);
  while (battle.ticks < 80 * 60) advance(scenario, battle);
  expect(of("squad.arrived")).toHaveLength(8);
});

it("nobody waits for an enemy's turn", () => {
  const { battle } = gate({ squads: 2, config: { tickRate: 20 } });
  ok(battle.createSquad({ id: "foe", side: "blue", at: at(0, -10), size: 25, files: 5 }));
  ok(battle.command({ squad: "foe" }, move(0, 50, { speed: 1 })));
  for (let tick = 0; tick < 200; tick++) {
    battle.tick();
    for (const squad of ["out 0", "out 1"])
      expect(battle.explain(battle.squad(squad).members[0])).not.toContain('behind squad "foe"');
  }
});

it.each([0, 90, 180])(
  "riders who cannot pass a gap stand clear of it, and those on foot pass (%i°)",
  (degrees) => {
    const { battle, depthOf } = gate({
      width: 1,
      degrees,
      squads: 1,
      squad: { troop: "cavalry", size: 9, files: 3 },
    });
    const ends = [];
    battle.on("order.ended", ({ outcome }) => ends.push(outcome));
    const { centre, facing, order } = battle.squad("out 0");
    tickUntil(battle, () => ends.length === 1, 30);
    for (const { position } of battle.units()) expect(gap(position, at(0, 0))).toBeGreaterThan(2.5);
    ok(battle.createSquad({ id: "foot", side: "red", at: centre, facing, size: 20 }));
    ok(battle.command({ squad: "foot" }, order));
    tickUntil(battle, () => ends.length === 2, 40);
    expect(ends).toEqual(["blocked", "done"]);
    expect(membersOf(battle, "foot").filter(({ position }) => depthOf(position) > 3)).toHaveLength(20);
  },
);

it("whatever befalls squads in a queue, the last move of each arrives", () => {
  const terrain = drawn(({ x, y }) => y > 0 && y < 2 && Math.abs(x) > 1, { half: 30 });
  const starts = [at(-12, -12), at(0, -12), at(12, -12), at(0, 14)];
  const order = fc.constantFrom(
    move(-8, 20),
    move(8, -20),
    move(15, 12),
    { type: "stop" },
    { type: "shape", shape: "column" },
  );
  const steps = fc.array(fc.tuple(fc.nat(3), order, fc.constantFrom(0, 5, 30)), { minLength: 6 });
  const property = fc.property(steps, (given) => {
    const { battle, squad, command, of } = company({ terrain, tickRate: 10 });
    const across = () => starts.forEach(({ x, y }, index) => command(`s${index}`, move(x, y < 0 ? 24 : -24)));
    starts.forEach((start, index) => squad(`s${index}`, { size: 6, files: 3, at: start }));
    across();
    for (const [index, next, ticks] of given) {
      command(`s${index}`, next);
      battle.tick(ticks);
    }
    across();
    tickUntil(battle, () => battle.squads().every((it) => it.order === null), 70);
    expect(of("squad.blocked")).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
