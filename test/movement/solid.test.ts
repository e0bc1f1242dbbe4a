import { describe, expect, it } from "vitest";
import { MotionMeter, SMOOTH } from "../../testkit/motion.ts";
import { gap, membersOf, ok, tickUntil } from "../battles.ts";
import { at, company, ledgerDriver, move } from "../squads/company.ts";
import { drawn, turned, wallWithGate } from "./ground.ts";
import { gate } from "./scenes.ts";

const troops = {
  rat: { radius: 0.1 },
  ogre: { radius: 1.5, health: 20 },
  dragon: { radius: 5, health: 200 },
  statue: { health: 1000, melee: { damage: 0 } },
};

function measured(battle, seconds) {
  const meter = new MotionMeter();
  for (let tick = 0; tick < seconds * battle.settings.tickRate; tick++) {
    battle.tick();
    meter.sample(battle);
  }
  return meter.motion;
}

/** Twenty-four in a shield wall fill a gate, and twenty-four of another side stand before it. */
function heldGate({ degrees = 0, wall = {}, comers = {}, ...config } = {}) {
  const terrain = drawn(({ x, y }) => y > 0 && y < 3 && (x < -2 || x > 3), { degrees, half: 40 });
  const run = company({ terrain, registry: { troops }, tickRate: 20, ...config });
  const world = (x, y) => turned(at(x, y), degrees);
  run.squad("wall", {
    troop: "statue",
    size: 24,
    files: 6,
    shape: "shieldWall",
    at: world(0.5, 1.5),
    facing: world(0, -1),
    ...wall,
  });
  run.squad("a", {
    side: "red",
    troop: "statue",
    at: world(0.5, -14),
    facing: world(0, 1),
    ...(comers.members ? {} : { size: 24 }),
    ...comers,
  });
  const through = () => membersOf(run.battle, "a").filter(({ position }) => turned(position, -degrees).y > 1);
  return { ...run, world, through };
}

describe.each(["external", "builtin"])("with %s combat, a shield wall in a gate", (combat) => {
  it.each([
    [0, "infantry"],
    [30, "infantry"],
    [90, "cavalry"],
  ])("lets nobody move through (at %i°, %s)", (degrees, like) => {
    const registry = { troops: { ...troops, comer: { ...troops.statue, like } } };
    const { battle, command, world, through, of } = heldGate({
      combat,
      degrees,
      registry,
      comers: { troop: "comer" },
    });
    const stood = membersOf(battle, "wall").map(({ position }) => position);
    command("a", { type: "move", to: world(0.5, 25) });
    expect(measured(battle, 30).nearest).toBeGreaterThan(SMOOTH.nearest);
    expect(through()).toEqual([]);
    membersOf(battle, "wall").forEach(({ position }, index) =>
      expect(gap(position, stood[index])).toBeLessThan(0.01),
    );
    if (combat === "builtin") return;
    expect(of("squad.blocked")).toMatchObject([{ squad: "a", reason: "stuck", by: "wall" }]);
    expect(of("squad.blocked")[0].tick / 20).toBeLessThan(15);
    expect(membersOf(battle, "a").filter(({ intent }) => intent.speed > 0)).toEqual([]);
    expect(battle.explain(battle.squad("a").members[0])).toContain('squad "wall" stood in the way');
  });

  it("lets nobody retreat through", () => {
    const { battle, squad, command, through, of } = heldGate({ combat });
    squad("pursuer", { troop: "statue", size: 1, at: at(0.5, -22) });
    command("a", { type: "retreat" });
    battle.tick(600);
    expect(through()).toEqual([]);
    expect(of("squad.blocked")).toMatchObject([{ by: "wall" }]);
  });

  it("keeps a player out until it has gone", () => {
    const { battle, through } = heldGate({ combat });
    ok(battle.join({ peer: "ann", side: "red" }));
    ok(
      battle.createSquad({
        side: "red",
        at: at(0, -5),
        owner: "ann",
        members: [{ id: "her", peer: "ann", troop: "statue" }],
      }),
    );
    ok(battle.order("ann", { type: "steer", to: at(0.5, 20) }));
    battle.tick(600);
    expect([battle.unit("her").position.y < 0, battle.unit("her").intent.speed, through()]).toEqual([
      true,
      0,
      [],
    ]);
    ok(battle.disband("wall"));
    tickUntil(battle, () => battle.unit("her").position.y > 19, 10);
  });
});

it("a move to just beyond a shield wall ends as soon", () => {
  const { battle, command, of } = heldGate({ comers: { at: at(0.5, -4), files: 6 } });
  command("a", move(0.5, 3));
  tickUntil(battle, () => of("order.ended").length > 0, 6);
  expect(of("squad.blocked")).toMatchObject([{ by: "wall" }]);
});

it.each([
  ["neutral", 0],
  ["ally", 24],
])("a shield wall whose side is %s lets %i through, and stands still", (relation, count) => {
  const { battle, command, through, of } = heldGate();
  ok(battle.setRelation("red", "blue", relation));
  const stood = membersOf(battle, "wall");
  command("a", move(0.5, 25));
  tickUntil(battle, () => of("order.ended").length > 0, 90);
  expect(through()).toHaveLength(count);
  expect(membersOf(battle, "wall")).toEqual(stood);
});

