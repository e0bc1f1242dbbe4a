import { describe, expect, it } from "vitest";
import { createBattle, gridTerrain } from "../../index.ts";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { begun, botsOf, lobby, reach, squadOf, wait, wipeOut } from "./matches.ts";

const DUEL = { attackers: ["ann"], defenders: ["dan"], botsPerSide: 5 };
const QUICK = { ...DUEL, rounds: 1, deploymentSeconds: 0 };
const FLAGS = [-30, 0, 30].map((x) => ({ x, y: 0 }));

describe("a match", () => {
  it("is the best of its rounds, each with fresh troops", () => {
    const { battle, of } = begun({ ...DUEL, rounds: 5, deploymentSeconds: 1 });
    const states = [];
    battle.transitions$.subscribe(({ kind, to }) => kind === "battle" && states.push(to));
    for (const loser of ["defender", "attacker", "defender", "defender"]) {
      reach(battle, "fighting");
      expect(battle.units()).toHaveLength(12);
      wipeOut(battle, loser);
    }
    wait(battle, 5);
    expect(states).toEqual([...Array(3).fill(["spawning", "deploying", "fighting"]).flat(), "ended"]);
    expect(of("round.ended").map(({ round, winner }) => `${round} ${winner}`)).toEqual([
      "1 attacker",
      "2 defender",
      "3 attacker",
      "4 attacker",
    ]);
    const result = { winner: "attacker", score: { attacker: 3, defender: 1 } };
    expect(of("match.ended")).toMatchObject([result]);
    expect(battle.match()).toMatchObject({ ...result, over: true, survivors: { attacker: 6, defender: 0 } });
  });

  it("has 20 s of deployment and 600 s of fighting, and is drawn if nobody leads then", () => {
    const { battle, of } = begun({ ...DUEL, rounds: 1 }, "deploying");
    expect(battle.match().secondsLeft).toBe(20);
    expect([reach(battle, "fighting"), reach(battle, "ended", 601)]).toEqual([20, 600]);
    expect(of("round.ended")).toMatchObject([{ winner: null, by: "time" }]);
  });

  it("gives a round with level morale to the side with more left", () => {
    const { battle, of } = begun({ ...QUICK, roundSeconds: 1 });
    battle.kill(botsOf(battle, "ann")[0].id);
    reach(battle, "ended");
    expect(of("round.ended")).toMatchObject([{ winner: "defender", by: "time" }]);
  });

  it("goes on when a side empties by leaving", () => {
    const { battle, of } = begun({ ...QUICK, rounds: 5, botsPerSide: 0 });
    battle.leave("dan");
    reach(battle, "ended", 1);
    expect(of("round.ended")).toMatchObject(Array(3).fill({ winner: "attacker", by: "wipeOut" }));
  });

  it("waits for a side whose next wave is still to come", () => {
    const { battle } = begun({ ...QUICK, waves: [{ after: 120, bots: 3 }] });
    wipeOut(battle, "defender");
    wait(battle, 4);
    expect([battle.state, battle.peer("dan").state]).toEqual(["fighting", "commanding"]);
  });

  it("is one battle with no deployment and no clock without rounds", () => {
    const { battle, of } = begun(DUEL);
    wait(battle, 700);
    expect([battle.state, battle.match().secondsLeft]).toEqual(["fighting", null]);
    wipeOut(battle, "attacker");
    expect([battle.state, of("round.ended")]).toMatchObject(["ended", [{ round: 1, winner: "defender" }]]);
  });

  it("goes on from a snapshot in every state as the original does", () => {
    const { battle } = lobby({
      teamCap: 3,
      botsPerSide: 36,
      aiCaptains: true,
      troops: ["infantry", "ranged", "cavalry"],
      rounds: 2,
      deploymentSeconds: 1,
      flags: FLAGS,
      config: { combat: "builtin", figures: { spawnsPerTick: 1 } },
    });
    const seen = new Set();
    while (!seen.has("ended")) {
      seen.add(battle.state);
      expectRestores(battle, battle.state === "fighting" ? 301 : 29);
      battle.start();
    }
    expect([...seen]).toEqual(["lobby", "spawning", "deploying", "fighting", "ended"]);
  });

  it("refuses flags without rounds", () => {
    expect(() => createBattle({ mode: "captain", captain: { flags: FLAGS } })).toThrow(
      /captain\.flags.*rounds/,
    );
  });
});

