import { expect, it } from "vitest";
import { ok } from "../battles.ts";
import { lobby } from "../enlisted/armies.ts";

it.each([
  ["while they wait to be placed", { delay: 50 }, "placing"],
  ["in the ranks", {}, "inRanks"],
])("an enlisted player who is killed %s has fallen, and is refused as such", (_, army, state) => {
  const { battle, raise, enlist, player } = lobby();
  raise(army);
  enlist();
  ok(battle.start());
  battle.tick(10);
  expect(battle.peer("p").state).toBe(state);
  ok(battle.kill(player().id));
  expect(battle.peer("p")).toMatchObject({ state: "fallen", unit: null });
  expect(battle.order("p", { type: "steer", to: null })).toMatchObject({
    reason: "wrongState",
    message: expect.stringContaining("has fallen"),
  });
});
