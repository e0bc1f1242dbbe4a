import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assign, createMachine, emit } from "xstate";
import { createBattle, Feed, LIMITS, restoreBattle } from "../../index.ts";
import { expectRestores, gap, ok, tickUntil, watched } from "../battles.ts";

const SQUAD = { id: "a", side: "red", at: { x: 0, y: 0 }, size: 3 };
const errorsOf = ({ of }) => of("log").flatMap(({ level, message }) => (level === "error" ? [message] : []));

describe("bulk.write of rows that were read earlier", () => {
  function afterRead(change, pick = ({ x, y }) => ({ x, y })) {
    const battle = createBattle({ movement: "external" });
    ok(battle.createSquad(SQUAD));
    const read = battle.bulk.read();
    const others = battle.unit("unit-1").position;
    const unit = change(battle);
    const put = battle.unit(unit).position;
    for (let row = 0; row < read.rows; row++) read.y[row] += 0.25;
    ok(battle.bulk.write(pick(read)));
    expect(battle.unit(unit).position).toEqual(put);
    expect(battle.unit("unit-1").position).toEqual({ x: others.x, y: others.y + 0.25 });
    return { battle, unit };
  }
  const newcomer = (battle) => {
    ok(battle.createSquad({ side: "blue", at: { x: 700, y: 0 }, members: [{ id: "new" }] }));
    return "new";
  };
  const underObstacle = (battle) => {
    const { x, y } = battle.unit("unit-2").position;
    ok(battle.addObstacle({ min: { x: x - 0.2, y: y - 0.2 }, max: { x: x + 0.2, y: y + 0.2 } }));
    return "unit-2";
  };

  it("leaves a newcomer in a dead unit's row where it is", () => {
    afterRead((battle) => ok(battle.kill("unit-2")) && newcomer(battle));
  });

  it("leaves a newcomer in a new row where it is", () => void afterRead(newcomer));

  it("undoes no teleport, with a version or without", () => {
    afterRead(underObstacle);
    afterRead(underObstacle, (read) => read);
    afterRead((battle) => ok(battle.setPosition("unit-2", { x: 50, y: 50 })) && "unit-2");
  });

  it("moves those rows again after the next read", () => {
    const { battle, unit } = afterRead(newcomer);
    const { x, y } = battle.bulk.read();
    ok(battle.bulk.write({ x: x.map((value) => value + 1), y }));
    expect(battle.unit(unit).position.x).toBe(701);
  });

  it("is recorded as what it did", () => {
    let copy;
    const { battle } = afterRead((battle) => {
      copy = restoreBattle(battle.snapshot());
      battle.requests$.subscribe(({ request }) => ok(copy.request(request)));
      return ok(battle.kill("unit-2")) && newcomer(battle);
    });
    expect(copy.hash()).toBe(battle.hash());
  });
});

describe("at the limit of coordinates", () => {
  const EDGE = LIMITS.coordinate;
  it.each([
    ["into the corner", { x: EDGE - 40, y: EDGE - 40 }, { type: "move", to: { x: EDGE, y: EDGE } }],
    ["along the edge", { x: -EDGE, y: 0 }, { type: "move", to: { x: -EDGE, y: 40 }, files: 24 }],
    ["a short way", { x: 0, y: 5 - EDGE }, { type: "move", to: { x: 2, y: -EDGE } }],
    ["in retreat", { x: 0, y: 15 - EDGE }, { type: "retreat" }],
  ])("a host's mover follows a squad that goes %s", (_, at, order) => {
    const { battle, of } = watched({ movement: "external" });
    ok(battle.createSquad({ ...SQUAD, at, size: 24, facing: { x: 0, y: -1 } }));
    ok(
      battle.createSquad({ side: "blue", at: { x: at.x, y: at.y + (at.y < EDGE / 2 ? 60 : -60) }, size: 1 }),
    );
    ok(battle.command({ squad: "a" }, order));
    tickUntil(
      battle,
      () => of("order.ended").length > 0,
      60,
      () => {
        const { intentX, intentY } = battle.bulk.read();
        ok(battle.bulk.write({ x: intentX, y: intentY }));
      },
    );
    expect(of("squad.arrived")).toHaveLength(1);
  });

  it("the walker pushes nobody over it", () => {
    const battle = createBattle();
    const at = { x: EDGE, y: EDGE };
    ok(
      battle.createSquad({
        ...SQUAD,
        at,
        size: undefined,
        members: Array.from({ length: 30 }, () => ({ at })),
      }),
    );
    for (let tick = 0; tick < 300; tick++) {
      battle.tick();
      const { x, y } = battle.bulk.read();
      expect(Math.max(...x, ...y)).toBeLessThanOrEqual(EDGE);
    }
  });
});

