import { describe, expect, it } from "vitest";
import { gap, ok, tickUntil, watched } from "../battles.ts";
import { begun, botsOf, intentsOf, ordersOf, squadOf, wait } from "./matches.ts";

const MOVE = { type: "move", to: { x: 0, y: -60 } };
const pair = (more) => begun({ attackers: ["ann", "bob"], defenders: ["dan"], ...more });

describe("a captain's orders", () => {
  it("move a lone player's troops, as their sergeant, against one formation under the AI", () => {
    const { battle, of } = begun({ attackers: ["ann"] });
    expect(battle.unit(battle.peer("ann").unit).role).toBe("sergeant");
    expect(battle.formations().map(({ id }) => id)).toEqual(["attacker:0", "defender:0"]);
    expect([botsOf(battle, "ann").length, botsOf(battle, null).length]).toEqual([25, 25]);
    ok(battle.order("ann", MOVE));
    tickUntil(battle, () => of("squad.arrived").length > 0, 20);
    expect(gap(squadOf(battle, "ann").centre, MOVE.to)).toBeLessThan(0.01);
  });

  it.each([MOVE, { type: "charge" }, { type: "shape", shape: "circle" }, { type: "follow" }])(
    "never change an intent of another's unit, even when $type addresses the whole formation",
    (order) => {
      const { battle } = pair();
      const [own, others] = [intentsOf(battle, "ann"), intentsOf(battle, "bob")];
      ok(battle.order("ann", { ...order, formation: "attacker:0" }));
      for (let tick = 0; tick < 180; tick++) {
        battle.tick();
        expect(intentsOf(battle, "bob")).toEqual(others);
      }
      expect(intentsOf(battle, "ann")).not.toEqual(own);
    },
  );

  it("are refused, with the reason and no change, from anyone who may not give them", () => {
    const { battle } = pair({ attackers: ["ann", "bob", "cy", "late"], teamCap: 3 });
    battle.kill(battle.peer("bob").unit);
    battle.disconnect("cy");
    const hash = battle.hash();
    const refusal = (reason, words) => ({ ok: false, reason, message: expect.stringContaining(words) });
    expect(battle.order("late", MOVE)).toEqual(refusal("noAuthority", "spectator"));
    expect(battle.order("bob", MOVE)).toEqual(refusal("wrongState", "fallen"));
    expect(battle.order("cy", MOVE)).toEqual(refusal("wrongState", "disconnected"));
    expect(battle.order("ann", { ...MOVE, squads: battle.peer("bob").squads }).reason).toBe("notOwner");
    expect(battle.command({ formation: "attacker:0" }, MOVE).reason).toBe("sharedFormation");
    expect(battle.hash()).toBe(hash);
  });

  it("are rate-limited in a flood, which changes nothing and costs nobody else an order", () => {
    const [flooded, calm] = [1000, 20].map((count) => {
      const { battle } = pair();
      const results = Array.from({ length: count }, (_, x) =>
        battle.order("ann", { ...MOVE, to: { x, y: 0 } }),
      );
      ok(battle.order("bob", MOVE));
      return {
        hash: battle.hash(),
        limited: results.filter(({ reason }) => reason === "rateLimited").length,
      };
    });
    expect(flooded).toEqual({ hash: calm.hash, limited: 980 });
  });
});

describe("the team AI", () => {
  const ledSquads = (orders) => [...new Set(orders.filter(({ peer }) => !peer).map(({ squad }) => squad))];

  it("brings a side with no captains up to the enemy, and leaves the rest to the host's combat", () => {
    const { battle } = begun({ attackers: ["ann"] });
    const before = intentsOf(battle, "ann");
    wait(battle, 25);
    const orders = ordersOf(battle);
    wait(battle, 10);
    expect(gap(battle.squads({ side: "defender" })[0].centre, squadOf(battle, "ann").centre)).toBeLessThan(7);
    expect([orders, intentsOf(battle, "ann"), battle.state]).toEqual([[], before, "fighting"]);
  });

  it("leads squads without an owner on a side that is not merged, and not on a merged one with captains", () => {
    const { battle } = pair({ mergedSide: "attacker" });
    const orders = ordersOf(battle);
    ok(battle.createSquad({ id: "merged", side: "attacker", at: { x: 50, y: -30 }, size: 4 }));
    ok(battle.createSquad({ id: "apart", side: "defender", at: { x: 50, y: 30 }, size: 4, formation: 5 }));
    wait(battle, 3);
    expect(ledSquads(orders)).toEqual(["apart"]);
  });

  it("takes a delegated squad off its march, and halts it when it is taken back", () => {
    const { battle } = pair();
    const orders = ordersOf(battle);
    battle.order("ann", MOVE);
    battle.order("ann", { type: "delegate", on: true });
    wait(battle, 2);
    expect(squadOf(battle, "ann").order).toEqual({ type: "advance" });
    battle.order("ann", { type: "delegate", on: false });
    wait(battle, 2);
    expect(squadOf(battle, "ann").order).toBeNull();
    expect(ledSquads(orders)).toEqual(battle.peer("ann").squads);
  });

  it("waits for the host's command to be done, and holds where the host says stop", () => {
    const { battle, of } = begun({ attackers: ["ann"] });
    const { order } = ok(battle.command({ formation: "defender:0" }, { type: "move", to: { x: 20, y: 40 } }));
    tickUntil(battle, () => of("order.ended").length > 0, 20);
    expect(of("order.ended")).toMatchObject([{ order, outcome: "done" }]);
    battle.command({ formation: "defender:0" }, { type: "stop" });
    wait(battle, 3);
    expect(battle.squads({ side: "defender" })[0].order).toBeNull();
  });

  it("takes over the bots of a side's last captain, whatever that captain last ordered", () => {
    const { battle } = pair();
    battle.order("dan", { type: "follow" });
    battle.leave("dan");
    wait(battle, 2);
    expect(battle.squads({ side: "defender" })).toMatchObject([{ owner: null, order: { type: "advance" } }]);
  });

  it("leads only delegated squads in open mode", () => {
    const { battle } = watched();
    battle.createSquad({ id: "led", side: "red", at: { x: 0, y: 0 }, size: 4 });
    battle.createSquad({ id: "left", side: "blue", at: { x: 0, y: 50 }, size: 4 });
    battle.command({ squad: "led" }, { type: "delegate", on: true });
    const orders = ordersOf(battle);
    wait(battle, 3);
    expect(ledSquads(orders)).toEqual(["led"]);
  });
});

describe("a captain's own unit", () => {
  it("stays out of another's squad, and the fix that is named works", () => {
    const { battle } = pair();
    const [anns, bobs] = ["ann", "bob"].map((peer) => squadOf(battle, peer).id);
    const hash = battle.hash();
    expect(battle.merge(anns, bobs)).toMatchObject({
      reason: "notOwner",
      message: expect.stringMatching(/"bob".*split/),
    });
    expect(battle.transfer(battle.peer("bob").unit, anns).reason).toBe("notOwner");
    expect(battle.hash()).toBe(hash);
    const bots = botsOf(battle, "bob").map(({ id }) => id);
    ok(battle.merge(anns, ok(battle.split(bobs, bots)).squad));
  });

  it("stops steering when they disconnect", () => {
    const { battle } = pair();
    const where = () => battle.unit(battle.peer("ann").unit).position;
    const start = where();
    ok(battle.order("ann", { type: "steer", to: { x: -80, y: -30 } }));
    wait(battle, 0.5);
    ok(battle.disconnect("ann"));
    wait(battle, 5);
    expect(gap(where(), start)).toBeLessThan(3);
  });
});
