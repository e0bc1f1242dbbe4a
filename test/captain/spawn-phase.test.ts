import { describe, expect, it } from "vitest";
import { createBattle, gridTerrain, InputError } from "../../index.ts";
import { gap, leastGap, ok, tickUntil } from "../battles.ts";
import { begun, botsOf, idsOf, lobby, names, reach, squadOf } from "./matches.ts";

const counts = (battle, peers) => peers.map((peer) => botsOf(battle, peer).length);

describe("the spawn phase", () => {
  it("spawns 1,040 units for twenty captains a side, at most 64 a tick and once only", () => {
    const { battle } = lobby({ teamCap: 20, attackers: names("a", 20), defenders: names("d", 20) });
    const batches = [];
    battle.spawnTicks$.subscribe(({ units }) => batches.push(units.length));
    ok(battle.start());
    battle.tick();
    ok(battle.start());
    reach(battle, "fighting");
    expect(batches).toEqual([...Array(16).fill(64), 16]);
    expect(counts(battle, names("d", 20))).toEqual(Array(20).fill(25));
    expect(battle.formations().map(({ squads }) => squads.length)).toEqual([20, 20]);
  });

  it("keeps an order given to a squad that waits for its formation, and carries it out once active", () => {
    const { battle, events } = lobby({ attackers: ["ann"], defenders: ["bob"], botsPerSide: 70 });
    battle.start();
    battle.tick();
    const { id, state, members } = squadOf(battle, "ann");
    expect([battle.state, state, members.length]).toEqual(["spawning", "waitingForFormation", 1]);
    ok(battle.order("ann", { type: "move", to: { x: 20, y: -40 } }));
    const story = () => events.filter((event) => event.squad === id).map((event) => event.type);
    tickUntil(battle, () => story().includes("order.ended"), 30);
    expect(story()).toEqual(["squad.activated", "squad.arrived", "order.ended"]);
    expect(gap(battle.squad(id).centre, { x: 20, y: -40 })).toBeLessThan(0.01);
  });

  it("deals round-robin or in blocks, with counts at most one apart", () => {
    const owners = (deal) => {
      const { battle, of } = begun({ attackers: names("a", 3), botsPerSide: 7, deal });
      const bots = of("unit.spawned").map(({ unit }) => battle.unit(unit));
      return bots
        .filter(({ side, peer }) => side === "attacker" && !peer)
        .map(({ squad }) => battle.squad(squad).owner)
        .join(" ");
    };
    expect(owners("roundRobin")).toBe("a1 a2 a3 a1 a2 a3 a1");
    expect(owners("blocks")).toBe("a1 a1 a1 a2 a2 a3 a3");
  });

  it("deals a later wave so as to even out losses", () => {
    const { battle } = begun({ attackers: ["a", "b"], botsPerSide: 10, waves: [{ after: 60, bots: 6 }] });
    for (const { id } of botsOf(battle, "a").slice(0, 2)) battle.kill(id);
    battle.tick(59 - battle.ticks);
    expect(counts(battle, ["a", "b"])).toEqual([3, 5]);
    battle.tick();
    expect(counts(battle, ["a", "b"])).toEqual([7, 7]);
    expect(botsOf(battle, null)).toHaveLength(16);
  });

  it("merges one side into the real formation, and gives each captain of the other a formation", () => {
    const sides = { attackers: names("a", 9), defenders: names("d", 9), botsPerSide: 9 };
    const { battle } = begun({ ...sides, mergedSide: "attacker", realFormationIndex: 2 });
    const formations = battle.formations();
    expect(formations.filter(({ side }) => side === "attacker")).toMatchObject([{ index: 2, captain: null }]);
    expect(formations.filter(({ side }) => side === "defender").map(({ captain }) => captain)).toEqual(
      names("d", 8).map((peer) => battle.peer(peer).unit),
    );
    expect([battle.peer("a9").state, battle.peer("d9").state]).toEqual(["commanding", "spectating"]);
    expect(begun({ ...sides, enabled: false }).battle.formations()).toHaveLength(16);
  });

  it("gives each captain the troops that they ask for, and the rest the classes in turn", () => {
    const { battle } = lobby({ attackers: ["a", "b"], troops: ["ranged", "horseArcher"], botsPerSide: 6 });
    battle.join({ peer: "c", side: "attacker", troop: "cavalry" });
    battle.start();
    reach(battle, "fighting");
    const classes = (peer) => [...new Set(botsOf(battle, peer).map((unit) => unit.troop))];
    expect(["a", "b", "c"].flatMap(classes)).toEqual(["ranged", "horseArcher", "cavalry"]);
  });

  it("gives the bots of a captain who leaves in the middle of it to the others", () => {
    const { battle, of } = lobby({ attackers: names("a", 4) });
    battle.start();
    battle.tick();
    battle.leave("a2");
    battle.kill(battle.peer("a3").unit);
    reach(battle, "fighting");
    expect(counts(battle, ["a1", "a3", "a4"])).toEqual([34, 33, 33]);
    expect(of("log").filter(({ level }) => level === "error")).toEqual([]);
  });

  it("activates a squad that the host takes from its captain before the deal", () => {
    const { battle } = lobby({ attackers: ["ann"] });
    battle.start();
    const { id } = squadOf(battle, "ann");
    ok(battle.setOwner(id, null));
    reach(battle, "fighting");
    expect(battle.squad(id).state).toBe("active");
  });

  it("gets to the fight with no captains, no bots or neither", () => {
    expect(begun({}).battle.units()).toHaveLength(50);
    expect(begun({ attackers: ["a"], botsPerSide: 0 }).battle.units()).toHaveLength(1);
    const { battle } = begun({ botsPerSide: 0 });
    battle.tick(120);
    expect([battle.state, battle.units()]).toEqual(["fighting", []]);
  });

  const yard = (size) => gridTerrain(Array(size).fill(".".repeat(size)));
  const byTheWalls = (size) => ({
    attacker: { at: { x: size / 2, y: 0.5 }, facing: { x: 0, y: 1 } },
    defender: { at: { x: size / 2, y: size - 0.5 }, facing: { x: 0, y: -1 } },
  });

  it("puts 320 units who muster against a wall on distinct walkable spots", () => {
    const terrain = yard(40);
    const { battle } = begun({ botsPerSide: 160, grounds: byTheWalls(40), config: { terrain } });
    const spots = battle.units().map((unit) => unit.position);
    expect(spots.filter((spot) => terrain.isWalkable(spot))).toHaveLength(320);
    expect(leastGap(spots)).toBeGreaterThan(0.7);
  });

  it("reports how many found no room", () => {
    const { battle, of } = begun({ botsPerSide: 160, grounds: byTheWalls(8), config: { terrain: yard(8) } });
    const short = of("log").flatMap(({ message }) => message.match(/^Shortfall.* for (\d+) of/)?.[1] ?? []);
    expect(battle.units().length).toBeLessThan(320);
    expect(short.reduce((sum, count) => sum + Number(count), battle.units().length)).toBe(320);
    expect(idsOf(battle.units())).toEqual(
      battle
        .squads()
        .flatMap((squad) => squad.members)
        .sort(),
    );
  });
});

