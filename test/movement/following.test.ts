import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { centreOf, expectRestores, gap, leastGap, membersOf, ok, tickUntil, watched } from "../battles.ts";
import { drawn, turned, wallWithGate } from "./ground.ts";
import { detourCrowd, exact } from "./movers.ts";

const at = (x, y) => ({ x, y });

/** A player's unit "cap" at `from`, who is a member of the squad "a" or else stands alone 6 m before it. */
function party({
  size = 12,
  isMember = false,
  from = at(0, 0),
  spec = {},
  mover = undefined,
  ...config
} = {}) {
  const { battle, of } = watched({ tickRate: 20, movement: mover ? "external" : "builtin", ...config });
  ok(battle.join({ peer: "ann", side: "red" }));
  const captain = { id: "cap", peer: "ann" };
  const others = Array.from({ length: size }, () => ({}));
  const base = { side: "red", owner: "ann", troop: spec.troop };
  if (!isMember) ok(battle.createSquad({ ...base, id: "own", at: from, members: [captain] }));
  const members = isMember ? [{ ...captain, at: from }, ...others] : others;
  ok(battle.createSquad({ ...base, id: "a", at: at(from.x, from.y - 6), members, ...spec }));
  battle.tick(2);
  const move = mover?.(battle);
  const where = (unit = "cap") => battle.unit(unit).position;
  const followers = (squad = "a") => membersOf(battle, squad).filter(({ id }) => id !== "cap");
  return {
    battle,
    of,
    where,
    followers,
    follow: (fields = {}, squad = "a") =>
      ok(battle.command({ squad }, { type: "follow", unit: "cap", ...fields })),
    steer: (to) => ok(battle.order("ann", { type: "steer", to })),
    nearest: (squad = "a", unit = "cap") =>
      Math.min(...followers(squad).map(({ position }) => gap(position, where(unit)))),
    run(seconds, each = () => undefined) {
      for (let tick = 0; tick < seconds * battle.settings.tickRate; tick++) {
        battle.tick();
        move?.();
        each();
      }
    },
  };
}

/** The least and greatest gap and speed of followers over some seconds, once they have had 10 s to fall in. */
function steadily({ maxSpeed, seconds = 10, degrees = 0, fields = {}, ...options }) {
  const { battle, follow, steer, run, nearest, followers } = party(options);
  if (maxSpeed) ok(battle.addModifier({ unit: "cap" }, { maxSpeed }));
  follow(fields);
  steer(turned(at(0, options.mover ? 140 : 900), degrees));
  run(10);
  const middle = () => centreOf(followers().map(({ position }) => position));
  const [gaps, speeds] = [[], []];
  let last = middle();
  run(seconds, () => {
    gaps.push(nearest());
    speeds.push(gap(last, (last = middle())) * battle.settings.tickRate);
  });
  return {
    gap: Math.max(...gaps),
    drift: Math.max(...gaps) - Math.min(...gaps),
    slowest: Math.min(...speeds),
  };
}

