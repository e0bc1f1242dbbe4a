import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gridTerrain } from "../../index.ts";
import { centreOf, expectRestores, gap, leastGap, membersOf, ok } from "../battles.ts";
import { along, FAR, fieldSpot, lobby, NORTH } from "./armies.ts";

const SHAPES = ["line", "shieldWall", "loose", "circle", "square", "wedge", "column", "scatter"];
const positions = (units) => units.map((unit) => unit.position);

describe("the target", () => {
  it("is the player's own formation even if it holds one and another holds many", () => {
    const { raise, enlist, placed } = lobby();
    raise({ size: 1 });
    raise({ formation: "cavalry", at: { x: 80, y: 0 } });
    enlist();
    expect(placed()).toMatchObject({ target: "formation", to: { x: 0, y: -5 } });
  });

  it.each([1, 7])(
    "is the largest formation for a tier %i player whose party is alone in the infantry",
    (tier) => {
      const { battle, raise, enlist, placed, player } = lobby();
      raise({ formation: "ranged", size: 12, at: { x: -60, y: 0 } });
      const riders = raise({ formation: "cavalry", size: 30, at: { x: 60, y: 0 } });
      enlist({ tier, retinue: tier === 7 ? 20 : 0, companions: [{ id: "friend" }] });
      const { target, to } = placed();
      expect(target).toBe("largestFormation");
      const army = membersOf(battle, riders).filter((unit) => unit.peer === null);
      expect(gap(to, fieldSpot(army))).toBeLessThan(1.1);
      expect(player().formation).toBe("lord:2");
      expect(battle.unit("friend").formation).toBe(tier === 7 ? "lord:2" : "lord:0");
    },
  );

  it.each([
    [true, "lord", 50],
    [false, "ally", -50],
  ])("with only lone soldiers, and a lord %s, is the %s", (lord, target, x) => {
    const { battle, raise, enlist, placed, player } = lobby();
    raise({ formation: "ranged", size: 1, at: { x: -50, y: 0 } });
    raise({ formation: "cavalry", size: 1, at: { x: 50, y: 0 }, lord });
    raise({ side: "foe", at: { x: 0, y: 90 } });
    enlist();
    expect(placed()).toMatchObject({ target, to: { x, y: -5 } });
    battle.tick(120);
    expect(player()).toMatchObject({ formation: "lord:0", position: { x, y: -5 } });
  });

  it("is not drawn off by other parties that are still behind the army", () => {
    const { battle, raise, enlist, placed, soldiers } = lobby({ kind: "siege" });
    enlist({ tier: 9, retinue: 40 });
    enlist({ peer: "q", tier: 9, retinue: 40, at: { x: -200, y: -200 } });
    raise({ delay: 10 });
    const { to } = placed();
    expect(gap(to, centreOf(positions(soldiers())))).toBeLessThan(1e-9);
    expect(battle.peers().map(({ state }) => state)).toEqual(["commanding", "commanding"]);
  });

  it("is another player's party once that is all there is", () => {
    const { enlist, placed } = lobby();
    enlist();
    enlist({ peer: "q", at: { x: 0, y: 0 } });
    expect(placed()).toMatchObject({ attempts: 120, target: "formation", to: { x: 0, y: -5 } });
  });

  it("is given with its reason in the event, the log and explain", () => {
    const { battle, raise, enlist, placed, player, of } = lobby();
    raise({ formation: "ranged" });
    enlist();
    const { reason } = placed();
    expect(reason).toMatch(/"lord:1".*own formation is empty.*holds 20/);
    expect(of("log").filter(({ message }) => message.includes(reason))).toHaveLength(1);
    expect(battle.explain(player().id)).toContain(reason);
  });
});

