import { describe, expect, it } from "vitest";
import { gridTerrain } from "../../index.ts";
import { gap, leastGap, membersOf, ok, tickUntil } from "../battles.ts";
import { FAR, lobby } from "./armies.ts";

describe("formation assignment", () => {
  const gears = [
    [{}, "infantry", 0],
    [{ ranged: true }, "ranged", 1],
    [{ mounted: true }, "cavalry", 2],
    [{ ranged: true, mounted: true }, "horse archer", 3],
  ];
  const fourFormations = ({ raise }) =>
    [0, 1, 2, 3].forEach((formation) => raise({ formation, size: 6, at: { x: 40 * formation, y: 0 } }));

  it.each(gears)(
    "tells a player with gear %j that they are %s, and keeps them in the infantry",
    (gear, name) => {
      const field = lobby();
      fourFormations(field);
      field.enlist({ tier: 2, gear });
      expect(field.placed().target).toBe("formation");
      expect(field.of("chat")).toMatchObject([{ to: "p", message: `Your class is ${name}.` }]);
      expect(field.player().formation).toBe("lord:0");
    },
  );

  it.each(gears)("with formationByGear puts gear %j in the %s", (gear, _, index) => {
    for (const tier of [2, 7]) {
      const field = lobby({ formationByGear: true });
      fourFormations(field);
      field.enlist({ tier, gear });
      expect(field.placed().to.x).toBeCloseTo(40 * index, 0);
      expect(field.player().formation).toBe(`lord:${index}`);
    }
  });

  it("detects no class at tier 1", () => {
    const field = lobby({ formationByGear: true });
    fourFormations(field);
    field.enlist({ gear: { ranged: true } });
    field.placed();
    expect(field.of("chat")).toEqual([]);
    expect(field.player().formation).toBe("lord:0");
  });
});

describe("spawning", () => {
  it("spawns squads and parties in the order in which they came to the lobby", () => {
    const { battle, raise, enlist, of } = lobby();
    raise({ size: undefined, members: [{ id: "first" }] });
    enlist({ companions: [{ id: "friend" }] });
    raise({ size: undefined, members: [{ id: "last" }] });
    battle.tick(5);
    expect(battle.peer("p")).toMatchObject({ state: "admitted", unit: null });
    battle.start();
    battle.tick();
    expect(of("unit.spawned").map(({ unit }) => unit)).toEqual([
      "first",
      battle.peer("p").unit,
      "friend",
      "last",
    ]);
  });

  it("spawns a party with no `at` far behind an army that was made after it joined", () => {
    const { raise, enlist, placed, of } = lobby();
    enlist({ at: undefined });
    raise({ at: { x: 500, y: 500 }, facing: { x: -1, y: 0 } });
    expect(placed().outcome).toBe("teleported");
    expect(of("unit.teleported")[0].from).toEqual({ x: 580, y: 500 });
  });

  it("spawns parties that were given one point on spots of their own", () => {
    const { battle, enlist } = lobby();
    for (const peer of ["a", "b", "c"]) enlist({ peer, tier: 9, retinue: 40 });
    battle.start();
    battle.tick(3);
    expect(battle.units()).toHaveLength(123);
    expect(leastGap(battle.units().map((unit) => unit.position))).toBeGreaterThan(0.7);
  });
});

describe("reinforcements", () => {
  const terrain = gridTerrain(Array(120).fill(".".repeat(60)));

  it("spawns a late player at the map's edge, and teleports them", () => {
    const { battle, raise, enlist, placed, player } = lobby({}, { terrain });
    raise({ at: { x: 30, y: 110 } });
    battle.start();
    battle.tick(5);
    enlist({ at: undefined });
    expect(player().position.y).toBeLessThan(2);
    expect(battle.peer("p").state).toBe("placing");
    expect(placed()).toMatchObject({ outcome: "teleported", attempts: 1 });
  });

  it("teleports a late player and their whole squad however near they are", () => {
    const { battle, raise, enlist, placed, of } = lobby();
    raise();
    battle.start();
    battle.tick(5);
    enlist({ at: { x: 0, y: -5 }, tier: 7, retinue: 4 });
    expect(placed().outcome).toBe("teleported");
    expect(new Set(of("unit.teleported").map(({ unit }) => unit)).size).toBe(5);
  });

  it("brings a wave on at the map's edge, and marches it up behind the army", () => {
    const waves = [{ side: "lord", after: 50, size: 12, troop: "cavalry" }];
    const { battle, raise, of } = lobby({ waves }, { terrain });
    raise({ at: { x: 30, y: 100 } });
    battle.tick(20);
    battle.start();
    battle.tick(49);
    expect([battle.state, battle.units().length]).toEqual(["fighting", 20]);
    battle.tick();
    const [wave] = battle.formation("lord:2").squads;
    expect(Math.max(...membersOf(battle, wave).map((unit) => unit.position.y))).toBeLessThan(10);
    tickUntil(battle, () => of("squad.arrived").length > 0, 40);
    expect(gap(battle.squad(wave).centre, { x: 30, y: 88 })).toBeLessThan(1);
  });
});

