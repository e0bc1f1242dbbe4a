import { describe, expect, it } from "vitest";
import { gap, ok, watched } from "../battles.ts";
import {
  begun,
  botsOf,
  chatTo,
  idsOf,
  lobby,
  names,
  ordersOf,
  reach,
  squadOf,
  statesOf,
  wait,
  wipeOut,
} from "./matches.ts";

const MOVE = { type: "move", to: { x: 0, y: -200 } };
const SMALL = { attackers: ["ann", "bob"], defenders: ["dan"], botsPerSide: 12 };

describe("admission", () => {
  it("has an eleventh spectate, and tells them why", () => {
    const watch = lobby({ attackers: names("p", 11) });
    expect(statesOf(watch.battle, "p10", "p11")).toEqual(["admitted", "spectating"]);
    expect(chatTo(watch, "p11")).toEqual([expect.stringMatching(/spectator.*full.*10/)]);
  });

  it("gives a place that falls free in the lobby to whoever has waited longest for that side", () => {
    const { battle } = lobby({ teamCap: 1, defenders: ["dan", "dee"], attackers: ["ann", "bob", "cy"] });
    battle.changeSide("ann", "defender");
    expect(statesOf(battle, "ann", "bob", "cy")).toEqual(["spectating", "admitted", "spectating"]);
    battle.changeSide("dan", "attacker");
    battle.leave("bob");
    expect(statesOf(battle, "dee", "ann", "cy", "dan")).toEqual([
      "admitted",
      "spectating",
      "admitted",
      "spectating",
    ]);
  });

  it("has a latecomer spectate until the next round", () => {
    const watch = begun({ ...SMALL, rounds: 3, deploymentSeconds: 0 });
    const { battle } = watch;
    battle.join({ peer: "late", side: "defender" });
    expect(chatTo(watch, "late")).toEqual([expect.stringMatching(/already started.*next round/)]);
    expect(battle.peer("late").state).toBe("spectating");
    wipeOut(battle, "defender");
    reach(battle, "fighting");
    expect([battle.peer("late").state, botsOf(battle, "late").length]).toEqual(["commanding", 6]);
  });

  it("refuses a side that does not exist, and names the right one", () => {
    const { battle } = lobby(SMALL);
    const hash = battle.hash();
    for (const result of [battle.join({ peer: "x", side: "Attacker" }), battle.changeSide("dan", "Attacker")])
      expect(result).toMatchObject({ reason: "invalid", message: expect.stringContaining('"attacker"') });
    expect(battle.hash()).toBe(hash);
  });
});

describe("a change of side", () => {
  it("leaves a captain's bots to their old side, and gives them troops on the new one at the next round", () => {
    const { battle, of } = begun({ ...SMALL, rounds: 3, deploymentSeconds: 0 });
    const { unit } = battle.peer("bob");
    ok(battle.changeSide("bob", "defender"));
    expect(battle.peer("bob")).toMatchObject({
      side: "defender",
      state: "spectating",
      unit: null,
      squads: [],
    });
    expect([battle.unit(unit), botsOf(battle, "ann").length, of("unit.died")]).toEqual([undefined, 12, []]);
    wipeOut(battle, "defender");
    reach(battle, "fighting");
    expect(squadOf(battle, "bob")).toMatchObject({ side: "defender", members: { length: 7 } });
  });

  it("leaves a peer in open mode admitted, and ready for another squad", () => {
    const { battle } = watched();
    const squad = (side) => ({ side, at: { x: 0, y: 0 }, owner: "ann", members: [{ peer: "ann" }, {}] });
    battle.join({ peer: "ann", side: "red" });
    ok(battle.createSquad(squad("red")));
    ok(battle.changeSide("ann", "blue"));
    expect(battle.peer("ann")).toMatchObject({ state: "admitted", unit: null, squads: [] });
    ok(battle.createSquad(squad("blue")));
    expect(battle.peer("ann").state).toBe("commanding");
  });
});

