import fc from "fast-check";
import { expect, test } from "vitest";
import { Mirror } from "../../hosts/client/index.ts";
import { createBattle, Feed, restoreBattle } from "../../index.ts";
import { boxAround } from "../../model/outline.ts";
import { apart, between, groundWith, RUNS } from "./scenes.ts";

const pointsOf = (...numbers) => numbers.flatMap((x, at) => (at % 2 ? [] : { x, y: numbers[at + 1] }));

/** The winding number, and the distance to each side, worked out apart from the library. */
function metresOutside(points, at) {
  let [angle, least] = [0, Infinity];
  points.forEach((from, index) => {
    const [a, b] = [from, points[(index + 1) % points.length]].map(({ x, y }) => ({
      x: x - at.x,
      y: y - at.y,
    }));
    angle += Math.atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
    const share = Math.min(1, Math.max(0, (a.x * (a.x - b.x) + a.y * (a.y - b.y)) / apart(a, b) ** 2));
    least = Math.min(least, Math.hypot(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share));
  });
  return Math.abs(angle) > 1 ? 0 : least;
}

test("the distance to any star-shaped polygon is never overstated, and is right to 0.08 m", () => {
  const stars = fc.tuple(fc.array(between(0.5, 30), { minLength: 3, maxLength: 12 }), between(0, 6.28));
  const probes = fc.array(fc.record({ x: between(-32, 32), y: between(-32, 32) }), {
    minLength: 12,
    maxLength: 12,
  });
  fc.assert(
    fc.property(stars, probes, ([spokes, phase], places) => {
      const points = spokes.map((metres, at) => {
        const angle = phase + (2 * Math.PI * at) / spokes.length;
        return { x: metres * Math.cos(angle), y: metres * Math.sin(angle) };
      });
      const ground = groundWith(undefined, [{ id: "star", points, ...boxAround(points) }]);
      for (const at of places) {
        const truth = Math.min(16, metresOutside(points, at));
        expect(ground.clearance(at.x, at.y)).toBeLessThanOrEqual(truth + 1e-9);
        expect(ground.clearance(at.x, at.y)).toBeGreaterThanOrEqual(truth - 0.08);
        if (truth === 0 || truth > 0.08) expect(ground.isWalkable(at.x, at.y)).toBe(truth > 0);
      }
    }),
    { ...RUNS, numRuns: 40 },
  );
});

test.each([0, 30, 135])(
  "a squad walks into the hollow of a horseshoe turned by %d°, and never through it",
  (degrees) => {
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const turn = ({ x, y }) => ({ x: x * cos - y * sin, y: x * sin + y * cos });
    const points = pointsOf(-8, 10, 8, 10, 8, 25, 7, 25, 7, 11, -7, 11, -7, 25, -8, 25).map(turn);
    const battle = createBattle();
    const heard = [];
    battle.events$.subscribe(({ type }) => heard.push(type));
    battle.createSquad({ id: "us", side: "red", at: turn({ x: 0, y: -4 }), size: 10 });
    battle.command({ squad: "us" }, { type: "move", to: turn({ x: 0, y: 16 }) });
    battle.tick(30);
    expect(battle.addObstacle({ id: "shoe", points })).toEqual({ ok: true, obstacle: "shoe" });
    const copy = restoreBattle(battle.snapshot());
    for (let tenth = 0; tenth < 350; tenth++) {
      battle.tick(6);
      expect(
        Math.min(...battle.units().map(({ position }) => metresOutside(points, position))),
      ).toBeGreaterThan(0.1);
    }
    expect(heard.filter((type) => /^squad.(rer|arr|blo)/.test(type))).toEqual([
      "squad.rerouted",
      "squad.arrived",
    ]);
    copy.tick(2100);
    expect(copy.hash()).toBe(battle.hash());
  },
);

test("only those who are inside a polygon are put out of it, and not those in its box", () => {
  const battle = createBattle();
  battle.createSquad({ id: "in", side: "red", at: { x: 5, y: 5 }, size: 6 });
  battle.createSquad({ id: "out", side: "red", at: { x: 16, y: 16 }, size: 6 });
  const moved = new Set();
  battle.on("unit.teleported", ({ unit }) => moved.add(battle.unit(unit).squad));
  const points = pointsOf(0, 0, 20, 0, 0, 20);
  battle.addObstacle({ points });
  battle.tick(300);
  expect([...moved]).toEqual(["in"]);
  expect(battle.units().every(({ position }) => metresOutside(points, position) > 0.3)).toBe(true);
});

test("a closed ring is taken, and what obstacles() gives can be added again", () => {
  const battle = createBattle();
  battle.addObstacle({ id: "a", points: pointsOf(0, 0, 4, 0, 0, 3, 0, 0) });
  const [obstacle] = battle.obstacles();
  expect(obstacle).toEqual({
    id: "a",
    min: { x: 0, y: 0 },
    max: { x: 4, y: 3 },
    points: pointsOf(0, 0, 4, 0, 0, 3),
  });
  expect(createBattle().addObstacle(obstacle).ok).toBe(true);
});

test.each([
  [{ points: pointsOf(0, 0, 4, 4, 4, 0, 0, 4) }, /sides from \(0, 0\) and \(4, 0\) meet/],
  [{ points: pointsOf(0, 0, 1, 1, 2, 2) }, /not in one line/],
  [{ points: pointsOf(1, 1, 1, 1, 1, 1) }, /not in one line/],
  [{ points: pointsOf(0, 0, 1, 1) }, /points/],
  [{ points: Array.from({ length: 257 }, (_, x) => ({ x, y: (x * x) / 100 })) }, /256/],
  [
    { points: pointsOf(0, 0, 4, 0, 0, 3), min: { x: 1, y: 1 }, max: { x: 2, y: 2 } },
    /either min and max, or points/,
  ],
  [{ min: { x: 1, y: 1 } }, /give min and max/],
])("a wrong outline is refused, and changes nothing (%#)", (outline, message) => {
  const battle = createBattle();
  const hash = battle.hash();
  expect(battle.addObstacle(outline)).toMatchObject({ ok: false, message: expect.stringMatching(message) });
  expect(battle.hash()).toBe(hash);
});

test("a polygon reaches a client's mirror", () => {
  const battle = createBattle();
  battle.addObstacle({ id: "a", points: pointsOf(0, 0, 4, 0, 0, 3) });
  const feed = new Feed(battle);
  feed.capture();
  const mirror = new Mirror();
  mirror.apply(feed.viewer(null)());
  expect(mirror.status.obstacles).toEqual(battle.obstacles());
  expect(mirror.status.obstacles[0].points).toHaveLength(3);
});