describe("whatever state is accepted restores", () => {
  it("with a shape of any spread", () => {
    for (const apart of [1e-5, 1e2, 1e4, 1e6, 1e300]) {
      const wide = ({ count }) => Array.from({ length: count }, (_, slot) => ({ x: slot * apart, y: 0 }));
      const registry = { shapes: { wide } };
      const run = watched({ registry });
      ok(run.battle.createSquad({ ...SQUAD, shape: "wide" }));
      ok(run.battle.command({ squad: "a" }, { type: "move", to: { x: 0, y: 20 } }));
      run.battle.tick(5);
      expectRestores(run.battle, 5, { registry });
      expect(errorsOf(run).join()).toMatch(apart < 1e5 ? /^$/ : /too far out/);
    }
  });

  it("with slots that carry the host's own fields, or names that no file can hold", () => {
    const slot = (more) => () => [{ x: 0, y: 0, priority: 1, ...more }];
    for (const [more, error] of [
      [{ paint: new Map(), note: "\ud83d".repeat(99) }, /^$/],
      [{ tags: ["\ud83d"] }, /must be lists of names/],
    ]) {
      const registry = { shapes: { own: slot(more) } };
      const run = watched({ registry });
      ok(run.battle.createSquad({ ...SQUAD, size: 1, shape: "own" }));
      expectRestores(run.battle, 5, { registry });
      expect(errorsOf(run).join()).toMatch(error);
    }
  });

  it("with any text in a behaviour's context", () => {
    const text = fc.string({
      unit: fc.constantFrom("a", "é", "😀", "\ud83d", "\ude00", "\ufeff", "\0"),
      size: "+1",
    });
    const property = fc.property(text, fc.nat(300), fc.boolean(), (piece, padding, isKey) => {
      const value = piece + "x".repeat(padding);
      const note = createMachine({ entry: assign({ note: isKey ? { [value]: 1 } : value }) });
      const registry = { behaviours: { note } };
      const run = watched({ registry });
      ok(run.battle.createSquad({ ...SQUAD, behaviour: "note" }));
      expectRestores(run.battle, 1, { registry });
      expect(errorsOf(run).join()).toMatch(
        /^\ufeff|\p{Cs}/u.test(value) ? /surrogate|byte-order mark/ : /^$/,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe("modifiers have a limit", () => {
  it("on each squad and unit", () => {
    const battle = createBattle();
    ok(battle.createSquad(SQUAD));
    for (const target of [{ squad: "a" }, { unit: "unit-1" }]) {
      const ids = Array.from({ length: LIMITS.modifiers }, () => ok(battle.addModifier(target, {})).modifier);
      expect(battle.addModifier(target, {})).toMatchObject({ reason: "overLimit", message: /100 modifiers/ });
      ok(battle.removeModifier(ids[0]));
      ok(battle.addModifier(target, {}));
    }
  });

  it("that holds for a behaviour", () => {
    const entry = Array.from({ length: LIMITS.modifiers + 1 }, () =>
      emit({ type: "addModifier", modifier: { hold: true } }),
    );
    const run = watched({ registry: { behaviours: { many: createMachine({ entry }) } } });
    ok(run.battle.createSquad({ ...SQUAD, behaviour: "many" }));
    expect(errorsOf(run)).toEqual([expect.stringContaining("100 modifiers")]);
    ok(run.battle.command({ squad: "a" }, { type: "move", to: { x: 0, y: 5 } }));
    run.battle.tick(200);
    expect(gap(run.battle.squad("a").centre, { x: 0, y: 5 })).toBeLessThan(0.1);
  });
});

it("a feed's capture does not count as the host's read, and leaves its arrays alone", () => {
  const battle = createBattle({ movement: "external" });
  ok(battle.createSquad({ side: "red", at: { x: 0, y: 0 }, members: [{ id: "one" }] }));
  const { x, y } = battle.bulk.read();
  ok(battle.setPosition("one", { x: 300, y: 0 }));
  new Feed(battle).capture();
  expect(x[0]).toBe(0);
  ok(battle.bulk.write({ x, y }));
  expect(battle.unit("one").position.x).toBe(300);
});
