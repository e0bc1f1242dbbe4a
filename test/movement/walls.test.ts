import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { loadMap } from "../../hosts/node/load-map.ts";
import { restoreBattle } from "../../index.ts";
import { builtInShapes } from "../../rules/shapes/built-in.ts";
import { centreOf, expectRestores, gap, leastGap, membersOf, ok, tickUntil, watched } from "../battles.ts";
import { drawn, turned, wallWithGate } from "./ground.ts";

/** Each new state of a sub-formation's shape, from now on. */
function shapeStatesOf(battle) {
  const states = [];
  battle.transitions$.subscribe(({ kind, from, to }) => {
    if (kind === "subFormation" && JSON.stringify(from.active.shape) !== JSON.stringify(to.active.shape))
      states.push(to.active.shape);
  });
  return states;
}

const S = { squad: "s" };
const ANGLES = [0, 90, 30, 225];

/** One squad on walls drawn at an angle. `local` undoes the angle. */
function march(isWall, degrees, spec, terrain = drawn(isWall, { degrees })) {
  const scene = watched({ terrain });
  const { battle, of } = scene;
  const world = (at) => turned(at, degrees);
  ok(
    battle.createSquad({ id: "s", side: "red", facing: world({ x: 0, y: 1 }), ...spec, at: world(spec.at) }),
  );
  const local = () => membersOf(battle, "s").map((unit) => turned(unit.position, -degrees));
  const moveTo = (to) =>
    ok(battle.command(S, { type: "move", to: world(to), facing: world({ x: 0, y: 1 }) }));
  const finish = (seconds, each = () => undefined) => {
    const before = of("order.ended").length;
    return tickUntil(
      battle,
      () => of("order.ended").length > before,
      seconds,
      () => {
        if (battle.ticks % 3 === 0)
          expect(battle.units().filter((unit) => !terrain.isWalkable(unit.position))).toEqual([]);
        each();
      },
    );
  };
  return { ...scene, terrain, local, moveTo, finish };
}

const filesOf = (points) => new Set(points.map(({ x }) => Math.round(x * 4))).size;

describe.each(ANGLES)("at %i°", (degrees) => {
  it.each([
    [24, 6],
    [90, 10],
  ])("every slot of %i in %i files is on the near side of a thin wall", (size, files) => {
    const { local, moveTo, finish, of } = march(({ y }) => y > 0 && y < 0.6, degrees, {
      at: { x: 0, y: -25 },
      size,
      files,
    });
    moveTo({ x: 0, y: -1 });
    finish(40);
    expect(of("squad.arrived")).toHaveLength(1);
    expect(Math.max(...local().map(({ y }) => y))).toBeLessThan(0);
    expect(leastGap(local())).toBeGreaterThan(0.65);
  });

  it.each([25, 64])("a block of %i stands round a rock, and sets off within a second", (size) => {
    const rock = ({ x, y }) => Math.abs(x - 1) < 1 && Math.abs(y) < 1;
    const { battle, terrain, local, moveTo, finish } = march(rock, degrees, {
      at: { x: -0.7, y: 0 },
      size,
      files: Math.sqrt(size),
    });
    const slots = battle.units().map((unit) => unit.intent.position);
    expect(slots.every((slot) => terrain.clearance(slot) > 0.37)).toBe(true);
    expect(leastGap(slots)).toBeGreaterThan(0.75);
    const start = centreOf(local());
    moveTo({ x: 0, y: 30 });
    battle.tick(60);
    expect(centreOf(local()).y - start.y).toBeGreaterThan(1);
    finish(30);
  });

  it.each([
    [8, 3, 2],
    [12, 4, 4],
    [5, 2, 1.5],
  ])("%i files of %i narrow for a %f m gate, and widen again", (files, ranks, width) => {
    const { battle, local, moveTo, finish, of } = march(wallWithGate(width), degrees, {
      at: { x: 0, y: -20 },
      size: files * ranks,
      files,
    });
    const states = shapeStatesOf(battle);
    moveTo({ x: 0, y: 20 });
    finish(40);
    expect(of("squad.arrived")).toHaveLength(1);
    expect(states).toEqual([{ ready: "narrowed" }, { ready: "formed" }]);
    expect(filesOf(local())).toBe(files);
    expect(gap(centreOf(local()), { x: 0, y: 20 })).toBeLessThan(0.05);
  });

  it.each([4, 12])(
    "a goal inside a ring of radius %i is blocked once, as near as the squad can get",
    (radius) => {
      const ring = (at) => Math.abs(gap(at, { x: 0, y: 10 }) - radius) < 0.8;
      const { battle, local, moveTo, finish, of } = march(ring, degrees, { at: { x: 0, y: -25 }, size: 12 });
      moveTo({ x: 0, y: 10 });
      finish(40);
      const stood = local();
      battle.tick(600);
      expect(local()).toEqual(stood);
      expect(of("squad.blocked")).toMatchObject([{ squad: "s", reason: "noPath" }]);
      expect(of("squad.arrived")).toEqual([]);
      expect(gap(centreOf(stood), { x: 0, y: 10 })).toBeLessThan(radius + 5);
    },
  );

  it("a host's own terrain works with only its three required members, and is not asked again once blocked", () => {
    const grid = drawn((at) => wallWithGate(3)(at) || Math.abs(gap(at, { x: 25, y: 25 }) - 5) < 0.8, {
      degrees,
    });
    let searches = 0;
    const own = {
      id: "own",
      isWalkable: (at) => grid.isWalkable(at),
      findPath: (...args) => (searches++, grid.findPath(...args)),
    };
    const { battle, moveTo, finish, of } = march(
      undefined,
      degrees,
      { at: { x: 10, y: -20 }, size: 15 },
      own,
    );
    moveTo({ x: 0, y: 20 });
    finish(40);
    expect(of("squad.arrived")).toHaveLength(1);
    moveTo({ x: 25, y: 25 });
    finish(60);
    const before = searches;
    battle.tick(600);
    expect([of("squad.blocked").length, searches]).toEqual([1, before]);
  });
});