describe("the logger", () => {
  it("traces spawning, formations, sergeants and the deal, and keeps them out of chat", () => {
    const { of } = begun({ attackers: ["ann"] });
    const lines = of("log").map(({ channel, message }) => `${channel}: ${message}`);
    for (const line of [/^Spawn: \d+ units spawned/, /^Formation: .*sergeant/, /^Merge: 25 bots are dealt/])
      expect(lines).toContainEqual(expect.stringMatching(line));
    expect(of("chat")).toEqual([]);
  });

  it("sends every line to chat with debugBroadcast", () => {
    const { of } = begun({ attackers: ["line\nbreak"], debugBroadcast: true });
    expect(of("chat").map(({ message }) => message)).toEqual(
      of("log").map(({ channel, message }) => `[Musterline][${channel}] ${message}`),
    );
    expect(of("chat").filter(({ message }) => message.includes("\n"))).toEqual([]);
  });

  it("tells everyone of an error, without its cause", () => {
    const { battle, of } = lobby({ attackers: ["ann"] });
    const undo = battle.on("unit.spawned", () => {
      undo();
      throw new Error("/srv/game/secret.ts");
    });
    battle.start();
    reach(battle, "fighting");
    expect(of("log").filter(({ channel }) => channel === "Error")).toMatchObject([
      { message: expect.stringContaining("secret.ts") },
    ]);
    expect(of("chat")).toMatchObject([{ to: null, message: expect.not.stringContaining("secret") }]);
  });
});

describe("the two sides", () => {
  it("are the only ones that a squad can be created on", () => {
    const { battle } = lobby();
    const refusal = battle.createSquad({ side: "Attacker", at: { x: 0, y: 0 }, size: 5 });
    expect(refusal.ok).toBe(false);
    expect(refusal).toEqual(battle.join({ peer: "ann", side: "Attacker" }));
  });

  it("share a shortfall of ground in proportion", () => {
    const config = { terrain: gridTerrain(Array(12).fill(".".repeat(12))) };
    const { battle } = begun({ attackers: names("a", 8), defenders: names("d", 4), config });
    const [attackers, defenders] = ["attacker", "defender"].map((side) => battle.units({ side }).length);
    expect(attackers + defenders).toBeLessThan(12 * 26);
    expect(Math.abs(attackers - 2 * defenders)).toBeLessThanOrEqual(3);
  });

  it("deal one who relieves an AI captain during the spawn phase the class that they chose", () => {
    const troops = ["cavalry", "infantry", "ranged"];
    const { battle } = begun({ aiCaptains: true, teamCap: 3, troops }, "spawning");
    ok(battle.join({ peer: "ann", side: "attacker", troop: "cavalry" }));
    reach(battle, "fighting");
    expect(botsOf(battle, "ann").map(({ troop }) => troop)).toEqual(Array(25).fill("cavalry"));
  });
});

describe("a mode's settings with no mode", () => {
  it.each([{ captain: { teamCap: 1 } }, { enlisted: { kind: "siege" } }])("are refused: %j", (config) => {
    expect(() => createBattle(config)).toThrow(InputError);
    expect(() => createBattle(config)).toThrow(`add mode: "${Object.keys(config)[0]}"`);
  });

  it("are accepted where they hold in every mode", () => {
    const captain = { debugBroadcast: true, graceSeconds: 5, teamCap: undefined };
    expect(createBattle({ captain, enlisted: {} }).settings.mode).toBe("open");
  });
});
