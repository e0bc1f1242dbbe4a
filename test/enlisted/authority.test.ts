import { describe, expect, it } from "vitest";
import { gap, ok, tickUntil } from "../battles.ts";
import { FAR, lobby } from "./armies.ts";

const MOVE = { type: "move", to: { x: 0, y: 30 } };

describe("below tier 7", () => {
  it("gives no orders, before or after being placed", () => {
    const { battle, raise, enlist, placed } = lobby();
    const army = raise({ delay: 5 });
    enlist({ tier: 6, companions: [{}] });
    for (const step of [() => battle.start(), () => battle.tick(), placed]) {
      step();
      for (const order of [MOVE, { type: "charge", squads: [army] }, { type: "stop", formation: "lord:0" }])
        expect(battle.order("p", order).reason).toBe("noAuthority");
    }
    expect(battle.peer("p")).toMatchObject({ state: "inRanks", squads: [] });
  });

  it("marches with the nearest squad, steers away, and falls back into the ranks", () => {
    const { battle, raise, enlist, placed, player, of } = lobby();
    raise({ at: { x: -30, y: 0 } });
    const middle = raise();
    raise({ at: { x: 30, y: 0 } });
    enlist();
    placed();
    expect(player().squad).toBe(middle);
    ok(battle.command({ formation: "lord:0" }, MOVE));
    tickUntil(battle, () => of("squad.arrived").length === 3, 20);
    const inRanks = player().position;
    expect(gap(inRanks, MOVE.to)).toBeLessThan(8);
    ok(battle.order("p", { type: "steer", to: { x: 0, y: 15 } }));
    tickUntil(battle, () => gap(player().position, { x: 0, y: 15 }) < 0.2, 10);
    ok(battle.order("p", { type: "steer", to: null }));
    tickUntil(battle, () => gap(player().position, inRanks) < 0.2, 10);
  });

  it("passes over a squad that is full", () => {
    const { raise, enlist, placed, player } = lobby(
      {},
      { registry: { definitions: { ten: { capacity: 10 } } } },
    );
    raise({ definition: "ten", size: 10 });
    const roomy = raise({ size: 2, at: { x: 20, y: 0 } });
    enlist();
    placed();
    expect(player().squad).toBe(roomy);
  });

  it("has companions catch up with the ranks of their own class, which do not wait for them", () => {
    const { battle, raise, enlist, placed, of, player } = lobby();
    const foot = raise();
    const bows = raise({ formation: "ranged", at: { x: 30, y: 0 } });
    enlist({
      companions: [{ id: "sword" }, { id: "bow", troop: "ranged" }, { id: "lance", troop: "cavalry" }],
    });
    placed();
    ok(battle.command({ formation: "lord:0" }, MOVE));
    expect(tickUntil(battle, () => of("squad.arrived").length > 0, 60)).toBeLessThan(15);
    battle.tick(3600);
    expect(["sword", "bow"].map((id) => battle.unit(id).squad)).toEqual([foot, bows]);
    expect(battle.unit("lance").formation).toBe("lord:2");
    expect(of("unit.teleported").map(({ unit }) => unit)).toEqual([player().id]);
  });
});

describe("from tier 7", () => {
  function commander(spec = {}) {
    const field = lobby();
    const army = field.raise({ lord: true });
    field.enlist({ tier: 7, retinue: 19, companions: [{ id: "friend" }], ...spec });
    field.placed();
    return { ...field, army, own: field.player().squad };
  }

  it("is the sergeant of one squad of retinue and companions, and commands nothing else", () => {
    const { battle, army, own, player, party } = commander();
    expect([player().role, party().length, battle.unit("friend").squad]).toEqual(["sergeant", 20, own]);
    expect(battle.peer("p").squads).toEqual([own]);
    expect(battle.order("p", { ...MOVE, squads: [army] }).reason).toBe("notOwner");
    ok(battle.order("p", { ...MOVE, formation: "lord:0" }));
    expect([battle.squad(own).order?.type, battle.squad(army).order]).toEqual(["move", null]);
    expect(battle.setOwner(army, "p").reason).toBe("noAuthority");
    expect(battle.createSquad({ side: "lord", at: FAR, size: 1, owner: "p" }).reason).toBe("noAuthority");
  });

  it("is left alone by the host's command to the formation", () => {
    const { battle, army, own } = commander();
    ok(battle.command({ formation: "lord:0" }, MOVE));
    expect([battle.squad(own).order, battle.squad(army).order?.type]).toEqual([null, "move"]);
  });

  it("cannot have its retinue grown past the cap", () => {
    const { battle, army, own } = commander();
    expect(battle.merge(own, army).reason).toBe("overCapacity");
    ok(battle.recruit(own, [{}]));
    expect(battle.recruit(own, [{}]).reason).toBe("overCapacity");
    expect(battle.transfer(battle.squad(army).members[3], own).reason).toBe("overCapacity");
  });
});

describe("a formation's captain", () => {
  it.each([1, 7])("may be a soldier, but never a tier %i player's companion, in any formation", (tier) => {
    const { battle, raise, enlist, placed, player } = lobby();
    raise({ size: undefined, members: [{ id: "veteran" }] });
    const bows = raise({ formation: "ranged", at: { x: 30, y: 0 } });
    enlist({ tier, companions: [{ id: "friend" }] });
    placed();
    expect(battle.appoint("lord:0", "friend").reason).toBe("noAuthority");
    ok(battle.appoint("lord:0", "veteran"));
    expect(battle.formation("lord:0").captain).toBe("veteran");
    ok(battle.kill("veteran"));
    ok(battle.kill(player().id));
    expect(battle.formation("lord:0").captain).toBeNull();
    ok(battle.transfer("friend", bows));
    expect(battle.appoint("lord:1", "friend").reason).toBe("noAuthority");
  });
});

describe("a commander's own unit", () => {
  it("cannot be merged or transferred into the army, though their retinue can", () => {
    const { battle, raise, enlist, placed, player, party } = lobby();
    const army = raise();
    enlist({ tier: 7, retinue: 3 });
    placed();
    expect(battle.merge(army, player().squad).reason).toBe("notOwner");
    expect(battle.transfer(player().id, army).reason).toBe("notOwner");
    ok(battle.transfer(party()[0].id, army));
  });
});
