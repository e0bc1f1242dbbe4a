import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectRestores, gap, membersOf, ok, tickUntil, watched } from "../battles.ts";
import { drawn, turned } from "./ground.ts";

const ORIGIN = { x: 0, y: 0 };
const positionsOf = (battle, squad) => membersOf(battle, squad).map(({ position }) => position);

/** The squad "a", 30 m before the origin, and others who stand. `cross` sends it 60 m, and calls `each` on the way. */
function scene(spec, others = [], { degrees = 0, ...config } = {}) {
  const { battle, of } = watched({ tickRate: 10, ...config });
  const [at, to, facing] = [-30, 30, 1].map((y) => turned({ x: 0, y }, degrees));
  ok(battle.createSquad({ id: "a", side: "red", at, facing, ...spec }));
  others.forEach((other, index) =>
    ok(battle.createSquad({ id: `b${index}`, side: "red", at: ORIGIN, ...other })),
  );
  battle.tick(2);
  let narrowed = false;
  battle.transitions$.subscribe(({ id, event }) => (narrowed ||= id === "a" && event === "NARROW"));
  function cross(each = () => undefined) {
    ok(battle.command({ squad: "a" }, { type: "move", to }));
    let nearest = Infinity;
    const seconds = tickUntil(
      battle,
      () => !battle.squad("a").order,
      90,
      () => {
        each();
        const mine = positionsOf(battle, "a");
        for (const { squad, position } of battle.units())
          if (squad !== "a") nearest = Math.min(nearest, ...mine.map((own) => gap(own, position)));
      },
    );
    expect(of("squad.arrived").filter(({ squad }) => squad === "a")).toHaveLength(1);
    expect(gap(battle.squad("a").centre, to)).toBeLessThan(0.1);
    return { nearest, seconds, narrowed };
  }
  return { battle, to, cross };
}

