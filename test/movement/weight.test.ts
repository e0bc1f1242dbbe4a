import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { centreOf, expectRestores, gap, membersOf, tickUntil } from "../battles.ts";
import { at, company, move, stepAlong } from "../squads/company.ts";
import { drawn } from "./ground.ts";

const registry = { troops: { wagon: { radius: 1.2, topSpeed: 5, acceleration: 1.5, turnRate: 30 } } };
const degreesBetween = (a, b) =>
  (Math.atan2(Math.abs(a.x * b.y - a.y * b.x), a.x * b.x + a.y * b.y) * 180) / Math.PI;

/** A squad, and a function to call after each tick, which checks that every member keeps within its troop's limits. */
function weighed(spec, config = {}) {
  const run = company({ registry, ...config });
  const { battle } = run;
  run.squad("a", spec);
  const { tickRate } = battle.settings;
  const { acceleration, turnRate } = battle.troops().find(({ name }) => name === spec.troop);
  let last = battle.units().map((unit) => ({ ...unit, velocity: at(0, 0) }));
  const check = () => {
    const most = { acceleration: 0, gain: 0, turn: 0, swerve: 0 };
    last = battle.units().map((unit, index) => {
      const was = last[index];
      const velocity = at(
        (unit.position.x - was.position.x) * tickRate,
        (unit.position.y - was.position.y) * tickRate,
      );
      const isFast = Math.min(gap(velocity, at(0, 0)), gap(was.velocity, at(0, 0))) > 1;
      most.acceleration = Math.max(most.acceleration, gap(velocity, was.velocity) * tickRate);
      most.gain = Math.max(most.gain, Math.abs(unit.intent.speed - was.intent.speed) * tickRate);
      most.turn = Math.max(most.turn, degreesBetween(unit.facing, was.facing) * tickRate);
      most.swerve = Math.max(most.swerve, isFast ? degreesBetween(velocity, was.velocity) * tickRate : 0);
      return { ...unit, velocity };
    });
    const shares = [
      most.acceleration / acceleration,
      most.gain / acceleration,
      most.turn / turnRate,
      most.swerve / turnRate,
    ];
    if (Math.max(...shares) > 1.02) throw new Error(`At tick ${battle.ticks}: ${JSON.stringify(most)}`);
  };
  const wait = (seconds) => {
    for (let tick = 0; tick < seconds * tickRate; tick++) {
      battle.tick();
      check();
    }
  };
  const finish = (seconds, each = () => undefined) =>
    tickUntil(
      battle,
      () => battle.squad("a").order === null,
      seconds,
      () => (check(), each()),
    );
  return { ...run, wait, finish, middle: () => centreOf(battle.units().map((unit) => unit.position)) };
}

describe.each([
  ["cavalry", 60],
  ["cavalry", 10],
  ["infantry", 144],
  ["wagon", 20],
])("%s at %i ticks a second", (troop, tickRate) => {
  it("slow, turn and speed up within their limits when they are ordered straight back", () => {
    const { command, wait, finish, middle } = weighed({ troop, size: 9, files: 3 }, { tickRate });
    command("a", move(0, 200));
    wait(6);
    command("a", move(0, -20));
    finish(60);
    expect(gap(middle(), at(0, -20))).toBeLessThan(0.01);
  });

  it("brake in time to stop on their slots, and after a stop take no step back", () => {
    const { command, wait, finish, middle } = weighed({ troop, size: 6 }, { tickRate });
    command("a", move(0, 50));
    finish(40, () => expect(middle().y).toBeLessThan(50.01));
    command("a", move(0, 200));
    wait(6);
    command("a", { type: "stop" });
    for (let was = middle().y, second = 0; second < 8; second++, was = middle().y) {
      wait(1);
      expect(middle().y).toBeGreaterThan(was - 0.01);
    }
  });
});

