import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { lobby } from "./armies.ts";

const definitions = {
  household: {
    roles: { guard: { capacity: 4 }, bow: { capacity: 2, troop: "ranged" } },
    members: [
      { role: "guard", count: 4 },
      { role: "bow", count: 2 },
    ],
    behaviour: "guard",
  },
  friends: { roles: { companion: { capacity: 2 }, guard: { capacity: 3 } } },
};
const withDefinitions = () => lobby({}, { registry: { definitions } });
const rolesIn = (units) => units.map(({ role, troop }) => `${role} ${troop}`).sort();
const MOVE = { type: "move", to: { x: 30, y: 30 } };

describe("a party's definition", () => {
  it("gives its members their roles and troops, and its squad its behaviour", () => {
    const { battle, raise, enlist, placed, party, player } = withDefinitions();
    raise();
    enlist({ tier: 7, retinue: 5, companions: [{ troop: "cavalry" }], definition: "household" });
    placed();
    expect(rolesIn(party())).toEqual([
      "bow ranged",
      "bow ranged",
      "guard cavalry",
      ...Array(3).fill("guard infantry"),
    ]);
    expect(battle.squad(player().squad)).toMatchObject({ definition: "household", behaviour: "guard" });
  });

  it("refuses a party that it cannot hold", () => {
    const { battle } = withDefinitions();
    const before = battle.hash();
    const refusal = battle.join({ peer: "p", side: "lord", tier: 7, retinue: 7, definition: "household" });
    expect(refusal).toMatchObject({
      reason: "overCapacity",
      message: expect.stringMatching(/8 .* 7 .*"household"/),
    });
    expect(battle.hash()).toBe(before);
  });

  it("keeps a companion's places from the retinue", () => {
    const { battle, enlist } = withDefinitions();
    const join = { peer: "p", side: "lord", tier: 7, definition: "friends" };
    expect(battle.join({ ...join, retinue: 4 }).reason).toBe("overCapacity");
    enlist({ ...join, retinue: 3, companions: [{ id: "squire" }] });
    ok(battle.start());
    battle.tick();
    expect(battle.units({ role: "companion" })).toMatchObject([{ id: "squire" }]);
  });

  it("counts no stay-back, spawned or not", () => {
    const { battle, enlist, player } = withDefinitions();
    enlist({ tier: 7, retinue: 6, companions: [{ stayBack: true }], definition: "household" });
    ok(battle.start());
    battle.tick();
    ok(battle.kill(battle.units({ role: "guard", tag: "retinue" })[0].id));
    ok(battle.recruit(player().squad, [{ role: "guard" }]));
    expect(battle.squad(player().squad).members).toHaveLength(8);
  });

  it("gives archers their own role again at a promotion", () => {
    const { battle, raise, enlist, placed, party } = withDefinitions();
    raise();
    enlist({ tier: 7, retinue: 6, definition: "household" });
    placed();
    for (const { id } of battle.units({ role: "guard" })) ok(battle.kill(id));
    for (const tier of [6, 7]) ok(battle.setTier("p", tier));
    expect(rolesIn(party())).toEqual(["bow ranged", "bow ranged"]);
  });

  it("takes back only as much of a party as fits", () => {
    const { battle, raise, enlist, placed, party } = withDefinitions();
    raise();
    enlist({ tier: 7, retinue: 9 });
    placed();
    ok(battle.leave("p"));
    enlist({ tier: 7, definition: "household" });
    expect(rolesIn(party())).toEqual(Array(4).fill("guard infantry"));
    expect(battle.units()).toHaveLength(20 + 1 + 9);
  });
});

it("a duty decides the formation, at any tier and whatever the gear", () => {
  const { raise, enlist, placed, player } = lobby({ formationByGear: true });
  raise();
  const archers = raise({ troop: "ranged", at: { x: 60, y: 0 } });
  enlist({ duty: "ranged" });
  enlist({ peer: "q", tier: 7, gear: { mounted: true }, duty: "ranged" });
  placed("q");
  expect(player()).toMatchObject({ formation: "lord:1", squad: archers });
  expect(player("q")).toMatchObject({ formation: "lord:1", troop: "cavalry" });
});

describe("a companion", () => {
  it("is never made a sergeant, by the host or by succession", () => {
    const { battle, raise, enlist, placed, player } = lobby();
    raise();
    enlist({ tier: 7, companions: [{ id: "squire" }, { id: "page" }] });
    placed();
    ok(battle.kill(player().id));
    expect(battle.units({ role: "sergeant" })).toEqual([]);
    expect(battle.setRole("squire", "sergeant")).toMatchObject({ reason: "noAuthority" });
  });
});