it("two enemies that meet in a passage give no ground, and both are blocked", () => {
  const { battle, squad, command, of } = company({
    terrain: drawn(({ x, y }) => Math.abs(y) < 12 && (x < 0 || x > 1)),
  });
  squad("many", { size: 20, at: at(0, -20) });
  squad("few", { side: "red", size: 2, at: at(0, 20) });
  command("many", move(0, 30));
  command("few", move(0, -30));
  tickUntil(
    battle,
    () => of("order.ended").length === 2,
    30,
    () => {
      for (const { position } of membersOf(battle, "few")) expect(position.y).toBeGreaterThan(-3);
    },
  );
  expect(
    of("squad.blocked")
      .map(({ squad: id, by }) => `${id} by ${by}`)
      .sort(),
  ).toEqual(["few by many", "many by few"]);
});

it("one who is barred by a driven unit in a door stands still, and goes on when that has left", () => {
  const registry = { drivers: { host: ledgerDriver().driver } };
  const { battle, squad, command } = company({
    terrain: drawn(({ x, y }) => y > 0 && y < 1 && (x < 0 || x > 1)),
    registry,
  });
  squad("door", { side: "red", size: 1, at: at(0.5, 0.5), driver: "host" });
  squad("a", { at: at(0.5, 8), members: [{ id: "late" }, {}, {}] });
  battle.setPosition("late", at(0.5, -6));
  battle.tick(15 * 60);
  const stood = battle.unit("late");
  battle.tick(5 * 60);
  expect([battle.unit("late").position, stood.intent.speed]).toEqual([stood.position, 0]);
  expect(battle.explain("late")).toMatch(/waits for unit "unit-1"/);
  command("door", move(10, 5));
  tickUntil(battle, () => !battle.unit("late").intent.shouldMove, 15);
});

it.each([
  ["rat", 300, "dragon", 1],
  ["infantry", 100, "ogre", 4],
  ["rat", 60, "cavalry", 12],
])("a melee of %s (%i) and %s (%i) keeps its bodies apart, and does not shake", (small, many, large, few) => {
  const { battle, squad, command, of } = company({ combat: "builtin", registry: { troops } });
  squad("a", { troop: small, size: many, at: at(0, -15) });
  squad("b", { side: "red", troop: large, size: few, at: at(0, 15), facing: at(0, -1) });
  for (const id of ["a", "b"]) command(id, { type: "charge" });
  const { nearest, reversals } = measured(battle, 10);
  expect(of("unit.hit").length).toBeGreaterThan(5);
  expect(nearest).toBeGreaterThan(SMOOTH.nearest);
  expect(reversals).toBeLessThan(SMOOTH.reversals);
});

it("allies of every size keep apart in a crush at a gate", () => {
  const { battle, squad, command, of } = company({ terrain: drawn(wallWithGate(4)), registry: { troops } });
  const members = ["rat", "infantry", "cavalry", "ogre"].flatMap((troop, kind) =>
    Array(12 - 3 * kind).fill({ troop }),
  );
  squad("a", { members, at: at(0, -25) });
  command("a", move(0, 30));
  expect(measured(battle, 45).nearest).toBeGreaterThan(SMOOTH.nearest);
  expect(of("squad.arrived")).toHaveLength(1);
});

it("the rear ranks of a melee in a passage wait, and step up as those ahead fall", () => {
  const terrain = drawn(({ x, y }) => Math.abs(y) < 20 && Math.abs(x) > 2);
  const { battle, squad, command } = company({ terrain, combat: "builtin", registry: { troops } });
  squad("a", { troop: "statue", size: 32, files: 4, spacing: 0.9, at: at(0, -12) });
  squad("b", {
    side: "red",
    troop: "statue",
    size: 32,
    files: 4,
    spacing: 0.9,
    at: at(0, 12),
    facing: at(0, -1),
  });
  for (const id of ["a", "b"]) command(id, { type: "charge" });
  const { nearest, jolts } = measured(battle, 12);
  expect(nearest).toBeGreaterThan(SMOOTH.nearest);
  expect(jolts).toBeLessThan(SMOOTH.jolts);
  const depths = (id) => membersOf(battle, id).map(({ position }) => position.y);
  expect(Math.max(...depths("a"))).toBeLessThan(Math.min(...depths("b")) + 0.8);
  expect(measured(battle, 2).moves).toBe(0);

  const front = Math.max(...depths("a"));
  for (const { id, position } of membersOf(battle, "a")) if (position.y > front - 1.5) ok(battle.kill(id));
  battle.tick(180);
  expect(Math.min(...depths("b")) - Math.max(...depths("a"))).toBeLessThan(2);
});

it.each(["external", "builtin"])(
  "an army at a gate that is held does not crush itself (%s combat)",
  (combat) => {
    const { battle } = gate({
      squads: 3,
      squad: { size: 16, files: 4 },
      config: { combat, registry: { troops }, tickRate: 30 },
    });
    const wall = { id: "wall", side: "blue", troop: "statue", size: 15, files: 5, shape: "shieldWall" };
    ok(battle.createSquad({ ...wall, at: at(0, 1.5), facing: at(0, -1) }));
    const blockers = [];
    battle.on("squad.blocked", ({ by }) => blockers.push(by));
    expect(measured(battle, 30).nearest).toBeGreaterThan(SMOOTH.nearest);
    expect(blockers).toEqual(combat === "external" ? ["wall", "wall", "wall"] : []);
  },
);
