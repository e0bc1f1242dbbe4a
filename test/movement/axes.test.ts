import { describe, expect, test } from "vitest";
import { expand } from "../../formats/scenario/expand.ts";
import { assignSlots, createBattle, gridTerrain } from "../../index.ts";
import { expectRestores, membersOf, ok, watched } from "../battles.ts";
import { turned } from "./ground.ts";

const ORIGIN = { x: 0, y: 0 };
const near = ({ x, y }) => ({ x: expect.closeTo(x, 1), y: expect.closeTo(y, 1) });

// A screen shows y down or up. Turning a facing clockwise on that screen gives its right hand.
const CASES = [undefined, "yDown", "yUp"].flatMap((axes) =>
  [0, 37, 180, 250].map((degrees) => {
    const facing = turned({ x: 0, y: axes === "yUp" ? 1 : -1 }, degrees);
    return { axes, degrees, facing, right: turned({ x: 1, y: 0 }, degrees) };
  }),
);

describe.each(CASES)("with axes $axes, facing $degrees° from up the screen", ({ axes, facing, right }) => {
  const rightward = ({ x, y }) => x * right.x + y * right.y;
  const forward = ({ x, y }) => x * facing.x + y * facing.y;
  const rearmost = (points) => points.toSorted((a, b) => forward(a) - forward(b))[0];
  function squadOf(spec, registry?) {
    const battle = createBattle({ axes, registry });
    ok(battle.createSquad({ id: "a", side: "red", at: ORIGIN, facing, ...spec }));
    battle.tick(2);
    return battle;
  }

  test("a modifier's offset to the right stands to the right, also after a restore", () => {
    const battle = squadOf({ size: 1 });
    const [unit] = battle.squad("a").members;
    ok(battle.addModifier({ unit }, { offset: { x: 2, y: 0 } }));
    expectRestores(battle, 180);
    expect(battle.unit(unit).position).toEqual(near({ x: 2 * right.x, y: 2 * right.y }));
  });

  test("an echelon trails on the side of its name, in a preview and on the ground", () => {
    const battle = squadOf({ size: 5, shape: "echelonRight" });
    expect(rightward(rearmost(membersOf(battle, "a").map((unit) => unit.position)))).toBeCloseTo(3);
    const { squads } = ok(battle.preview({ squad: "a" }, { type: "shape", shape: "echelonLeft" }));
    expect(rightward(rearmost(squads[0].slots))).toBeCloseTo(-3);
  });

  test("a host's shape, its score and explain all take x as the right", () => {
    const seen = [];
    const pair = ({ standing }) => (
      seen.push(standing),
      [
        { x: -1, y: 0 },
        { x: 1, y: 0 },
      ]
    );
    const score = ({ role }, slot) => (role === "flag" ? -100 * slot.x : 0);
    const battle = squadOf(
      { definition: "guard", members: [{ id: "flag", role: "flag" }, { id: "other" }] },
      {
        shapes: { pair: { slots: (request) => pair(request).slice(0, request.count), spacing: 2 } },
        definitions: { guard: { score } },
      },
    );
    ok(battle.command({ squad: "a" }, { type: "shape", shape: "pair" }));
    battle.tick(120);
    expect(rightward(battle.unit("flag").position)).toBeCloseTo(2, 1);
    expect(battle.explain("flag")).toContain("2 m right");
    expect(seen.at(-1).map(({ x }) => Math.sign(x))).toEqual([1, -1]);
  });

  test("squads that wheel as one keep their left and right", () => {
    const battle = createBattle({ axes });
    battle.join({ peer: "ann", side: "red" });
    for (const [id, metres] of [
      ["left", -5],
      ["right", 5],
    ]) {
      const at = { x: metres * right.x, y: metres * right.y };
      ok(battle.createSquad({ id, side: "red", owner: "ann", at, facing, size: 4 }));
    }
    battle.tick(2);
    const order = { type: "move", to: ORIGIN, facing: right, squads: ["left", "right"] };
    const { squads } = ok(battle.preview({ peer: "ann" }, order));
    expect(squads.map(({ centre }) => forward(centre))).toEqual([expect.closeTo(5), expect.closeTo(-5)]);
  });

  test("a scenario's relative order takes x as the right", () => {
    const order = { type: "move", to: { x: 10, y: 0 }, facing: { x: 1, y: 0 } };
    const step = { relative: true, request: { type: "command", squad: "a", order } };
    const [request] = expand(step, squadOf({ size: 4 }));
    expect([rightward(request.order.to), request.order.facing]).toEqual([expect.closeTo(10), near(right)]);
  });
});

test("an unknown axes is refused with the choices", () => {
  expect(() => createBattle({ axes: "up" })).toThrow(/config\.axes: .*yUp/);
});

describe("a host's vector", () => {
  class Vector2 {
    isVector2 = true;
    constructor(
      public x,
      public y,
    ) {}
    get height() {
      return this.y;
    }
  }
  const MAPPING = /z: the ground is \(x, y\).*\{ x: v\.x, y: v\.z \}/;
  const spatial = { x: 1, y: 0, z: 2 };

  test("may have other fields, which the battle does not keep", () => {
    const [plain, own] = [(x, y) => ({ x, y }), (x, y) => new Vector2(x, y)].map((vector) => {
      const battle = createBattle();
      const requests = [];
      battle.requests$.subscribe((request) => requests.push(request));
      ok(battle.createSquad({ id: "a", side: "red", at: vector(1, 2), facing: vector(3, 4), size: 3 }));
      ok(battle.command({ squad: "a" }, { type: "move", to: vector(9, 9) }));
      battle.tick(30);
      return [battle.hash(), requests, battle.units({ near: { at: vector(1, 2), within: 9 } })];
    });
    expect(own).toStrictEqual(plain);
  });

  test.each([spatial, { x: 1, z: 2 }])("%j is refused by a request, with the mapping", (vector) => {
    const battle = createBattle();
    for (const spec of [{ at: vector }, { at: ORIGIN, facing: vector }]) {
      const refusal = { ok: false, reason: "invalid", message: expect.stringMatching(MAPPING) };
      expect(battle.createSquad({ side: "red", size: 1, ...spec })).toMatchObject(refusal);
    }
  });

  test("with a z is refused by a terrain, a query and assignSlots", () => {
    const terrain = gridTerrain(["...", "..."]);
    for (const call of [
      () => gridTerrain(["."], { origin: spatial }),
      () => terrain.isWalkable(spatial),
      () => terrain.findPath(ORIGIN, spatial),
      () => createBattle().units({ near: { at: spatial, within: 1 } }),
      () => assignSlots([spatial], [ORIGIN]),
    ])
      expect(call).toThrow(MAPPING);
  });

  test("with a z is logged when a driver or a host's terrain gives it", () => {
    const terrain = { id: "plain", isWalkable: () => true, findPath: () => [spatial] };
    const drivers = { cart: { apply: (units) => units.map(({ id }) => ({ unit: id, at: spatial })) } };
    const { battle, of } = watched({ terrain, registry: { drivers } });
    ok(battle.createSquad({ id: "a", side: "red", at: ORIGIN, size: 1, driver: "cart" }));
    ok(battle.command({ squad: "a" }, { type: "move", to: { x: 9, y: 9 } }));
    battle.tick(5);
    const errors = of("log").filter(({ message }) => MAPPING.test(message));
    expect(errors.map(({ message }) => message.includes("findPath")).sort()).toEqual([false, true]);
  });
});