describe("the spot", () => {
  it("is the nearest free one to 5 m behind the front, for any facing and shape", () => {
    const army = fc.record({
      degrees: fc.integer({ min: 0, max: 359 }),
      shape: fc.constantFrom(...SHAPES),
      size: fc.integer({ min: 1, max: 60 }),
      mounted: fc.boolean(),
    });
    fc.assert(
      fc.property(army, ({ degrees, shape, size, mounted }) => {
        const facing = { x: Math.cos((degrees * Math.PI) / 180), y: Math.sin((degrees * Math.PI) / 180) };
        const { raise, enlist, placed, player, soldiers } = lobby();
        raise({ facing, shape, size });
        enlist({ gear: { mounted } });
        const { to } = placed();
        const spot = fieldSpot(soldiers(), facing);
        const room = (at) =>
          Math.min(...soldiers().map((unit) => gap(unit.position, at))) - 0.38 - player().radius;
        expect(player().position).toEqual(to);
        expect(room(to)).toBeGreaterThan(-1e-9);
        expect(gap(to, spot)).toBeLessThan(room(spot) > 1e-6 ? 1e-6 : 4);
        expect(along(player().facing, facing)).toBeCloseTo(1);
      }),
      { seed: 1, numRuns: 80 },
    );
  });

  it("is the exact centre in a siege, even where a soldier stands", () => {
    const { raise, enlist, placed, player } = lobby({ kind: "siege" });
    raise({ size: 9, files: 3, at: { x: 7, y: 9 } });
    enlist();
    expect(gap(placed().to, { x: 7, y: 9 })).toBeLessThan(1e-9);
    expect(gap(player().position, { x: 7, y: 9 })).toBeLessThan(1e-9);
  });

  it.each([1, 2, 8])(
    "stays on the army's side of a wall %i m thick at its back, with the whole squad",
    (thick) => {
      const rows = Array.from({ length: 60 }, (_, y) => (y < 30 && y >= 30 - thick ? "#" : ".").repeat(60));
      const { battle, raise, enlist, placed, party, player } = lobby({}, { terrain: gridTerrain(rows) });
      raise({ at: { x: 30, y: 31.6 }, files: 10 });
      enlist({ at: { x: 10, y: 5 }, tier: 7, retinue: 20 });
      expect(gap(placed().to, { x: 30, y: 30.4 })).toBeLessThan(1.6);
      expect(leastGap(positions(battle.units()))).toBeGreaterThan(0.75);
      battle.tick(120);
      for (const { position } of [player(), ...party()]) {
        expect(position.y).toBeGreaterThan(30.37);
        expect(gap(position, player().position)).toBeLessThan(9);
      }
    },
  );

  it("gives way to a rock that covers it", () => {
    const { battle, raise, enlist, placed } = lobby();
    raise({ size: 5, files: 5 });
    ok(battle.addObstacle({ min: { x: -3, y: -5.5 }, max: { x: 3, y: -3 } }));
    enlist();
    expect(gap(placed().to, { x: 0, y: -5.88 })).toBeLessThan(0.1);
  });

  it.each([
    [-14.9, "alreadyThere", 0],
    [-15.1, "teleported", 1],
  ])("at y = -5 leaves a player who spawns at y = %f %s", (y, outcome, teleports) => {
    const { raise, enlist, placed, of } = lobby();
    raise({ size: 1 });
    enlist({ at: { x: 0, y } });
    expect(placed()).toMatchObject({ outcome, target: "formation" });
    expect(of("unit.teleported")).toHaveLength(teleports);
  });

  it("does not apply in a naval battle, where nobody is teleported", () => {
    const { battle, raise, enlist, placed, of, player } = lobby({ kind: "naval" });
    const crew = raise();
    enlist({ tier: 9, retinue: 40 });
    enlist({ peer: "q" });
    expect(placed()).toMatchObject({ outcome: "naval", attempts: 1 });
    battle.tick(5);
    enlist({ peer: "late", tier: 7, retinue: 3, at: { x: 90, y: 0 } });
    expect(placed("late").outcome).toBe("naval");
    expect(of("unit.teleported")).toEqual([]);
    expect(player("q").squad).toBe(crew);
    expect(battle.peers().map(({ state }) => state)).toEqual(["commanding", "inRanks", "commanding"]);
  });
});