it("one alone keeps within its limits under any orders, and ends where it was last sent", () => {
  const point = fc.record({ x: fc.integer({ min: -30, max: 30 }), y: fc.integer({ min: -30, max: 30 }) });
  const order = fc.oneof(
    point.map(({ x, y }) => move(x, y)),
    fc.constantFrom({ type: "stop" }, { type: "face", facing: at(-1, 0) }),
  );
  const steps = fc.array(fc.tuple(order, fc.constantFrom(0.1, 0.7, 3)), { minLength: 3 });
  const property = fc.property(
    fc.constantFrom("infantry", "cavalry", "wagon"),
    steps,
    point,
    (troop, given, to) => {
      const { command, wait, finish, middle } = weighed({ troop, size: 1 }, { tickRate: 20 });
      for (const [next, seconds] of given) {
        command("a", next);
        wait(seconds);
      }
      command("a", move(to.x, to.y));
      finish(90);
      expect(gap(middle(), to)).toBeLessThan(0.41);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

it("riders at speed wheel, facing the way they go", () => {
  const { battle, command, wait } = weighed({ troop: "cavalry", size: 1 });
  command("a", move(0, 200));
  wait(5);
  const turnedAt = battle.units()[0].position;
  command("a", move(200, turnedAt.y + 10));
  for (let tick = 0; tick < 240; tick++) {
    const from = battle.units()[0].position;
    battle.tick();
    const [{ position, facing }] = battle.units();
    expect(gap(position, from) * 60).toBeGreaterThan(2);
    expect(degreesBetween(facing, at(position.x - from.x, position.y - from.y))).toBeLessThan(30);
  }
  expect(battle.units()[0].position.y - turnedAt.y).toBeGreaterThan(5);
});

it("riders slow for a corner that they could not take at a gallop", () => {
  const terrain = drawn(({ x, y }) => !((Math.abs(x) < 2 && y < 2) || (Math.abs(y) < 2 && x > 0)));
  const { command, finish, middle } = weighed({ troop: "cavalry", size: 1, at: at(0, -45) }, { terrain });
  command("a", move(45, 0));
  finish(30);
  expect(gap(middle(), at(45, 0))).toBeLessThan(0.01);
});

it("a squad that is given the same course again and again keeps its speed", () => {
  const { battle, command, wait } = weighed({ troop: "cavalry", size: 6 });
  command("a", move(0, 500));
  wait(4);
  const from = battle.squad("a").centre.y;
  for (let again = 1; again <= 20; again++) {
    command("a", move(0, 500 + again));
    wait(0.2);
  }
  expect(battle.squad("a").centre.y - from).toBeCloseTo(4 * 8, 0);
});

it("a host's mover is asked to speed up and to turn no faster", () => {
  const { battle, squad, command } = company({ movement: "external" });
  squad("a", { troop: "cavalry", size: 1 });
  for (const y of [200, -200]) {
    command("a", move(0, y));
    for (let tick = 0; tick < 400; tick++) {
      const [{ id, position, intent: was }] = membersOf(battle, "a");
      battle.setPosition(id, stepAlong(position, was, 1 / 60));
      battle.tick();
      const { intent } = battle.unit(id);
      expect((intent.speed - was.speed) * 60).toBeLessThan(5.01);
      expect(degreesBetween(intent.facing, was.facing) * 60).toBeLessThan(120.01);
    }
    expect(membersOf(battle, "a")[0].intent.speed).toBeGreaterThan(7);
  }
});

it("a battle that is restored in the middle of a turn goes on the same", () => {
  const { battle, command, wait } = weighed({ troop: "cavalry", size: 9 });
  command("a", move(0, 200));
  wait(4);
  command("a", move(-60, 0));
  battle.tick(40);
  expectRestores(battle, 200, { registry });
});

it("a new squad's members gain no speed before a tick has passed", () => {
  const { battle, squad } = company();
  squad("a", { members: [{ id: "far", at: at(20, 0) }, {}] });
  battle.tick();
  const { acceleration } = battle.troops().find(({ name }) => name === "infantry");
  expect(battle.unit("far").intent.speed).toBeCloseTo(acceleration / battle.settings.tickRate, 4);
});