describe("leaving", () => {
  it("spawns nobody of a party whose player left the lobby, and lets them join again", () => {
    const { battle, enlist, of } = lobby();
    const spec = { tier: 7, retinue: 5, companions: [{ id: "friend" }] };
    enlist(spec);
    ok(battle.leave("p"));
    expect(battle.squads()).toEqual([]);
    enlist(spec);
    ok(battle.leave("p"));
    battle.start();
    battle.tick(130);
    expect([battle.units(), of("peer.placed")]).toEqual([[], []]);
  });

  it("leaves a placed retinue to the army", () => {
    const { battle, raise, enlist, placed, player } = lobby();
    const army = raise();
    enlist({ tier: 7, retinue: 5 });
    placed();
    const { squad } = player();
    ok(battle.leave("p"));
    ok(battle.command({ formation: "lord:0" }, { type: "move", to: FAR }));
    expect([army, squad].map((id) => battle.squad(id).order?.type)).toEqual(["move", "move"]);
  });
});

describe("bad input", () => {
  it.each([
    [{ tier: 0 }, "invalid", /tier/],
    [{ tier: 10 }, "invalid", /tier/],
    [{ tier: 6.5 }, "invalid", /tier/],
    [{ tier: 6, retinue: 1 }, "overCapacity", /comes with tier 7/],
    [{ tier: 7, retinue: 21 }, "overCapacity", /cap of 20/],
    [{ tier: 8, retinue: 31 }, "overCapacity", /cap of 30/],
    [{ tier: 9, retinue: 41 }, "overCapacity", /cap of 40/],
    [{ companions: [{ id: "a" }, { id: "a" }] }, "invalid", /"a" is in use/],
    [{ companions: [{ id: "friend" }] }, "invalid", /"friend" is in use/],
    [{ companions: Array(1000).fill({}) }, "overLimit", /1001/],
    [{ troop: "cavalry" }, "invalid", /gear/],
    [{ peer: "p" }, "invalid", /already joined/],
  ])("refuses join %# with the reason, and changes nothing", (spec, reason, message) => {
    const { battle, enlist } = lobby();
    enlist({ companions: [{ id: "friend" }] });
    const before = battle.hash();
    expect(battle.join({ peer: "q", side: "lord", ...spec })).toEqual({
      ok: false,
      reason,
      message: expect.stringMatching(message),
    });
    expect(battle.hash()).toBe(before);
  });

  it("refuses a second lord, and a change of side", () => {
    const { battle, raise, enlist } = lobby();
    raise({ lord: true });
    enlist();
    const before = battle.hash();
    expect(battle.createSquad({ side: "lord", at: FAR, size: 1, lord: true }).message).toMatch(/has a lord/);
    expect(battle.changeSide("p", "foe").reason).toBe("wrongState");
    expect(battle.hash()).toBe(before);
  });

  it("takes odd ids as they are, and keeps them text in the log", () => {
    const { raise, enlist, placed, battle, of } = lobby();
    raise();
    enlist({ peer: "__proto__\n\u001b[2J", tier: 7, companions: [{ id: "constructor" }] });
    expect(placed("__proto__\n\u001b[2J").outcome).toBe("teleported");
    expect(battle.unit("constructor").tags).toEqual(["companion"]);
    expect(of("log").filter(({ message }) => /\p{Cc}/u.test(message))).toEqual([]);
  });
});
