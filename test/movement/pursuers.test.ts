import { expect, it } from "vitest";
import { MotionMeter, SMOOTH } from "../../testkit/motion.ts";
import { gap, membersOf, ok } from "../battles.ts";
import { at, company } from "../squads/company.ts";

/** Four squads abreast that all go for one small enemy. */
function fourOnOne(order) {
  const run = company({ tickRate: 20 });
  const ids = ["a", "b", "c", "d"];
  ids.forEach((id, index) => run.squad(id, { size: 16, files: 4, at: at(10 * index - 15, 0) }));
  run.squad("foe", { side: "red", size: 6, at: at(0, 35) });
  for (const id of ids) run.command(id, order);
  return { ...run, ids };
}

const orders = [{ type: "charge" }, { type: "charge", target: "foe" }, { type: "advance", target: "foe" }];

it.each(orders)("squads stand apart once the enemy of their $type is gone", (order) => {
  const { battle, ids, of } = fourOnOne(order);
  battle.tick(15 * 20);
  ok(battle.disband("foe"));
  battle.tick(30 * 20);
  expect(of("order.ended").map(({ outcome }) => outcome)).toEqual(ids.map(() => "done"));
  for (const id of ids) {
    const { centre } = battle.squad(id);
    for (const { position } of membersOf(battle, id)) expect(gap(position, centre)).toBeLessThan(5);
    for (const other of ids)
      if (other !== id) expect(gap(centre, battle.squad(other).centre)).toBeGreaterThan(5);
  }
});

it.each(orders)("those who $type do not squeeze through their allies in the open", (order) => {
  const { battle } = fourOnOne(order);
  const meter = new MotionMeter();
  for (let tick = 0; tick < 35 * 20; tick++) {
    battle.tick();
    meter.sample(battle);
  }
  expect(meter.motion.nearest).toBeGreaterThan(SMOOTH.nearest);
});