it("a goal inside a wall goes to the nearest ground", () => {
  const { local, moveTo, finish, of } = march(({ x, y }) => Math.abs(x) < 10 && y > 0 && y < 20, 0, {
    at: { x: 0, y: -20 },
    size: 1,
  });
  moveTo({ x: 0, y: 3 });
  finish(20);
  expect(of("squad.arrived")).toHaveLength(1);
  expect(gap(local()[0], { x: 0, y: 0 })).toBeLessThan(1);
});

it("riders go round by a gate that those on foot need not", () => {
  const wall = ({ x, y }) => y > 0 && y < 2 && !(x > 0 && x < 1) && !(x > 30 && x < 34);
  const furthest = (troop) => {
    const { local, moveTo, finish } = march(wall, 0, { at: { x: 0, y: -15 }, size: 6, troop });
    let most = 0;
    moveTo({ x: 0, y: 15 });
    finish(40, () => (most = Math.max(most, ...local().map(({ x }) => x))));
    return most;
  };
  expect(furthest("infantry")).toBeLessThan(10);
  expect(furthest("cavalry")).toBeGreaterThan(30);
});

it("a line wheels round a corner and keeps its files", () => {
  const { battle, of } = march(({ x, y }) => x > 0 && y < 0, 0, {
    at: { x: -12, y: -35 },
    size: 24,
    files: 8,
  });
  const states = shapeStatesOf(battle);
  battle.command(S, { type: "move", to: { x: 35, y: 12 } });
  tickUntil(
    battle,
    () => of("squad.arrived").length > 0,
    40,
    () => {
      for (const unit of battle.units()) expect(gap(unit.position, unit.intent.position)).toBeLessThan(4);
    },
  );
  expect(states).toEqual([]);
});

it("a member who is cut off finds its own way back", () => {
  const { battle } = march(wallWithGate(2), 0, { at: { x: 20, y: -6 }, size: 10 });
  const [lost] = battle.squad("s").members;
  const slot = battle.unit(lost).position;
  battle.setPosition(lost, { x: 20, y: 6 });
  battle.tick(20);
  expect(Math.abs(battle.unit(lost).intent.via.x)).toBeLessThan(2);
  tickUntil(battle, () => gap(battle.unit(lost).position, slot) < 0.15, 20);
});

