import fc from "fast-check";
import { expect, it } from "vitest";
import { expectRestores, gap, ok } from "../battles.ts";
import { lobby } from "./armies.ts";

const COMMANDER = { tier: 7, retinue: 6, companions: [{ id: "squire" }, {}, { stayBack: true }] };
const SOLDIER = { tier: 3, companions: [{ id: "squire" }, { troop: "ranged" }] };
const idsOf = (units) => units.map(({ id }) => id).sort();

function serving(party, config) {
  const run = lobby({}, config);
  run.raise();
  run.raise({ side: "foe", at: { x: 0, y: 100 } });
  run.enlist(party);
  const comeBack = (more = {}) => {
    ok(run.battle.leave("p"));
    run.enlist({ ...party, ...more });
    run.battle.tick(5);
  };
  return { ...run, comeBack };
}

it("a commander who leaves and joins again gets the same party each time, less its losses", () => {
  const { battle, placed, party, player, comeBack, of } = serving(COMMANDER);
  placed();
  battle.tick(40);
  ok(battle.kill(party()[0].id));
  const [before, count] = [idsOf(party()), battle.units().length];
  for (let turn = 0; turn < 5; turn++) {
    comeBack();
    expect([idsOf(party()), battle.units().length]).toEqual([before, count]);
    expect(battle.peer("p").state).toBe("commanding");
  }
  expect(party().filter(({ role }) => role === "sergeant")).toEqual([]);
  expect(Math.max(...party().map(({ position }) => gap(position, player().position)))).toBeLessThan(8);
  expect(of("peer.placed")).toHaveLength(6);
  ok(battle.leave("p"));
  expectRestores(battle, 5);
});

it("one who joins the other side takes the survivors along", () => {
  const { battle, placed, party, comeBack } = serving(COMMANDER);
  placed();
  battle.tick(40);
  ok(battle.kill("squire"));
  const before = idsOf(party());
  comeBack({ side: "foe" });
  expect(idsOf(party())).toEqual(before);
  expect([battle.units({ side: "lord" }).length, battle.units({ side: "foe" }).length]).toEqual([20, 28]);
});

it("one who was wiped out comes back to nothing", () => {
  const { battle, placed, comeBack } = serving(COMMANDER);
  placed();
  battle.tick(40);
  for (const { id } of battle.units({ owner: "p" })) ok(battle.kill(id));
  for (const side of ["lord", "foe", "lord"]) {
    comeBack({ side });
    expect([battle.peer("p").state, battle.units().length]).toEqual(["fallen", 40]);
  }
});

it("one who comes back at a lower tier leaves their retinue with the army", () => {
  const { battle, placed, comeBack } = serving(COMMANDER);
  placed();
  battle.tick(40);
  comeBack({ tier: 1 });
  expect([battle.peer("p").state, battle.units().length]).toEqual(["inRanks", 49]);
});

it("coming and going at any moment makes and destroys no troops", () => {
  const step = fc.record({ ticks: fc.nat(12), side: fc.constantFrom("lord", "lord", "foe") });
  const property = fc.property(
    fc.constantFrom(COMMANDER, SOLDIER),
    fc.array(step, { maxLength: 5 }),
    (party, steps) => {
      const { battle, comeBack } = serving(party, { figures: { spawnsPerTick: 4 } });
      battle.start();
      for (const { ticks, side } of steps) {
        battle.tick(ticks);
        comeBack({ side });
      }
      battle.tick(60);
      expect(battle.units()).toHaveLength(party === COMMANDER ? 49 : 43);
      expectRestores(battle, 1);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});
