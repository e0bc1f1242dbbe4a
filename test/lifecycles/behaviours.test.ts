import { describe, expect, it } from "vitest";
import { gap, ok, tickUntil } from "../battles.ts";
import { at, company, move } from "../squads/company.ts";

const SECOND = 10;

/** The squad "a" at the origin, and an enemy `range` metres up the y axis. `given` lists the orders that "a" gets. */
function facing(range) {
  const run = company({ tickRate: SECOND });
  const { battle } = run;
  run.squad("a");
  const putFoe = (x, y) => {
    if (battle.squad("foe")) ok(battle.disband("foe"));
    run.squad("foe", { side: "red", at: at(x, y) });
  };
  putFoe(0, range);
  const given = [];
  battle.orders$.subscribe(({ squad, order }) => squad === "a" && given.push(order));
  return {
    ...run,
    given,
    putFoe,
    behave: (name, input?) => ok(battle.setBehaviour("a", name, input)),
    centre: () => battle.squad("a").centre,
    range: () => gap(battle.squad("a").centre, battle.squad("foe").centre),
  };
}

/** Walls in the 10 m square round the origin, and returns what takes the walls away. */
function wallIn(battle) {
  const walls = [
    [-6, -6, 6, -5],
    [-6, 5, 6, 6],
    [-6, -6, -5, 6],
    [5, -6, 6, 6],
  ].map(([left, low, right, high]) => ok(battle.addObstacle({ min: at(left, low), max: at(right, high) })));
  return () => walls.forEach(({ obstacle }) => ok(battle.removeObstacle(obstacle)));
}

describe("a guard", () => {
  it("charges one who comes near its post, and walks back once they have gone", () => {
    const { battle, behave, putFoe, centre } = facing(100);
    behave("guard");
    battle.tick(SECOND);
    putFoe(0, 15);
    battle.tick(2 * SECOND);
    expect(battle.squad("a").order).toEqual({ type: "charge", target: "foe" });
    expect(centre().y).toBeGreaterThan(3);
    putFoe(0, 100);
    battle.tick(10 * SECOND);
    expect([centre(), battle.squad("a").order]).toEqual([at(0, 0), null]);
  });

  it("that cannot reach its post stands, and tries again after an explicit order", () => {
    const { battle, behave, command, of, given, centre } = facing(100);
    const openUp = wallIn(battle);
    behave("guard", { at: at(20, 0) });
    tickUntil(battle, () => of("squad.blocked").length > 0, 20);
    battle.tick(SECOND);
    expect(given).toHaveLength(1);
    openUp();
    command("a", move(0, 0));
    battle.tick(20 * SECOND);
    expect(centre()).toEqual(at(20, 0));
  });
});

it("a patrol sets off for its first point with no pause", () => {
  const { battle, behave } = facing(100);
  behave("patrol", { points: [at(0, 10), at(10, 10)], pause: 5 });
  expect(battle.squad("a").order).toMatchObject(move(0, 10));
});

describe("skirmishers", () => {
  it("turn to an enemy who is in range, and keep their ground", () => {
    const { battle, behave, putFoe, centre } = facing(100);
    behave("skirmish");
    putFoe(25, 0);
    battle.tick(3 * SECOND);
    expect([centre(), battle.squad("a").facing]).toEqual([at(0, 0), at(1, 0)]);
  });

  it("give ground with one order, however near the enemy keeps", () => {
    const { battle, behave, command, given, of } = facing(8);
    command("foe", move(0, -50, { speed: 1 }));
    behave("skirmish");
    tickUntil(battle, () => of("squad.arrived").length > 0, 20);
    expect(given).toMatchObject([{ type: "move" }]);
  });

  it("who are closing in turn back from an enemy who comes to meet them", () => {
    const { battle, behave, putFoe, centre, range, of } = facing(70);
    behave("skirmish");
    tickUntil(battle, () => centre().y > 10, 10);
    putFoe(0, 22);
    tickUntil(battle, () => of("squad.arrived").length > 0, 30);
    expect(centre().y).toBeLessThan(0);
    expect(range()).toBeCloseTo(25);
  });

  it("with nowhere to go stand for five seconds, and then try again", () => {
    const { battle, behave, given, of, range } = facing(4);
    const openUp = wallIn(battle);
    behave("skirmish");
    tickUntil(battle, () => of("squad.blocked").length > 0, 20);
    openUp();
    battle.tick(5 * SECOND - 1);
    expect(given).toHaveLength(1);
    battle.tick(10 * SECOND);
    expect(range()).toBeCloseTo(25);
  });

  it("who were called away look afresh, and do not go on to where an enemy once was", () => {
    const { battle, behave, command, putFoe, centre } = facing(70);
    behave("skirmish");
    battle.tick(SECOND);
    command("a", move(10, 0));
    putFoe(35, 0);
    battle.tick(20 * SECOND);
    expect([centre(), battle.squad("a").facing]).toEqual([at(10, 0), at(1, 0)]);
  });
});