it("a squad is refused where there is no room for it", () => {
  const { battle } = watched({ terrain: drawn((at) => gap(at, { x: 0, y: 0 }) > 4) });
  const hash = battle.hash();
  expect(battle.createSquad({ side: "red", at: { x: 0, y: 0 }, size: 320 })).toMatchObject({
    reason: "overCapacity",
  });
  expect(battle.hash()).toBe(hash);
});

describe("obstacles", () => {
  const twoGates = ({ x, y }) => y > 0 && y < 1 && Math.abs(x) > 2 && Math.abs(x - 30) > 2;
  const gate = (x) => ({ id: `gate ${x}`, min: { x: x - 2, y: 0 }, max: { x: x + 2, y: 1 } });

  it("a gate that closes sends a squad round, and leaves others on their way", () => {
    const run = (closes) => {
      const scene = march(twoGates, 0, { at: { x: 0, y: -30 }, size: 12 });
      scene.battle.createSquad({ id: "other", side: "red", at: { x: -35, y: -40 }, size: 12 });
      scene.battle.command({ squad: "other" }, { type: "move", to: { x: -35, y: -5 } });
      scene.moveTo({ x: 0, y: 20 });
      scene.battle.tick(120);
      if (closes) ok(scene.battle.addObstacle(gate(0)));
      scene.battle.tick(60);
      return scene;
    };
    const [open, closed] = [run(false), run(true)];
    expect(membersOf(closed.battle, "other")).toEqual(membersOf(open.battle, "other"));
    expect(Math.max(...closed.battle.squad("s").path.map(({ x }) => x))).toBeGreaterThan(27);
    expectRestores(closed.battle, 300, { terrain: closed.terrain });
    tickUntil(closed.battle, () => closed.of("squad.arrived").length === 2, 60);
  });

  it("a squad that is going as near as it can goes through when the gate opens", () => {
    const { battle, moveTo, finish, of } = march(twoGates, 0, { at: { x: 0, y: -30 }, size: 12 });
    for (const x of [0, 30]) ok(battle.addObstacle(gate(x)));
    moveTo({ x: 0, y: 20 });
    battle.tick(120);
    ok(battle.removeObstacle("gate 0"));
    finish(40);
    expect([of("squad.arrived").length, of("squad.blocked").length]).toEqual([1, 0]);
  });

  it("those who stand where one appears are put beside it, on the plain too", () => {
    const { battle, of } = watched();
    battle.createSquad({ id: "s", side: "red", at: { x: 0, y: 0 }, size: 25, files: 5 });
    ok(battle.addObstacle({ min: { x: 1, y: 1 }, max: { x: 4, y: 4 } }));
    const isInside = ({ x, y }) => x > 1 && x < 4 && y > 1 && y < 4;
    expect(of("unit.teleported")).toHaveLength(4);
    battle.tick(300);
    expect(
      battle
        .units()
        .filter(
          (unit) => isInside(unit.position) || isInside(unit.intent.position) || unit.intent.shouldMove,
        ),
    ).toEqual([]);
  });
});

it("a search on a large maze is spread over ticks, and goes on after a restore", () => {
  const terrain = drawn(
    ({ x, y }) => Math.floor(y) % 40 === 0 && (Math.floor(y) % 80 === 0 ? x < 490 : x > -490),
    { half: 512 },
  );
  const { battle } = watched({ terrain });
  battle.createSquad({ id: "s", side: "red", at: { x: 0, y: -100 }, size: 9 });
  battle.command(S, { type: "move", to: { x: 0, y: 100 } });
  battle.tick(1);
  expect(battle.squad("s").path).toEqual([]);
  const copy = restoreBattle(battle.snapshot(), { terrain });
  const ticks = 60 * tickUntil(battle, () => battle.squad("s").path.length > 0, 10);
  copy.tick(Math.round(ticks));
  expect(copy.hash()).toBe(battle.hash());
});

const MAPS = new URL("../../../shared/maps/", import.meta.url);