describe("a squad that is sent through an ally who stands", () => {
  test("goes round without mingling, at any size and angle", () => {
    const squad = fc.record({
      size: fc.integer({ min: 2, max: 30 }),
      shape: fc.constantFrom("line", "column", "wedge", "circle", "loose"),
      troop: fc.constantFrom("infantry", "infantry", "cavalry"),
    });
    const angle = fc.integer({ min: 0, max: 359 });
    const property = fc.property(squad, squad, angle, angle, (mover, ally, degrees, turn) => {
      const { cross } = scene(mover, [{ ...ally, facing: turned({ x: 0, y: 1 }, turn) }], { degrees });
      expect(cross().nearest).toBeGreaterThan(1.2);
    });
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test.each(["ally", "neutral"])(
    "goes round another side's %s, as its preview and explain say",
    (relation) => {
      const { battle, to, cross } = scene({ size: 9 }, [{ side: "blue", size: 20 }]);
      const pathOf = () => ok(battle.preview({ squad: "a" }, { type: "move", to })).squads[0].path;
      expect(pathOf()).toHaveLength(2);
      ok(battle.setRelation("red", "blue", relation));
      // A neutral is heeded only from nearby.
      const heededAt = relation === "ally" ? 30 : 70;
      if (relation === "neutral") expect(pathOf()).toHaveLength(2);
      else expect(Math.min(...pathOf().map((at) => gap(at, ORIGIN)))).toBeGreaterThan(9);
      const { nearest } = cross(() => {
        if (battle.ticks !== heededAt) return;
        expect(battle.explain(battle.squad("a").members[0])).toContain('it keeps clear of squad "b0"');
        expectRestores(battle, 20);
      });
      expect(nearest).toBeGreaterThan(1.2);
    },
  );

  test("finds one way through a camp of them, and keeps to it", () => {
    const metres = fc.integer({ min: -15, max: 15 });
    const ally = fc.record({ at: fc.record({ x: metres, y: metres }), size: fc.integer({ min: 2, max: 9 }) });
    const property = fc.property(fc.array(ally, { minLength: 6, maxLength: 6 }), (allies) => {
      const { battle, cross } = scene({ size: 8 }, allies);
      battle.tick(50);
      let plans = 0;
      battle.transitions$.subscribe(({ event }) => (plans += Number(event === "GO")));
      expect([cross().nearest > 0.8, plans]).toEqual([true, 1]);
    });
    fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test("goes round one who halts in its way after it has set out", () => {
    const { battle, cross } = scene({ size: 12 }, [{ at: { x: -15, y: 10 }, size: 12 }]);
    ok(battle.command({ squad: "b0" }, { type: "move", to: { x: 0, y: 10 } }));
    expect(cross().nearest).toBeGreaterThan(1.2);
  });

  test("goes round two who stand side by side, and narrows for a gap in a long line", () => {
    const row = (...xs) => xs.map((x) => ({ at: { x, y: 0 }, size: 9 }));
    const round = scene({ size: 15 }, row(-7, 7)).cross();
    expect([round.narrowed, round.nearest > 1.2]).toEqual([false, true]);
    const { battle, cross } = scene({ size: 24 }, row(-45, -27, -9, 9, 27, 45));
    const { narrowed } = cross(() => {
      for (const { x, y } of positionsOf(battle, "a"))
        if (Math.abs(y) < 0.5) expect(Math.abs(x)).toBeLessThan(3);
    });
    expect(narrowed).toBe(true);
  });

  test.each([0, 30])("takes another gate where an ally fills the nearest, at %i°", (degrees) => {
    const terrain = drawn(({ x, y }) => Math.abs(y) < 1 && Math.abs(x) > 3 && Math.abs(x - 30) > 3, {
      degrees,
    });
    const ally = { size: 8, files: 4, facing: turned({ x: 0, y: 1 }, degrees) };
    expect(scene({ size: 12 }, [ally], { terrain, degrees }).cross().nearest).toBeGreaterThan(1.2);
  });

  test("passes between the files of one who fills a street, and leaves them standing", () => {
    const terrain = drawn(({ x, y }) => Math.abs(x) > 4 && Math.abs(y) < 3);
    const { battle, cross } = scene({ size: 12 }, [{ size: 10, files: 5 }], { terrain });
    const before = positionsOf(battle, "b0");
    expect(cross().nearest).toBeLessThan(1);
    expect(positionsOf(battle, "b0")).toEqual(before);
  });
});

describe("a line of 12 files in a wood", () => {
  const LINE = { size: 24, files: 12 };
  const within = (value, period, size) => ((value % period) + period) % period < size;
  const wood = (apart, size, degrees = 0) =>
    drawn(
      (at) => Math.abs(turned(at, degrees).y) < 18 && within(at.x, apart, size) && within(at.y, apart, size),
      { degrees },
    );

  function crossing({ battle, cross }, degrees = 0) {
    let width = Infinity;
    const result = cross(() => {
      const across = positionsOf(battle, "a").map((at) => turned(at, -degrees).x);
      width = Math.min(width, Math.max(...across) - Math.min(...across));
      for (const { intent } of battle.units())
        expect(battle.terrain?.isWalkable(intent.position) ?? true).toBe(true);
    });
    return { ...result, width };
  }

  test.each([
    [8, 1, 0, 0],
    [8, 1, 0, 27],
    [5, 1, 40, 0],
    [11, 3, 0, 10],
  ])(
    "of trees %i m apart and %i m wide, turned by %i°, keeps its width and pace at %i°",
    (apart, size, turn, degrees) => {
      const open = crossing(scene(LINE));
      const { width, narrowed, seconds } = crossing(
        scene(LINE, [], { terrain: wood(apart, size, turn), degrees }),
        degrees,
      );
      expect([narrowed, width > 0.75 * open.width, seconds < 1.15 * open.seconds]).toEqual([
        false,
        true,
        true,
      ]);
    },
  );

  test("parts for obstacles as it does for trees, and goes on the same after a restore", () => {
    const made = scene(LINE);
    for (const x of [-8, 0, 8])
      ok(made.battle.addObstacle({ min: { x, y: -16 }, max: { x: x + 1, y: -15 } }));
    ok(made.battle.command({ squad: "a" }, { type: "move", to: made.to }));
    made.battle.tick(30);
    expectRestores(made.battle, 30);
    expect(crossing(made).width).toBeGreaterThan(15);
  });

  test("narrows for one of two doors, and does not take the pier between them for a tree", () => {
    const terrain = drawn(({ x, y }) => y > 0 && y < 1 && (Math.abs(x) < 2 || Math.abs(x) > 4));
    expect(scene(LINE, [], { terrain }).cross().narrowed).toBe(true);
  });
});
