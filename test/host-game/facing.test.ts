import { describe, expect, it } from "vitest";
import { createBattle } from "../../index.ts";
import { expectRestores, ok } from "../battles.ts";
import { at, company, expectRefused } from "../squads/company.ts";

const [AHEAD, RIGHT] = [at(0, 1), at(1, 0)];

function alone(config) {
  const made = company(config);
  made.squad("a", { members: [{ id: "x" }] });
  const facings = () => [made.battle.unit("x").facing, made.battle.unit("x").intent.facing];
  return { ...made, facings };
}

describe("a facing that a host's mover reports", () => {
  it("shows in the view and to watchers until the next report, and leaves the intent alone", () => {
    const { battle, facings } = alone({ movement: "external" });
    ok(battle.setPosition("x", at(0, 0), at(5, 0)));
    expectRestores(battle, 60);
    expect(facings()).toEqual([RIGHT, AHEAD]);
    expect([battle.bulk.peek().facingX[0], battle.bulk.read().facingX[0]]).toEqual([1, 0]);
    ok(battle.setPosition("x", at(0, 0)));
    expect(facings()).toEqual([AHEAD, AHEAD]);
  });

  it("may come in bulk", () => {
    const { battle, facings } = alone({ movement: "external" });
    const { x, y } = battle.bulk.read();
    expectRefused(battle, "invalid", () => battle.bulk.write({ x, y, facing: { x: [1] } }), /facingY/);
    expectRefused(battle, "invalid", () => battle.bulk.write({ x, y, facing: at([NaN], [0]) }));
    ok(battle.bulk.write({ x, y, facing: at([3], [0]) }));
    expect(facings()).toEqual([RIGHT, AHEAD]);
    ok(battle.bulk.write(battle.bulk.read()));
    expect(facings()).toEqual([AHEAD, AHEAD]);
  });

  it("may come from a driver, is among the requests that replay it, and ends with the driver", () => {
    const drivers = {
      spin: {
        apply: (units) => units.map(({ id, position }) => ({ unit: id, at: position, facing: RIGHT })),
      },
    };
    const { battle, facings } = alone({ registry: { drivers } });
    const copy = createBattle({ registry: { drivers: { spin: { apply: () => undefined } } } });
    copy.createSquad({ id: "a", side: "blue", at: at(0, 0), members: [{ id: "x" }] });
    battle.ticks$.subscribe(() => copy.ticks < battle.ticks && copy.tick());
    battle.requests$.subscribe(
      ({ tick, request }) => (copy.tick(tick - copy.ticks), ok(copy.request(request))),
    );
    ok(battle.setDriver("a", "spin"));
    battle.tick(5);
    expect(facings()).toEqual([RIGHT, AHEAD]);
    expect(copy.hash()).toBe(battle.hash());
    ok(battle.setDriver("a", null));
    expect(facings()).toEqual([AHEAD, AHEAD]);
  });

  it("is where the built-in walker turns back from", () => {
    const { battle, facings } = alone();
    battle.tick(60);
    ok(battle.setPosition("x", at(0, 0), RIGHT));
    battle.tick();
    expect(facings()[0].x).toSatisfy((x) => x > 0.9 && x < 1);
    battle.tick(60);
    expect(facings()).toEqual([AHEAD, AHEAD]);
  });
});
