import { describe, expect, it } from "vitest";
import { gridTerrain } from "../../index.ts";
import { gap, membersOf, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move, stepAlong } from "./company.ts";

const walled = () =>
  gridTerrain(
    Array.from({ length: 40 }, (_, row) => (row === 20 ? "#".repeat(30) + ".".repeat(10) : ".".repeat(40))),
  );

function followIntents(battle) {
  const units = battle.bulk.read();
  for (let row = 0; row < units.rows; row++) {
    const intent = {
      via: at(units.viaX[row], units.viaY[row]),
      speed: units.speed[row],
      shouldMove: units.shouldMove[row],
    };
    ({ x: units.x[row], y: units.y[row] } = stepAlong(at(units.x[row], units.y[row]), intent, 1 / 60));
  }
  ok(battle.bulk.write(units));
}

describe("the bulk interface", () => {
  it("shows what the views show, at every tick of a march round a wall", () => {
    const { battle, squad, command } = company({ terrain: walled() });
    squad("a", { at: at(10, 10), members: [{}, {}, {}, { at: at(5, 30) }] });
    command("a", move(20, 8));
    let detours = 0;
    for (let tick = 0; tick < 120; tick++) {
      battle.tick();
      const all = battle.bulk.read();
      battle.bulk.roster().ids.forEach((id, row) => {
        const { position, facing, radius, intent } = battle.unit(id);
        const via = intent.via ?? intent.position;
        detours += intent.via ? 1 : 0;
        const columns = [
          "x",
          "y",
          "facingX",
          "facingY",
          "radius",
          "intentX",
          "intentY",
          "speed",
          "shouldMove",
          "viaX",
          "viaY",
        ];
        expect(columns.map((column) => all[column][row])).toEqual([
          ...[position.x, position.y, facing.x, facing.y, radius],
          ...[intent.position.x, intent.position.y, intent.speed, Number(intent.shouldMove), via.x, via.y],
        ]);
      });
    }
    expect(detours).toBeGreaterThan(0);
  });

  it("lets a host march a squad round a wall", () => {
    const { battle, squad, command, of } = company({ terrain: walled(), movement: "external" });
    squad("a", { at: at(10, 10), size: 9 });
    command("a", move(10, 30));
    tickUntil(
      battle,
      () => of("squad.arrived").length > 0,
      60,
      () => followIntents(battle),
    );
    for (const unit of membersOf(battle, "a")) expect(gap(unit.position, at(10, 30))).toBeLessThan(7);
  });

  it("keeps its roster until a unit comes, goes, or changes squad or side", () => {
    const { battle, squad, command } = company();
    squad("a", { members: [{ id: "x" }, { id: "y" }, { id: "z" }] });
    squad("b", { at: at(20, 0), members: [{ id: "w" }] });
    ok(battle.join({ peer: "foe", side: "red" }));
    const first = battle.bulk.roster();
    command("a", move(0, 9));
    battle.tick(30);
    expect(battle.bulk.roster()).toBe(first);
    const after = (result) => ok(result) && battle.bulk.roster();
    expect(after(battle.kill("y")).ids).toEqual(["x", null, "z", "w"]);
    expect(after(battle.transfer("z", "b")).squads).toEqual(["a", null, "b", "b"]);
    expect(after(battle.setOwner("b", "foe")).sides).toEqual(["blue", null, "red", "red"]);
    expect(after(battle.recruit("a", [{ id: "v" }])).ids).toEqual(["x", "v", "z", "w"]);
  });

  it("is unharmed by a host that scribbles on its arrays or gives them away", () => {
    const { battle, squad } = company();
    squad("a");
    const hash = battle.hash();
    const clean = structuredClone(battle.bulk.read());
    const units = battle.bulk.read();
    for (const column of Object.values(units)) column.fill?.(7);
    structuredClone(units.x, { transfer: [units.x.buffer] });
    expect(battle.hash()).toBe(hash);
    expect(battle.bulk.read()).toEqual(clean);
  });

  it.each([
    [NaN, "invalid"],
    [Infinity, "invalid"],
    ["3", "invalid"],
    [null, "invalid"],
    [10_001, "overLimit"],
  ])("refuses every position if one is %s", (bad, reason) => {
    const { battle, squad } = company();
    squad("a");
    expectRefused(
      battle,
      reason,
      () => battle.bulk.write({ x: [1, 2, 3, 4], y: [1, 2, 3, bad] }),
      /y\[3\], for unit "unit-4"/,
    );
  });

  it("refuses the wrong length, rows that nobody holds, and rows that have changed hands", () => {
    const { battle, squad } = company();
    squad("a");
    expectRefused(battle, "invalid", () => battle.bulk.write({ x: [1], y: [1] }), /4 rows/);
    expectRefused(battle, "invalid", () => battle.bulk.write());
    expectRefused(battle, "unknown", () =>
      battle.request({ type: "setPositions", rows: [9], x: [1], y: [1] }),
    );
    const stale = battle.bulk.read();
    ok(battle.kill("unit-2"));
    ok(battle.bulk.write({ x: [1, NaN, 3, 5], y: new Float32Array(4) }));
    ok(battle.recruit("a", [{}]));
    expectRefused(battle, "wrongState", () => battle.bulk.write(stale), /read again/);
  });

  it("does just what setPosition does for each unit that moved, and wakes no other squad", () => {
    const [one, other] = [0, 1].map(() => {
      const { battle, squad } = company({ movement: "external" });
      squad("a");
      squad("b", { at: at(30, 0) });
      battle.tick(30);
      return battle;
    });
    const units = one.bulk.read();
    for (const row of [1, 2])
      ok(other.setPosition(one.bulk.roster().ids[row], at(++units.x[row], units.y[row])));
    ok(one.bulk.write(units));
    expect(one.hash()).toBe(other.hash());
  });
});
