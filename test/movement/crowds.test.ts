import { expect, it } from "vitest";
import { MotionMeter } from "../../testkit/motion.ts";
import { gap, leastGap, membersOf, ok, tickUntil, watched } from "../battles.ts";
import { drawn, turned, wallWithGate } from "./ground.ts";

const everyone = (battle) => battle.units().map((unit) => unit.position);

/** Runs until `count` squads have arrived, and returns the least gap that there was between two units. */
function crush({ battle, of }, count, seconds) {
  let least = Infinity;
  tickUntil(
    battle,
    () => of("squad.arrived").length === count,
    seconds,
    () => {
      if (battle.ticks % 4 === 0) least = Math.min(least, leastGap(everyone(battle)));
    },
  );
  for (const unit of battle.units()) expect(gap(unit.position, unit.intent.position)).toBeLessThan(0.5);
  return least;
}

it.each([50, 400])("%i units that start on one point all arrive", (count) => {
  const scene = watched();
  const at = { x: 3, y: 4 };
  ok(
    scene.battle.createSquad({
      id: "s",
      side: "red",
      at,
      members: Array.from({ length: count }, () => ({ at })),
    }),
  );
  scene.battle.command({ squad: "s" }, { type: "move", to: { x: 3, y: 40 } });
  crush(scene, 1, 60);
  expect(leastGap(everyone(scene.battle))).toBeGreaterThan(0.7);
});

it.each([
  ["line", "infantry", 0],
  ["shieldWall", "infantry", 0],
  ["column", "infantry", 45],
  ["wedge", "cavalry", 110],
])("two squads swap places head-on (%s of %s at %i°)", (shape, troop, degrees) => {
  const scene = watched();
  const ends = [1, -1].map((way) => ({
    id: `s${way}`,
    at: turned({ x: 0, y: -15 * way }, degrees),
    facing: turned({ x: 0, y: way }, degrees),
  }));
  for (const end of ends) ok(scene.battle.createSquad({ ...end, side: "red", size: 40, shape, troop }));
  ends.forEach(({ id }, index) =>
    scene.battle.command({ squad: id }, { type: "move", to: ends[1 - index].at }),
  );
  expect(crush(scene, 2, 40)).toBeGreaterThan(0.3);
  ends.forEach(({ id }, index) =>
    expect(gap(scene.battle.squad(id).centre, ends[1 - index].at)).toBeLessThan(0.01),
  );
});

it("a squad passes through an allied shield wall without disturbing it", () => {
  const scene = watched();
  const { battle } = scene;
  battle.createSquad({ id: "wall", side: "red", at: { x: 0, y: 0 }, size: 80, shape: "shieldWall" });
  battle.createSquad({ id: "s", side: "red", at: { x: 0, y: -15 }, size: 20 });
  const before = membersOf(battle, "wall");
  battle.command({ squad: "s" }, { type: "move", to: { x: 0, y: 15 } });
  expect(crush(scene, 1, 30)).toBeGreaterThan(0.3);
  expect(membersOf(battle, "wall")).toEqual(before);
});

it("squads that are made, or sent, on top of each other come apart and then stand still", () => {
  const scene = watched();
  const { battle } = scene;
  for (const side of ["red", "blue"]) battle.createSquad({ side, at: { x: 0, y: 0 }, size: 25 });
  for (const [side, x] of [
    ["green", 20],
    ["grey", -20],
  ]) {
    const { squad } = battle.createSquad({ side, at: { x, y: 0 }, size: 25 });
    battle.command({ squad }, { type: "move", to: { x: 0, y: 0 } });
  }
  battle.tick(60 * 45);
  const settled = everyone(battle);
  battle.tick(60);
  expect(scene.of("order.ended")).toHaveLength(2);
  expect(everyone(battle)).toEqual(settled);
  expect(battle.units().filter((unit) => unit.intent.speed > 0)).toEqual([]);
  expect(leastGap(settled)).toBeGreaterThan(0.3);
});

it("a standing unit ignores a nudge, and goes back after a shove", () => {
  const { battle } = watched();
  battle.createSquad({ side: "red", at: { x: 0, y: 0 }, members: [{ id: "u" }] });
  battle.setPosition("u", { x: 0.3, y: 0 });
  battle.tick(60);
  expect(battle.unit("u")).toMatchObject({ position: { x: 0.3, y: 0 }, intent: { shouldMove: false } });
  battle.setPosition("u", { x: 0.5, y: 0 });
  battle.tick(60);
  expect(gap(battle.unit("u").position, { x: 0, y: 0 })).toBeLessThan(0.15);
});

function atTheGate(sides) {
  const scene = watched({ terrain: drawn(wallWithGate(4), { half: 80 }) });
  for (const [side, way, squads] of sides) {
    for (let squad = 0; squad < squads; squad++) {
      const at = { x: 12 * (squad % 5) - 24, y: -way * (25 + 10 * Math.floor(squad / 5)) };
      ok(scene.battle.createSquad({ side, at, facing: { x: 0, y: way }, size: 25, files: 5 }));
    }
  }
  ok(scene.battle.setRelation("red", "blue", "ally"));
  for (const [side, way] of sides)
    ok(scene.battle.command({ formation: `${side}:0` }, { type: "move", to: { x: 0, y: 45 * way } }));
  return scene;
}

it("twenty squads queue through a 4 m gate", () => {
  expect(crush(atTheGate([["red", 1, 20]]), 20, 90)).toBeGreaterThan(0.2);
});

it("ten squads each way pass in a 4 m gate, and nobody is crushed", () => {
  expect(
    crush(
      atTheGate([
        ["red", 1, 10],
        ["blue", -1, 10],
      ]),
      20,
      120,
    ),
  ).toBeGreaterThan(0.2);
});

it.each([
  [1, 0, "infantry", 60],
  [3, 0, "infantry", 60],
  [3, 40, "infantry", 15],
  [1, 200, "cavalry", 60],
])(
  "%i abreast at %i° draw aside for allies who march at them, and touch nobody (%s)",
  (abreast, degrees, troop, tickRate) => {
    const { battle, of } = watched({ tickRate });
    for (const way of [1, -1]) {
      for (let index = 0; index < abreast; index++) {
        const [at, to] = [-50, 50].map((y) => turned({ x: 10 * index, y: y * way }, degrees));
        const facing = turned({ x: 0, y: way }, degrees);
        const { squad } = ok(battle.createSquad({ side: "red", troop, at, facing, size: 25, files: 5 }));
        ok(battle.command({ squad }, { type: "move", to }));
      }
    }
    const meter = new MotionMeter();
    tickUntil(
      battle,
      () => of("squad.arrived").length === 2 * abreast,
      32,
      () => meter.sample(battle),
    );
    expect(meter.motion.nearest).toBe(1);
    expect(meter.motion.jolts).toBe(0);
  },
);