describe("the squad's teleport", () => {
  it.each([NORTH, { x: -0.6, y: -0.8 }])(
    "puts a retinue beside and behind its player, facing %j, to stay",
    (facing) => {
      const { battle, raise, enlist, placed, party, player } = lobby();
      raise({ facing, size: 40, files: 5 });
      enlist({ tier: 7, retinue: 20, companions: [{ troop: "cavalry" }] });
      const { to } = placed();
      expect(leastGap(positions(battle.units()))).toBeGreaterThan(0.75);
      for (const { position } of party()) {
        expect(gap(position, to)).toBeLessThan(8);
        expect(along(position, facing)).toBeLessThanOrEqual(along(to, facing) + 1e-9);
      }
      const landed = positions(battle.units());
      battle.tick(300);
      positions(battle.units()).forEach((at, index) => expect(gap(at, landed[index])).toBeLessThan(0.2));
      expect([player(), ...party()].filter((unit) => unit.slot === null)).toEqual([]);
    },
  );

  it("moves only members more than 5 m from a player who is already there", () => {
    const { battle, raise, enlist, placed, of, player } = lobby();
    enlist({ at: { x: 0, y: -12 }, tier: 7, companions: [{ id: "near" }, { id: "far" }] });
    raise({ delay: 5 });
    battle.start();
    battle.tick(4);
    ok(battle.setPosition("far", FAR));
    expect(placed().outcome).toBe("alreadyThere");
    expect(of("unit.teleported").map(({ unit }) => unit)).toEqual(["far"]);
    expect(gap(battle.unit("far").position, player().position)).toBeLessThan(2);
  });

  it("brings each member who spawns later, in the tick in which it spawns", () => {
    const { battle, raise, enlist, placed, party, of } = lobby({}, { figures: { spawnsPerTick: 4 } });
    raise({ size: 7 });
    enlist({ tier: 7, retinue: 18 });
    const { to } = placed();
    expect(party()).toEqual([]);
    battle.tick(200);
    ok(battle.recruit(battle.peer("p").squads[0], [{ at: FAR }]));
    const spawnedAt = new Map(of("unit.spawned").map(({ unit, tick }) => [unit, tick]));
    expect(of("unit.teleported").filter(({ unit, tick }) => spawnedAt.get(unit) === tick)).toHaveLength(20);
    expect(party().filter(({ position }) => gap(position, to) < 5)).toHaveLength(19);
    expect(leastGap(positions(battle.units()))).toBeGreaterThan(0.75);
  });

  it.each([true, false])("moves a mount with its rider, mounted %s", (mounted) => {
    const { battle, raise, enlist, placed, player } = lobby();
    enlist({ tier: 7, gear: { mounted: true } });
    raise({ delay: 30 });
    ok(battle.order("p", { type: "mount", mounted }));
    const { to } = placed();
    expect(player().mount).toMatchObject({ position: to, ridden: mounted });
  });

  it("goes on from the new place with a march that was ordered while waiting", () => {
    const { battle, raise, enlist, placed, player, of } = lobby();
    enlist({ tier: 7, retinue: 8 });
    raise({ delay: 30 });
    ok(battle.order("p", { type: "move", to: { x: 30, y: -10 } }));
    placed();
    battle.tick(900);
    expect(of("squad.arrived")).toHaveLength(1);
    expect(gap(battle.squad(player().squad).centre, { x: 30, y: -10 })).toBeLessThan(0.1);
  });

  it("forgets where a player was steering before", () => {
    const { battle, raise, enlist, placed, player } = lobby();
    enlist({ tier: 7 });
    raise({ delay: 30 });
    battle.start();
    battle.tick();
    ok(battle.order("p", { type: "steer", to: { x: 0, y: -300 } }));
    const { to } = placed();
    battle.tick(60);
    expect(player().position).toEqual(to);
  });

  it("keeps every party of a throng on free spots, and none ahead of its player", () => {
    const { battle, raise, enlist, party, player } = lobby({}, { figures: { spawnsPerTick: 2000 } });
    raise({ size: 100 });
    const peers = Array.from({ length: 30 }, (_, index) => `p${index}`);
    for (const peer of peers) enlist({ peer, tier: 9, retinue: 40 });
    battle.start();
    battle.tick();
    expect(leastGap(positions(battle.units()))).toBeGreaterThan(0.75);
    for (const peer of peers)
      expect(Math.max(...party(peer).map((unit) => unit.position.y))).toBeLessThanOrEqual(
        player(peer).position.y,
      );
  });

  it("gives several players and their squads spots of their own", () => {
    const { battle, raise, enlist, of } = lobby();
    for (let tier = 1; tier <= 9; tier++) enlist({ peer: `p${tier}`, tier, retinue: tier > 6 ? 20 : 0 });
    raise({ size: 60, delay: 5 });
    battle.start();
    battle.tick(5);
    expect(of("peer.placed").map(({ outcome }) => outcome)).toEqual(Array(9).fill("teleported"));
    expect(leastGap(positions(battle.units()))).toBeGreaterThan(0.75);
  });
});