describe.skipIf(!existsSync(MAPS))("on public maps", () => {
  it.each(["arena", "den312d", "den520d", "AR0046SR"])(
    "a squad of 25 arrives on 100 routes of %s, in time and never in a wall",
    async (map) => {
      const terrain = await loadMap(new URL(`${map}.map`, MAPS));
      const routes = readFileSync(new URL(`${map}.map.scen`, MAPS), "utf8")
        .trim()
        .split("\n")
        .slice(1);
      for (let draw = 0; draw < 100; draw++) {
        const [fromX, fromY, toX, toY, known] = routes[Math.floor((draw * routes.length) / 100)]
          .split("\t")
          .slice(4)
          .map(Number);
        const { battle, of } = watched({ terrain });
        let arrived = false;
        battle.on("squad.arrived", () => (arrived = true));
        ok(battle.createSquad({ id: "s", side: "red", at: { x: fromX + 0.5, y: fromY + 0.5 }, size: 25 }));
        battle.command(S, { type: "move", to: { x: toX + 0.5, y: toY + 0.5 } });
        let walled = 0;
        tickUntil(
          battle,
          () => arrived,
          (2 * known) / (4.4 * 0.8) + 20,
          () => {
            if (battle.ticks % 10 === 0)
              walled += battle.units().filter((unit) => !terrain.isWalkable(unit.position)).length;
          },
        );
        const strays = battle.units().filter((unit) => gap(unit.position, unit.intent.position) > 0.5).length;
        expect({ draw, walled, strays, blocked: of("squad.blocked") }).toEqual({
          draw,
          walled: 0,
          strays: 0,
          blocked: [],
        });
      }
    },
  );

  it.each(["undulating.obj", "nav_test.obj"])("a squad crosses %s, following its height", async (file) => {
    const terrain = await loadMap(new URL(file, MAPS));
    const { min, max } = terrain.bounds;
    const share = (a, b, part) => a + ((b - a) * part) / 12;
    const points = Array.from({ length: 144 }, (_, index) => ({
      x: share(min.x, max.x, index % 12),
      y: share(min.y, max.y, Math.floor(index / 12)),
    })).filter((at) => terrain.clearance(at) > 2.5);
    const pairs = points
      .flatMap((from) => points.map((to) => [from, to]))
      .sort((a, b) => gap(...b) - gap(...a));
    const [from, to] = pairs.find(
      ([a, b]) => Math.abs(terrain.heightAt(a) - terrain.heightAt(b)) > 0.6 && terrain.findPath(a, b),
    );
    const { battle, of } = watched({ terrain });
    ok(battle.createSquad({ id: "s", side: "red", at: from, size: 12 }));
    battle.command(S, { type: "move", to });
    const heights = [];
    tickUntil(
      battle,
      () => of("squad.arrived").length > 0,
      120,
      () => heights.push(battle.units()[0].height),
    );
    expect(gap(from, to)).toBeGreaterThan(25);
    expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(0.5);
  });
});

it.each([...builtInShapes.keys()])("%s gets through a narrow gate at any size", (shape) => {
  for (const [size, width] of [
    [6, 2],
    [24, 2],
    [40, 4],
  ]) {
    const { moveTo, finish, of } = march(wallWithGate(width), 0, { at: { x: 0, y: -25 }, size, shape });
    moveTo({ x: 0, y: 25 });
    finish(90);
    expect(of("squad.arrived")).toHaveLength(1);
  }
});

it("riders who dismount and are sent on in one tick go through a gate for those on foot", () => {
  const wall = ({ x, y }) => y > 0 && y < 1 && !(x > 0 && x < 1);
  const { battle, moveTo, finish, of } = march(wall, 0, { at: { x: 0, y: -15 }, size: 6, troop: "cavalry" });
  battle.command(S, { type: "mount", mounted: false });
  moveTo({ x: 0, y: 15 });
  finish(30);
  expect(of("squad.arrived")).toHaveLength(1);
});

it.each([320, 330, 340, 350, 360, 380])(
  "a gate that shuts on a squad at tick %i ends its move soon, where most of it is",
  (tick) => {
    const { battle, local, moveTo, finish, of } = march(wallWithGate(4), 0, {
      at: { x: 0, y: -20 },
      size: 24,
    });
    moveTo({ x: 0, y: 20 });
    battle.tick(tick);
    ok(battle.addObstacle({ min: { x: -2, y: 0 }, max: { x: 2, y: 1 } }));
    finish(20);
    const hasArrived = local().filter(({ y }) => y > 0).length > 12;
    expect([of("squad.arrived").length, of("squad.blocked").map((event) => event.reason)]).toEqual(
      hasArrived ? [1, []] : [0, ["noPath"]],
    );
    expect(battle.squad("s").centre.y > 0).toBe(hasArrived);
  },
);
