import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createBattle, gridTerrain, LIMITS, restoreBattle } from "../../index.ts";
import { expectRestores, gap, membersOf, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "../squads/company.ts";

const troops = {
  catapult: { like: "ranged", radius: 1.5, topSpeed: 1, missile: { range: 90, damage: 2, seconds: 2 } },
  elephant: { like: "cavalry", radius: 1.6, topSpeed: 6, health: 25, melee: { damage: 0.6 } },
  knight: { like: "cavalry", health: 3, onFoot: { topSpeed: 2 } },
  veteran: { like: "knight", melee: { reach: 2 } },
  dog: { radius: 0.2, topSpeed: 7, health: 0.5 },
};
const registry = { troops };
const game = (config = {}) => company({ registry, ...config });
const troopOf = (battle, name) => battle.troops().find((troop) => troop.name === name);

/** The least distance between two bodies, which is below 0 where they overlap. */
const leastClearance = (units) =>
  Math.min(
    ...units.flatMap((a, index) =>
      units.slice(0, index).map((b) => gap(a.position, b.position) - a.radius - b.radius),
    ),
  );

describe("a host's troops", () => {
  it("take what they leave out, and their formation, from the troop that they are like", () => {
    const { battle, squad } = game({ figures: { mountSpeed: 9 } });
    expect(troopOf(battle, "veteran")).toMatchObject({
      class: "cavalry",
      mounted: true,
      radius: 0.6,
      topSpeed: 9,
      health: 3,
      melee: { reach: 2, damage: 0.14 },
      missile: null,
    });
    squad("a", { troop: "catapult" });
    squad("b", { troop: "veteran", at: at(40, 0) });
    expect(battle.squad("a")).toMatchObject({ troop: "catapult", formation: "blue:1", missileRange: 90 });
    expect(membersOf(battle, "a")[0]).toMatchObject({ radius: 1.5, topSpeed: 1, mount: null });
    expect(membersOf(battle, "b")[0]).toMatchObject({ formation: "blue:2", radius: 0.6, topSpeed: 9 });
  });

  it("may take a built-in troop's place, and leave the others as they were", () => {
    const battle = createBattle({
      registry: { troops: { cavalry: { health: 2 }, lancer: { like: "cavalry" } } },
    });
    const healths = ["cavalry", "lancer", "horseArcher"].map((name) => troopOf(battle, name).health);
    expect(healths).toEqual([2, 2, 1]);
    expect(troopOf(battle, "cavalry").mounted).toBe(true);
  });

  it("dismount to their own figures, and mount again however large the mount", () => {
    const { battle, squad, command } = game();
    squad("a", { members: [{ troop: "knight" }, { troop: "elephant" }] });
    command("a", { type: "mount", mounted: false });
    expect(membersOf(battle, "a")).toMatchObject([{ radius: 0.38, topSpeed: 2 }, { topSpeed: 4.4 }]);
    command("a", move(0, 10));
    battle.tick(600);
    command("a", { type: "mount", mounted: true });
    tickUntil(battle, () => membersOf(battle, "a").every(({ mount }) => mount.ridden), 20);
    expect(membersOf(battle, "a").map(({ radius }) => radius)).toEqual([0.6, 1.6]);
  });

  it("come from the member, then its role, then its squad", () => {
    const definitions = { hunt: { roles: { leader: {}, hound: { troop: "dog" } } } };
    const { battle, squad } = company({ registry: { troops, definitions } });
    const members = [{ role: "leader" }, { role: "hound" }, { role: "hound", troop: "knight" }];
    squad("a", { definition: "hunt", troop: "ranged", members });
    ok(battle.recruit("a", [{ role: "hound" }, { role: "leader", troop: "elephant" }]));
    expect(membersOf(battle, "a").map(({ troop }) => troop)).toEqual([
      "ranged",
      "dog",
      "knight",
      "dog",
      "elephant",
    ]);
    squad("b", { at: at(50, 0), members: [{ troop: "dog" }, { troop: "knight" }, { troop: "knight" }] });
    expect(battle.squad("b")).toMatchObject({ troop: "knight", formation: "blue:2" });
  });

  it("of any mix stand apart in any shape, as they spawn and once they have marched", () => {
    const mix = fc.array(fc.constantFrom("infantry", "dog", "elephant", "knight"), {
      minLength: 2,
      maxLength: 12,
    });
    const shape = fc.constantFrom("line", "shieldWall", "circle", "wedge", "column", "scatter", "square");
    const property = fc.property(mix, shape, (names, shape) => {
      const { battle, squad, command, of } = game({ tickRate: 20 });
      squad("a", { shape, members: names.map((troop) => ({ troop })) });
      ok(battle.recruit("a", [{ troop: "elephant" }, { troop: "dog" }]));
      expect(leastClearance(battle.units())).toBeGreaterThan(-1e-6);
      command("a", move(15, 20));
      tickUntil(battle, () => of("squad.arrived").length > 0, 90);
      expect(leastClearance(battle.units())).toBeGreaterThan(-0.05);
    });
    fc.assert(property, { seed: 15, numRuns: 25 });
  });

  it("spread a squad by its second widest, so that one elephant does not scatter its escort", () => {
    const { battle, squad } = game();
    squad("a", { files: 4, members: [{ troop: "elephant" }, {}, {}, {}] });
    const [, first, second] = membersOf(battle, "a");
    expect(gap(first.position, second.position)).toBeCloseTo(2);
  });

  it("each take a gap that is wide enough for them", () => {
    const wall = "#####..#################......####";
    const rows = Array.from({ length: 40 }, (_, y) => (y === 20 ? wall : ".".repeat(wall.length)));
    const crossing = (troop) => {
      const { battle, squad, command } = game({ terrain: gridTerrain(rows), tickRate: 20 });
      squad("a", { troop, size: 1, at: at(6, 10) });
      command("a", move(6, 30));
      tickUntil(battle, () => battle.units()[0].position.y > 20.5, 60);
      return battle.units()[0].position.x;
    };
    expect(crossing("knight")).toBeLessThan(7);
    expect(crossing("elephant")).toBeGreaterThan(24);
  });

  it.each([1, 2, 3])("fight by their own figures: an elephant beats six men (seed %i)", (seed) => {
    const { battle, squad, command } = game({ combat: "builtin", seed, tickRate: 20 });
    squad("a", { troop: "elephant", size: 1 });
    squad("b", { side: "red", size: 6, at: at(0, 20), facing: at(0, -1) });
    command("b", { type: "charge" });
    tickUntil(battle, () => battle.squads().length === 1, 120);
    expect(battle.units()).toMatchObject([
      { troop: "elephant", health: expect.toSatisfy((left) => left < 1) },
    ]);
  });

  it("under the team AI shoot from their own range", () => {
    const { battle, squad, command, of } = game({ combat: "builtin", tickRate: 20 });
    squad("a", { troop: "catapult", size: 2 });
    squad("b", { side: "red", size: 6, at: at(0, 100) });
    command("a", { type: "delegate", on: true });
    tickUntil(battle, () => of("unit.died").length > 0, 120);
    expect(gap(battle.squad("a").centre, at(0, 100))).toBeGreaterThan(50);
    expect(of("unit.hit")[0]).toMatchObject({ kind: "missile", amount: expect.toSatisfy((it) => it >= 1) });
  });

  it("are dealt to captains, and stand apart", () => {
    const captain = { troops: ["elephant", "dog"], botsPerSide: 12 };
    const { battle } = game({ mode: "captain", captain });
    ok(battle.join({ peer: "ann", side: "attacker", troop: "catapult" }));
    ok(battle.join({ peer: "bo", side: "attacker" }));
    ok(battle.start());
    tickUntil(battle, () => battle.state === "fighting", 5);
    expect(battle.squads().map(({ troop }) => troop)).toEqual(["catapult", "dog", "elephant"]);
    expect(leastClearance(battle.units())).toBeGreaterThan(0);
    expectRestores(battle, 30, { registry });
  });

  it("serve as companions and waves in enlisted play", () => {
    const { battle, squad } = game({
      mode: "enlisted",
      enlisted: { waves: [{ side: "blue", after: 5, size: 2, troop: "knight" }] },
    });
    squad("army", { size: 20 });
    ok(battle.join({ peer: "ann", side: "blue", tier: 7, retinue: 5, companions: [{ troop: "elephant" }] }));
    ok(battle.start());
    battle.tick(10);
    expect(battle.squads({ owner: "ann" })[0].members.map((id) => battle.unit(id).troop)).toContain(
      "elephant",
    );
    expect(battle.squads().at(-1)).toMatchObject({ troop: "knight", formation: "blue:2" });
    expect(leastClearance(battle.units())).toBeGreaterThan(-0.05);
  });

  it("are needed to restore a battle that has them, on the field or still to come", () => {
    const { battle, squad } = game();
    squad("a", { delay: 100, members: [{}, { troop: "dog" }] });
    expect(() => restoreBattle(battle.snapshot())).toThrow(/needs the registry.*troop "dog"/);
  });

  it("are refused in a request if the registry lacks them, with the right spelling", () => {
    const { battle, squad } = game();
    squad("a");
    const requests = [
      () => battle.createSquad({ side: "blue", at: at(9, 9), size: 1, troop: "elefant" }),
      () => battle.createSquad({ side: "blue", at: at(9, 9), members: [{ troop: "elefant" }] }),
      () => battle.recruit("a", [{}, { troop: "elefant" }]),
      () => battle.join({ peer: "ann", side: "blue", troop: "elefant" }),
      () =>
        battle.assignTask({
          side: "blue",
          goal: { type: "hold", at: at(0, 0) },
          filter: { troop: "elefant" },
        }),
    ];
    for (const request of requests) expectRefused(battle, "invalid", request, /"elefant".*"elephant"/);
  });

  const tooMany = Object.fromEntries(Array.from({ length: LIMITS.registryEntries + 1 }, (_, n) => [n, {}]));
  it.each([
    [{ troops: { ox: { radius: 9 } } }, /registry\.troops\.ox\.radius: .*5/],
    [{ troops: { ox: { helth: 2 } } }, /registry\.troops\.ox.*"helth".*"health"/],
    [{ troops: { ox: { like: "cavlry" } } }, /registry\.troops\.ox\.like: .*"cavalry"/],
    [{ troops: { ox: { like: "ox" } } }, /ox\.like: "ox" leads back/],
    [{ troops: { ox: { like: "yak" }, yak: { like: "ox" } } }, /like: .* leads back/],
    [{ troops: { ox: { onFoot: { radius: 1 } } } }, /ox\.onFoot: .*mounted: true/],
    [{ troops: tooMany }, /registry\.troops: past the limit of 256/],
    [{ definitions: { herd: { troop: "ox" } } }, /definitions\.herd\.troop: there is no troop "ox"/],
    [{ definitions: { herd: { roles: { leader: { troop: "ox" } } } } }, /herd\.roles\.leader\.troop/],
  ])("are refused at createBattle where they are wrong (%#)", (wrong, message) => {
    expect(() => createBattle({ registry: wrong })).toThrow(message);
  });

  it("are refused at createBattle where a setting names one that the registry lacks", () => {
    const config = { mode: "captain", captain: { troops: ["infantry", "ox"] } };
    expect(() => createBattle(config)).toThrow(/config\.captain\.troops\[1\]: there is no troop "ox"/);
  });
});

describe("a shape's stance", () => {
  const slots = ({ count }) => Array.from({ length: count }, (_, x) => at(x, 0));
  const shapes = {
    phalanx: { slots, stance: "wall" },
    shieldWall: { slots },
    swarm: { slots, stance: "loose" },
  };
  const hitsOn = (shape) => {
    const { battle, squad, of } = company({
      combat: "builtin",
      tickRate: 10,
      registry: { shapes, troops: { ox: { health: 999 } } },
    });
    squad("a", { shape, troop: "ox", size: 10 });
    squad("b", { side: "red", troop: "ranged", size: 20, at: at(0, 20) });
    battle.tick(900);
    return of("unit.hit").length;
  };

  it("gives the edge, and its name gives none", () => {
    const plain = hitsOn("shieldWall");
    expect(hitsOn("phalanx") / plain).toBeCloseTo(0.2, 1);
    expect(hitsOn("swarm") / plain).toBeCloseTo(0.7, 1);
  });

  it("is what the team AI braces by", () => {
    const definitions = { pikes: { shapes: ["swarm", "phalanx"] } };
    const { battle, squad, command } = company({ combat: "builtin", registry: { shapes, definitions } });
    squad("a", { definition: "pikes", size: 6 });
    squad("b", { side: "red", troop: "cavalry", at: at(0, 25) });
    command("a", { type: "delegate", on: true });
    battle.tick(61);
    expect(battle.squad("a").shape).toBe("phalanx");
  });
});

describe("a restore with other figures", () => {
  const saved = { like: "cavalry", radius: 1.6, topSpeed: 6, health: 20 };
  const withOx = (ox) => ({ registry: { troops: { ox } } });

  it.each([
    { like: "cavalry", radius: 0.3, topSpeed: 2, health: 1 },
    { like: "cavalry", radius: 3, topSpeed: 9, health: 40 },
  ])("gives saved units the new ones (%o)", (ox) => {
    const { battle, squad, command } = company({ combat: "builtin", ...withOx(saved) });
    squad("a", { troop: "ox", size: 4 });
    squad("b", { troop: "ox", size: 1, members: [{ topSpeed: 1 }], at: at(50, 0) });
    ok(battle.damage("unit-1", 5));
    command("a", move(0, 60));
    battle.tick(60);
    expectRestores(battle, 2, withOx(saved));
    const restored = restoreBattle(battle.snapshot(), withOx(ox));
    expect(restored.unit("unit-1")).toMatchObject({ radius: ox.radius, topSpeed: ox.topSpeed, health: 0.75 });
    expect(membersOf(restored, "b")[0]).toMatchObject({ radius: ox.radius, topSpeed: 1 });
    expectRestores(restored, 2, withOx(ox));
    tickUntil(restored, () => restored.squad("a").order === null, 60);
    expect(leastClearance(membersOf(restored, "a"))).toBeGreaterThan(0);
    expect(gap(restored.squad("a").centre, at(0, 60))).toBeLessThan(1);
  });
});

describe("an attack by shooters", () => {
  function attack(range, size = 10, angle = 0, shape = "line") {
    const registry = { troops: { slinger: { like: "ranged", missile: { range, damage: 1 } } } };
    const { battle, squad } = company({ combat: "builtin", tickRate: 20, registry });
    squad("a", { troop: "slinger", size });
    squad("foe", { side: "red", size: 10, shape, at: at(30 * Math.sin(angle), 30 * Math.cos(angle)) });
    const hits = [];
    battle.on("unit.hit", ({ kind }) => hits.push(kind));
    return {
      battle,
      hits,
      assign: () => ok(battle.assignTask({ side: "blue", goal: { type: "attack", squad: "foe" } })),
    };
  }

  // A shield wall does not step out, so any melee with one would be the shooters' doing.
  it.each([
    [4, 10, 0, "shieldWall"],
    [5, 30, 0, "shieldWall"],
    [6, 10, 0.6, "shieldWall"],
    [7, 10, 0],
    [8, 10, 0.6],
    [10, 1, 0.6],
    [10, 60, 0],
  ])("with a range of %d m (%i of them, at %d) keeps shooting, and starts no melee", (...how) => {
    const { battle, hits, assign } = attack(...how);
    assign();
    tickUntil(battle, () => hits.length >= 8, 120);
    expect(new Set(hits)).toEqual(new Set(["missile"]));
  });

  it("waits while they hold their fire, and says so", () => {
    const { battle, hits, assign } = attack(40);
    const reasons = [];
    battle.on("task.waiting", ({ reason }) => reasons.push(reason));
    ok(battle.command({ squad: "a" }, { type: "fire", allowed: false }));
    assign();
    battle.tick(60);
    expect(reasons).toEqual([expect.stringContaining('squad "a" holds its fire')]);
    expect(battle.explain("unit-1")).toContain("it holds its fire");
    ok(battle.command({ squad: "a" }, { type: "fire", allowed: true }));
    tickUntil(battle, () => battle.squad("a").task && hits.length > 0, 20);
  });
});