describe("the retry window", () => {
  it("places a commander whose army comes 90 ticks late, counting on from their spawn", () => {
    const { battle, raise, enlist, placed, party, player, attempts } = lobby();
    enlist({ tier: 7, retinue: 20 });
    battle.start();
    battle.tick(90);
    expect(battle.peer("p").state).toBe("placing");
    raise();
    const { to, ...placement } = placed();
    expect(placement).toMatchObject({ outcome: "teleported", attempts: 91 });
    expect(attempts).toEqual(
      Array.from({ length: 91 }, (_, n) => ({ tick: n + 1, peer: "p", attempt: n + 1 })),
    );
    expect(party().filter(({ position }) => gap(position, to) < 5)).toHaveLength(20);
    expect([player().role, battle.peer("p").state]).toEqual(["sergeant", "commanding"]);
  });

  it.each([
    [1, "inRanks", 0],
    [9, "commanding", 40],
  ])("expires after 120 attempts with no army, and leaves tier %i %s", (tier, state, retinue) => {
    const { battle, enlist, placed, player, party, attempts, of } = lobby();
    enlist({ tier, retinue });
    expect(placed()).toMatchObject({ outcome: "expired", attempts: 120, tick: 120 });
    battle.tick(60);
    expect([attempts.length, of("peer.placed").length, party().length]).toEqual([120, 1, retinue]);
    expect(of("log").filter(({ level }) => level !== "info")).toMatchObject([{ level: "warning" }]);
    expect(gap(player().position, FAR)).toBeLessThan(1e-6);
    expect(battle.peer("p").state).toBe(state);
  });

  it("waits for the player's own formation rather than take another that has spawned", () => {
    const { raise, enlist, placed } = lobby();
    raise({ formation: "cavalry", at: { x: 90, y: 0 } });
    enlist();
    raise({ size: 200 });
    expect(placed()).toMatchObject({ target: "formation", attempts: 4 });
  });

  it("takes what there is at the last attempt", () => {
    const { raise, enlist, placed } = lobby();
    raise({ formation: "cavalry" });
    raise({ delay: 500 });
    enlist();
    expect(placed()).toMatchObject({ target: "largestFormation", attempts: 120 });
  });

  it.each(["fell", "left"])("ends when the player %s", (how) => {
    const { battle, enlist, player, attempts, of } = lobby();
    enlist({ tier: 7, retinue: 3 });
    battle.start();
    battle.tick(10);
    ok(how === "fell" ? battle.kill(player().id) : battle.leave("p"));
    battle.tick(130);
    expect(attempts).toHaveLength(10);
    expect(of("peer.placed")).toMatchObject([{ outcome: "expired", attempts: 10, reason: `they ${how}` }]);
  });

  it("counts on from the same attempt in a restored battle", () => {
    const { battle, raise, enlist } = lobby();
    enlist({ tier: 7, retinue: 5 });
    enlist({ peer: "q", companions: [{}] });
    raise({ delay: 70 });
    battle.start();
    battle.tick(40);
    expectRestores(battle, 60);
  });
});

describe("players with no army", () => {
  it.each([1, 30])("all go to one of them, who stays, when the others join %i ticks later", (later) => {
    const { battle, enlist, player, of } = lobby();
    enlist({ tier: 7, retinue: 20 });
    ok(battle.start());
    battle.tick(later);
    enlist({ peer: "q", tier: 7, retinue: 20, at: { x: 0, y: 0 } });
    enlist({ peer: "r", at: { x: 200, y: 0 } });
    battle.tick(119 - later);
    expectRestores(battle, 60);
    const outcomes = Object.fromEntries(of("peer.placed").map(({ peer, outcome }) => [peer, outcome]));
    expect(outcomes).toEqual({ p: "teleported", q: "alreadyThere", r: "teleported" });
    expect(gap(player("q").position, { x: 0, y: 0 })).toBeLessThan(1);
    for (const peer of ["p", "r"]) expect(gap(player(peer).position, { x: 0, y: 0 })).toBeLessThan(15);
  });
});

describe("a squad that appears after the placement", () => {
  it.each(["lord", "expired", "steering"])(
    "is joined on foot by a soldier and their companion: %s",
    (kind) => {
      const { battle, raise, enlist, placed, player, of } = lobby();
      if (kind === "lord") raise({ size: 1, formation: "cavalry", lord: true });
      enlist({ at: { x: 0, y: -40 }, companions: [{ id: "squire" }] });
      placed();
      if (kind === "steering") ok(battle.order("p", { type: "steer", to: { x: -20, y: -40 } }));
      const teleports = of("unit.teleported").length;
      raise({ formation: "ranged", at: { x: -30, y: 0 } });
      const army = raise({ at: { x: 8, y: 0 } });
      expectRestores(battle, 1200);
      expect([player().squad, battle.unit("squire").squad]).toEqual([army, army]);
      expect([of("peer.placed").length, of("unit.teleported").length]).toEqual([1, teleports]);
    },
  );
});