describe("a captain who disconnects", () => {
  it("has a squad that holds, and is back after 20 s to command exactly the survivors", () => {
    const { battle } = begun(SMALL);
    battle.order("ann", MOVE);
    wait(battle, 1);
    battle.disconnect("ann");
    const { centre } = squadOf(battle, "ann");
    const bots = idsOf(botsOf(battle, "ann"));
    for (const bot of bots.slice(0, 3)) battle.kill(bot);
    wait(battle, 20);
    expect(gap(squadOf(battle, "ann").centre, centre)).toBeLessThan(0.01);
    battle.reconnect("ann");
    wait(battle, 20);
    expect([battle.peer("ann").state, idsOf(botsOf(battle, "ann"))]).toEqual(["commanding", bots.slice(3)]);
    ok(battle.order("ann", MOVE));
  });

  it("has left after 30 s, and their bots are dealt again", () => {
    const { battle } = begun(SMALL);
    const { unit } = battle.peer("ann");
    battle.disconnect("ann");
    battle.tick(1799);
    expect(battle.peer("ann").state).toBe("disconnected");
    battle.tick();
    expect([battle.peer("ann"), battle.unit(unit)]).toEqual([undefined, undefined]);
    expect(botsOf(battle, "bob")).toHaveLength(12);
    expect(battle.reconnect("ann").reason).toBe("unknown");
  });

  it("keeps their place from those who wait", () => {
    const { battle } = lobby({ teamCap: 1, attackers: ["ann", "bob"] });
    battle.disconnect("ann");
    wait(battle, 29);
    expect(battle.peer("bob").state).toBe("spectating");
    wait(battle, 1);
    expect(battle.peer("bob").state).toBe("admitted");
  });
});

describe("a captain who falls", () => {
  it("takes over their healthiest bot after 3 s, as the squad's one sergeant", () => {
    const { battle, of } = begun({ ...SMALL, config: { combat: "builtin" } });

    // The bot who would succeed by seniority is wounded, so health has to decide.
    battle.damage(botsOf(battle, "ann")[0].id, 0.2);
    battle.kill(battle.peer("ann").unit);
    const best = Math.max(...botsOf(battle, "ann").map((bot) => bot.health));
    battle.tick(179);
    expect(battle.peer("ann")).toMatchObject({ state: "fallen", unit: null });
    battle.tick();
    const { unit, state } = battle.peer("ann");
    expect([state, battle.unit(unit).health, battle.unit(unit).peer]).toEqual(["commanding", best, "ann"]);
    expect(idsOf(battle.units({ owner: "ann", role: "sergeant" }))).toEqual([unit]);
    expect(of("peer.tookOver").at(-1)).toMatchObject({ peer: "ann", unit });
  });

  it("stays fallen with no bots, until a leaver's are dealt to them", () => {
    const { battle } = begun(SMALL);
    for (const { id } of battle.units({ owner: "ann" })) battle.kill(id);
    wait(battle, 10);
    expect(battle.peer("ann").state).toBe("fallen");
    battle.leave("bob");
    expect([battle.peer("ann").state, botsOf(battle, "ann").length]).toEqual(["commanding", 5]);
  });
});

describe("AI captains", () => {
  const AI = { teamCap: 2, botsPerSide: 8, aiCaptains: true };
  const people = (battle) =>
    battle
      .peers()
      .filter((peer) => !peer.ai)
      .map((peer) => peer.id);

  it("take the empty places, and give orders as peers that no recording holds", () => {
    const { battle } = begun({ ...AI, attackers: ["ann"] });
    const [orders, recorded] = [ordersOf(battle), []];
    battle.requests$.subscribe((request) => recorded.push(request));
    wait(battle, 2);
    expect([battle.peers().length, people(battle), recorded]).toEqual([4, ["ann"], []]);
    expect(orders.map(({ peer }) => peer)).toEqual(["ai-1", "ai-2", "ai-3"]);
  });

  it.each(["spawning", "deploying", "fighting"])(
    "give a place and its troops to one who joins while %s",
    (state) => {
      const watch = begun({ ...AI, rounds: 3, deploymentSeconds: 1 }, state);
      const { battle } = watch;
      for (const peer of ["ann", "bob", "cy"]) ok(battle.join({ peer, side: "attacker" }));
      reach(battle, "fighting");
      expect(statesOf(battle, "ann", "bob", "cy")).toEqual(["commanding", "commanding", "spectating"]);
      expect(battle.unit(battle.peer("ann").unit)).toMatchObject({ peer: "ann", role: "sergeant" });
      expect([botsOf(battle, "ann").length, battle.units().length, battle.peers().length]).toEqual([
        4, 20, 5,
      ]);
      expect(chatTo(watch, "ann")).toEqual([expect.stringContaining("place of an AI captain")]);
    },
  );

  it("give a newcomer the class of troops that they ask for, where one has it", () => {
    const { battle } = begun({ ...AI, troops: ["infantry", "cavalry"] });
    battle.join({ peer: "ann", side: "attacker", troop: "cavalry" });
    expect(squadOf(battle, "ann").troop).toBe("cavalry");
  });

  it("come after those who wait, when a person leaves", () => {
    const { battle } = begun({ ...AI, rounds: 3, deploymentSeconds: 0, attackers: ["ann", "bob", "cy"] });
    battle.leave("ann");
    battle.leave("bob");
    wipeOut(battle, "defender");
    const attackers = battle.peers().filter(({ side }) => side === "attacker");
    expect(attackers).toMatchObject([{ id: "cy", state: "commanding" }, { ai: true }]);
  });
});