describe("followers hold a steady gap, and do not stop and start", () => {
  test.each([
    { top: 4.4, seconds: 60, isMember: true },
    { top: 10, spec: { troop: "cavalry" }, size: 6 },
  ])("behind a captain who runs at their own top speed of $top m/s", ({ top, ...options }) => {
    const { drift, slowest } = steadily(options);
    expect(drift).toBeLessThan(0.3);
    expect(slowest).toBeGreaterThan(0.97 * top);
  });

  test("at any lower speed, angle, distance and tick rate", () => {
    const cases = fc.record({
      maxSpeed: fc.integer({ min: 6, max: 35 }).map((tenths) => tenths / 10),
      degrees: fc.integer({ min: -60, max: 60 }),
      distance: fc.integer({ min: 2, max: 8 }),
      tickRate: fc.constantFrom(10, 20, 60),
      size: fc.integer({ min: 1, max: 16 }),
      isMember: fc.boolean(),
    });
    const property = fc.property(cases, ({ distance, ...options }) => {
      const { gap, drift, slowest } = steadily({ ...options, seconds: 4, fields: { distance } });
      expect(Math.abs(gap - distance)).toBeLessThan(0.9);
      expect(drift).toBeLessThan(0.4);
      expect(slowest).toBeGreaterThan(0.7 * options.maxSpeed);
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });

  test.each([
    ["an exact mover", exact, 0.05],
    ["the Detour crowd", detourCrowd({ separationWeight: 1 }), 0.5],
  ])("with %s, the same as with the walker", (_, mover, within) => {
    const [walked, moved] = [undefined, mover].map((mover) => steadily({ maxSpeed: 3, mover }));
    expect(Math.abs(moved.gap - walked.gap)).toBeLessThan(within);
    expect(moved.slowest).toBeGreaterThan(2.5);
  });
});

test("followers go through a gate behind their captain, come to rest at their distance, and restore on the way", () => {
  const terrain = drawn(wallWithGate(2));
  const { battle, follow, steer, run, nearest, followers } = party({ terrain, from: at(-8, -15) });
  ok(battle.addModifier({ unit: "cap" }, { maxSpeed: 3 }));
  follow();
  steer(at(-10, 25));
  run(6);
  expect(battle.explain(followers()[0].id)).toMatch(
    /follow "cap", from the host; its front rank is 3(\.\d)? m behind "cap"/,
  );
  expectRestores(battle, 60, { terrain });
  run(15);
  expect(nearest()).toBeCloseTo(3.5, 0);
  expect(followers().filter(({ position, intent }) => position.y < 15 || intent.shouldMove)).toEqual([]);
});

test("squads that follow one unit each have their own ground, on the way and at rest", () => {
  const { battle, follow, steer, run, followers } = party();
  ok(battle.createSquad({ id: "b", side: "red", at: at(25, 5), size: 20 }));
  ok(battle.createSquad({ id: "c", side: "red", at: at(-25, 0), size: 4, troop: "cavalry" }));
  const apart = () =>
    leastGap(["a", "b", "c"].flatMap((squad) => followers(squad).map(({ intent }) => intent.position)));
  for (const squad of ["a", "b", "c"]) follow({}, squad);
  run(15);
  expect(apart()).toBeGreaterThan(1.2);
  ok(battle.addModifier({ unit: "cap" }, { maxSpeed: 3 }));
  steer(at(10, 70));
  run(15);
  run(15, () => expect(apart()).toBeGreaterThan(1.2));
});

test("a squad that follows a unit in the ranks of another keeps behind that whole squad", () => {
  const { battle, follow, run, followers } = party();
  ok(battle.createSquad({ id: "column", side: "red", at: at(20, 20), size: 21, files: 3 }));
  battle.tick(2);
  const [first] = membersOf(battle, "column").toSorted((a, b) => b.position.y - a.position.y);
  ok(battle.command({ squad: "column" }, { type: "move", to: at(20, 80) }));
  follow({ unit: first.id });
  run(30);
  const yOf = (squad) => followers(squad).map(({ position }) => position.y);
  const between = Math.min(...yOf("column")) - Math.max(...yOf("a"));
  expect([between > 1.5, between < 4]).toEqual([true, true]);
});

describe("followers let their captain by", () => {
  const straight = ({ x, y }) => y > 0 && y < 22 && !(x > 0 && x < 1 && y < 20);
  const bent = ({ x, y }) =>
    y > 0 && y < 14 && !(x > 0 && x < 1 && y < 11) && !(x > 0 && x < 10 && y > 10 && y < 11);

  test.each([
    { name: "straight", isWall: straight, end: at(0.5, 19.5), size: 12, isMember: true },
    { name: "straight", isWall: straight, end: at(0.5, 19.5), size: 30, isMember: false },
    { name: "bent", isWall: bent, end: at(9.5, 10.5), size: 12, isMember: true },
  ])(
    "$size back out of a $name passage 1 m wide, in under twice the time alone",
    ({ isWall, end, ...options }) => {
      const [alone, followed] = [false, true].map((follows) => {
        const { size, isMember } = options;
        const made = party({ terrain: drawn(isWall), from: at(0.5, -8), size, isMember });
        if (follows) made.follow();
        made.steer(end);
        made.run(15);
        expect(made.followers().some(({ position }) => position.y > 5)).toBe(follows);
        made.steer(at(0.5, -25));
        const seconds = tickUntil(made.battle, () => made.where().y < -1, 30);
        made.run(20);
        if (follows) expect(made.nearest()).toBeCloseTo(3.5, 0);
        return seconds;
      });
      expect(followed).toBeLessThan(2 * alone);
    },
  );

  test("two squads back out together, each to its own ground", () => {
    const { battle, follow, steer, run, where } = party({
      terrain: drawn(straight),
      from: at(0.5, -8),
      size: 5,
    });
    ok(battle.createSquad({ id: "b", side: "red", at: at(0, -20), size: 5 }));
    for (const squad of ["a", "b"]) follow({}, squad);
    steer(at(0.5, 19.5));
    run(18);
    steer(at(0.5, -25));
    expect(tickUntil(battle, () => where().y < -1, 30)).toBeLessThan(7);
    expect(gap(battle.squad("a").centre, battle.squad("b").centre)).toBeGreaterThan(0.8);
  });

  test("a shield wall opens its files in the open, and then falls in again", () => {
    const { battle, follow, steer, run, where, nearest } = party({ size: 24, spec: { shape: "shieldWall" } });
    follow();
    run(4);
    steer(at(0, -20));
    expect(tickUntil(battle, () => where().y < -19, 20)).toBeLessThan(5.5);
    run(10);
    expect([nearest(), battle.squad("a").facing.y]).toEqual([expect.closeTo(3.5, 0), expect.closeTo(-1, 1)]);
  });
});

describe("the unit that an order names", () => {
  test.each([
    [{ unit: "nobody" }, "unknown", /no unit.*"nobody"/],
    [{ unit: "a" }, "unknown", /"a" is a squad; to follow it, name one of its members/],
    [{ unit: "cap" }, "invalid", /only member/],
    [{ distance: -1 }, "invalid", /distance: must be at least 0/],
  ])("%j is refused", (fields, reason, message) => {
    const { battle } = party();
    const hash = battle.hash();
    const result = battle.command({ squad: "own" }, { type: "follow", ...fields });
    expect([result, battle.hash()]).toMatchObject([
      { ok: false, reason, message: expect.stringMatching(message) },
      hash,
    ]);
  });

  test("ends the order when it is gone, and the next in the queue begins", () => {
    const { battle, of, follow, steer, run, followers } = party();
    const { order } = follow();
    steer(at(0, 50));
    run(3);
    ok(battle.kill("cap"));
    run(0.3);
    expect(of("order.ended").filter((event) => event.order === order)).toMatchObject([{ outcome: "done" }]);
    expect(battle.explain(followers()[0].id)).toContain(
      'follow "cap", from the host, ended, since that unit is gone',
    );

    const [leader] = followers();
    follow({ unit: leader.id });
    ok(battle.command({ squad: "a" }, { type: "move", to: at(0, 0), queue: true }));
    ok(battle.kill(leader.id));
    run(10);
    expect(of("squad.arrived")).toHaveLength(1);
  });

  test("may be an enemy's, and a preview shows where the squad will stand", () => {
    const { battle, follow, run, nearest } = party();
    ok(battle.createSquad({ side: "blue", at: at(30, 20), members: [{ id: "foe" }] }));
    const fields = { unit: "foe", distance: 10 };
    const [{ centre }] = ok(battle.preview({ squad: "a" }, { type: "follow", ...fields })).squads;
    follow(fields);
    run(15);
    expect(nearest("a", "foe")).toBeCloseTo(10, 0);
    expect(gap(battle.squad("a").centre, centre)).toBeLessThan(1);
  });

  test("two squads that follow each other come to rest", () => {
    const { battle, follow, run, followers } = party();
    ok(battle.createSquad({ id: "b", side: "red", at: at(30, 30), size: 12 }));
    battle.tick(2);
    follow({ unit: followers("b")[0].id });
    follow({ unit: followers("a")[0].id }, "b");
    run(30);
    const before = battle.units();
    run(5);
    expect(battle.units()).toEqual(before);
  });
});

test("riders wait at a gap too narrow for them, and follow again when their captain comes back", () => {
  const terrain = drawn(({ x, y }) => y > 0 && y < 1 && !(x > 0 && x < 1));
  const { battle, follow, steer, run, followers, nearest } = party({ terrain, from: at(0, -15), size: 1 });
  ok(battle.createSquad({ id: "horse", side: "red", at: at(0, -30), size: 4, troop: "cavalry" }));
  follow({}, "horse");
  steer(at(0, 25));
  run(25);
  expect(followers("horse").filter(({ position, intent }) => position.y > 0 || intent.shouldMove)).toEqual(
    [],
  );
  steer(at(25, -25));
  run(30);
  expect(nearest("horse")).toBeLessThan(4.5);
});

test.each([1, 9])("a squad follows one whom the host moves out of another squad of %i", (size) => {
  const { battle } = watched({ tickRate: 20 });
  const members = [{ id: "cap" }, ...Array.from({ length: size - 1 }, () => ({}))];
  ok(battle.createSquad({ id: "own", side: "red", at: at(0, 8), members }));
  ok(battle.createSquad({ id: "guard", side: "red", at: at(0, 0), size: 12 }));
  ok(battle.command({ squad: "guard" }, { type: "follow", unit: "cap" }));
  for (let tick = 0; tick < 400; tick++) {
    ok(battle.setPosition("cap", at(0, 10 + tick / 8)));
    battle.tick();
  }
  expect(gap(battle.squad("guard").centre, battle.unit("cap").position)).toBeLessThan(6);
});