describe("setTier", () => {
  it("gives a soldier command of their companions, under their definition", () => {
    const { battle, raise, enlist, placed, player, party } = withDefinitions();
    raise();
    enlist({ tier: 6, companions: [{ id: "squire" }], definition: "household" });
    placed();
    expect(battle.order("p", MOVE).reason).toBe("noAuthority");
    ok(battle.setTier("p", 7));
    expect(battle.peer("p").state).toBe("commanding");
    expect(player().role).toBe("sergeant");
    expect(party()).toMatchObject([{ id: "squire", role: "guard" }]);
    ok(battle.recruit(player().squad, [{}]));
    ok(battle.order("p", MOVE));
    tickUntil(battle, () => gap(player().position, MOVE.to) < 3, 90);
  });

  it("takes command away, and gives the survivors back at the next promotion", () => {
    const { battle, raise, enlist, placed, player, party } = lobby();
    const army = raise();
    enlist({ tier: 7, retinue: 4, companions: [{ id: "squire" }] });
    placed();
    ok(battle.order("p", MOVE));
    const [fallen, ...others] = party().map(({ id }) => id);
    ok(battle.setTier("p", 3));
    expect(battle.peer("p")).toMatchObject({ state: "inRanks", squads: [] });
    expect(battle.order("p", MOVE).reason).toBe("noAuthority");
    expectRestores(battle, 60);
    expect([player().role, battle.unit("squire").role]).toEqual(["soldier", "soldier"]);
    expect(battle.squad(player().squad).members.length).toBeGreaterThan(2);
    expect(battle.squads().map(({ order }) => order)).toEqual([null, null]);
    expect(battle.squad(army).owner).toBeNull();
    ok(battle.kill(fallen));
    ok(battle.setTier("p", 8));
    expect(party().map(({ id }) => id)).toEqual(others);
  });

  it("hands the army a retinue that is above the new cap", () => {
    const { battle, raise, enlist, placed, party } = lobby();
    raise();
    enlist({ tier: 9, retinue: 26 });
    placed();
    ok(battle.setTier("p", 7));
    expect(party()).toHaveLength(20);
    expect(battle.units()).toHaveLength(20 + 1 + 26);
  });

  it("tells a player their class once they have one", () => {
    const { battle, enlist, of } = lobby();
    enlist({ gear: { ranged: true } });
    for (const tier of [2, 3]) ok(battle.setTier("p", tier));
    expect(of("chat")).toMatchObject([{ to: "p", message: "Your class is ranged." }]);
  });

  it("is refused for a wrong tier, peer or mode", () => {
    const { battle, enlist } = lobby();
    enlist();
    expect([battle.setTier("p", 10).reason, battle.setTier("q", 7).reason]).toEqual(["invalid", "unknown"]);
    const open = lobby({}, { mode: "open" }).battle;
    ok(open.join({ peer: "p", side: "blue" }));
    expect(open.setTier("p", 7).reason).toBe("wrongState");
  });

  it("at any moment, from the lobby on, leaves one placement, every unit, and the command that the tier gives", () => {
    const tier = fc.integer({ min: 5, max: 8 });
    const changes = fc.array(fc.tuple(fc.nat(4), tier), { minLength: 1, maxLength: 4 });
    const holds = (first, steps) => {
      const { battle, raise, enlist, of, player } = lobby(
        { fadeTicks: 2 },
        { figures: { spawnsPerTick: 2 } },
      );
      enlist({
        tier: first,
        retinue: first >= 7 ? 3 : 0,
        companions: [{ id: "squire" }, { stayBack: true }],
      });
      raise({ size: 6 });
      for (const [ticks, next] of steps) {
        if (ticks > 0) ok(battle.start());
        battle.tick(ticks);
        ok(battle.setTier("p", next));
      }
      ok(battle.start());
      expectRestores(battle, 20);
      const commands = steps.at(-1)[1] >= 7;
      expect(of("peer.placed")).toHaveLength(1);
      expect(battle.units()).toHaveLength(6 + 2 + (first >= 7 ? 3 : 0));
      expect(battle.squads().every(({ state }) => state === "active")).toBe(true);
      expect(battle.order("p", MOVE).ok).toBe(commands);
      expect(player().role === "sergeant").toBe(commands);
      expect(battle.units({ owner: "p" })).toHaveLength(commands ? 2 + (first >= 7 ? 3 : 0) : 0);
    };
    fc.assert(fc.property(tier, changes, holds), { seed: 18, numRuns: 30 });
  });
});
