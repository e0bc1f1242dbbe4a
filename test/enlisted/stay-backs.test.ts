import { describe, expect, it } from "vitest";
import { expectRestores, ok, tickUntil } from "../battles.ts";
import { lobby } from "./armies.ts";

const SHY = { id: "shy", stayBack: true, troop: "cavalry" };

describe.each([1, 7])("a companion who stays back, at tier %i", (tier) => {
  it("is queued until the spawn phase ends, then fades over 30 ticks and is no casualty", () => {
    const { battle, raise, enlist, of, player } = lobby();
    enlist({ tier, companions: [SHY] });
    raise();
    raise({ formation: "ranged", delay: 50, at: { x: 40, y: 0 } });
    battle.start();
    battle.tick(49);
    const { squad } = battle.unit("shy");
    expect(squad === player().squad).toBe(tier === 7);
    expect([battle.state, battle.squad(squad).stayBacks]).toEqual(["spawning", "queued"]);
    battle.tick(16);
    expect(battle.squad(squad).stayBacks).toBe("removing");
    expect(battle.unit("shy")).toMatchObject({ slot: null, opacity: 0.5, mount: { ridden: true } });
    expectRestores(battle, 15);
    expect(of("unit.stayedBack")).toMatchObject([{ tick: 80, unit: "shy", last: { opacity: 0 } }]);
    expect(battle.squad(squad)?.stayBacks).toBe(tier === 7 ? "none" : undefined);
    expect([battle.unit("shy"), of("unit.died")]).toEqual([undefined, []]);
    expect(of("unit.teleported").map(({ unit }) => unit)).toEqual([player().id]);
  });

  it("cannot be killed, dismissed or disbanded, and outlasts a player who leaves", () => {
    const { battle, raise, enlist, of } = lobby();
    enlist({ tier, companions: [SHY] });
    raise({ delay: 20 });
    battle.start();
    battle.tick(2);
    for (const result of [
      battle.kill("shy"),
      battle.damage("shy", 4),
      battle.detach("shy"),
      battle.dismiss("shy"),
      battle.disband(battle.unit("shy").squad),
    ])
      expect(result.reason).toBe("wrongState");
    ok(battle.leave("p"));
    battle.tick(60);
    expect(of("unit.stayedBack")).toMatchObject([{ tick: 50 }]);
  });

  it("fades at once if it comes with a reinforcement", () => {
    const { battle, enlist, of } = lobby();
    battle.start();
    battle.tick(10);
    enlist({ tier, companions: [SHY] });
    battle.tick(31);
    expect(of("unit.stayedBack")).toMatchObject([{ tick: 41 }]);
  });

  it("is not struck by built-in combat", () => {
    const { battle, raise, enlist, of } = lobby({ fadeTicks: 1200 }, { combat: "builtin" });
    enlist({ tier, companions: [SHY], at: { x: 0, y: 0 } });
    const foe = raise({ side: "foe", at: { x: 0, y: -6 } });
    ok(battle.command({ squad: foe }, { type: "charge" }));
    battle.start();
    tickUntil(battle, () => of("unit.stayedBack").length > 0, 21);
    expect(of("unit.died").map(({ unit }) => unit)).not.toContain("shy");
  });
});