describe("deployment", () => {
  const furthest = (battle) => Math.max(...battle.units({ side: "attacker" }).map((unit) => unit.position.y));

  it.each([
    { type: "move", to: { x: 40, y: 25 } },
    { type: "charge" },
    { type: "steer", to: { x: 0, y: 25 } },
  ])("holds a $type at the edge of the side's ground, and lets it go on when the fight begins", (order) => {
    const { battle } = begun({ ...DUEL, rounds: 1 }, "deploying");
    ok(battle.order("ann", order));
    let most = -Infinity;
    tickUntil(
      battle,
      () => battle.state === "fighting",
      21,
      () => {
        if (battle.state === "deploying") most = Math.max(most, furthest(battle));
      },
    );
    expect(most).toBeGreaterThan(-13);
    expect(most).toBeLessThan(-9.999);
    wait(battle, 10);
    expect(furthest(battle)).toBeGreaterThan(10);
  });

  it("lets squads move on their own ground, and nobody strike", () => {
    const { battle, of } = begun(
      { ...DUEL, rounds: 1, troops: ["ranged"], config: { combat: "builtin" } },
      "deploying",
    );
    battle.order("ann", { type: "move", to: { x: 5, y: -15 } });
    battle.order("dan", { type: "move", to: { x: 5, y: 15 } });
    wait(battle, 19);
    expect(gap(squadOf(battle, "ann").centre, { x: 5, y: -15 })).toBeLessThan(0.01);
    expect(of("squad.arrived")).toHaveLength(2);
    const hurt = () => battle.units().filter((unit) => unit.health < 1).length;
    expect(hurt()).toBe(0);
    wait(battle, 5);
    expect(hurt()).toBeGreaterThan(0);
  });
});

describe("flags", () => {
  const post = (battle, side, at) => ok(battle.createSquad({ side, at, size: 1 })).squad;
  const owners = (battle) => battle.match().flags.map((flag) => flag.owner);

  it("are taken by 10 s within 4 m, and the count starts again after an enemy comes within 6 m", () => {
    const { battle, of } = begun({ ...QUICK, flags: FLAGS });
    post(battle, "attacker", { x: 3.9, y: 0 });
    post(battle, "defender", { x: 34.1, y: 0 });
    wait(battle, 5);
    expect(battle.match().flags[1]).toMatchObject({ taker: "attacker", progress: expect.closeTo(0.5, 1) });
    const enemy = post(battle, "defender", { x: -5.9, y: 0 });
    wait(battle, 20);
    battle.disband(enemy);
    expect(tickUntil(battle, () => of("flag.taken").length > 0, 11)).toBeCloseTo(10, 0);
    expect(owners(battle)).toEqual([null, "attacker", null]);
  });

  it("move morale by the lead, twice as fast once one is left, until it breaks", () => {
    const { battle, of } = begun({ ...QUICK, flags: FLAGS });
    const began = battle.ticks;
    FLAGS.forEach((at, flag) => post(battle, flag === 0 ? "attacker" : "defender", at));
    wait(battle, 110);
    expect(battle.match().morale).toBeCloseTo(-0.25, 2);
    wait(battle, 70);
    expect(battle.match().flags).toMatchObject([{ at: FLAGS[1], owner: "defender" }]);
    reach(battle, "ended", 200);
    expect((battle.ticks - began) / 60).toBeCloseTo(180 + (1 - 170 * 0.0025) / 0.005, 0);
    expect(of("round.ended")).toMatchObject([{ winner: "defender", by: "morale" }]);
  });

  it("outweigh numbers when time runs out", () => {
    const { battle, of } = begun({ ...QUICK, flags: FLAGS, roundSeconds: 20 });
    post(battle, "defender", FLAGS[0]);
    for (const { id } of botsOf(battle, "dan").slice(0, 3)) battle.kill(id);
    reach(battle, "ended");
    expect(of("round.ended")).toMatchObject([{ winner: "defender", by: "time" }]);
  });

  it("are reported if they stand in a wall, and the AI goes for the enemy instead", () => {
    const terrain = gridTerrain(["#".repeat(9), ...Array(8).fill(".".repeat(9))], { cellSize: 10 });
    const { battle, of } = begun({ ...QUICK, defenders: [], flags: [{ x: 45, y: 2 }], config: { terrain } });
    wait(battle, 2);
    expect(of("log").filter(({ level }) => level === "warning")).toMatchObject([
      { message: expect.stringContaining("flag at (45, 2)") },
    ]);
    expect(battle.squads({ side: "defender" })[0].order).toEqual({ type: "advance" });
  });

  it("draw the AI, which takes them", () => {
    const { battle } = begun({ ...QUICK, defenders: [], flags: [{ x: 40, y: 30 }] });
    wait(battle, 25);
    expect(owners(battle)).toEqual(["defender"]);
  });
});
