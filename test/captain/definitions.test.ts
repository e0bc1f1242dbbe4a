import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createBattle, restoreBattle } from "../../index.ts";
import { expectRestores, gap, membersOf, ok, tickUntil } from "../battles.ts";
import { begun, botsOf, lobby, names, reach, squadOf, wait, wipeOut } from "./matches.ts";

const registry = {
  troops: { pikeman: { radius: 0.4 } },
  definitions: {
    pikes: { capacity: 16, roles: { pike: {} }, members: [{ role: "pike", count: 12 }] },
    mixed: {
      roles: {
        leader: { capacity: 1 },
        banner: { capacity: 1, topSpeed: 3 },
        pike: { capacity: 6, troop: "pikeman" },
        bow: { capacity: 3, troop: "ranged" },
      },
      members: [
        { role: "leader" },
        { role: "banner" },
        { role: "pike", count: 6 },
        { role: "bow", count: 3 },
      ],
      files: 3,
      slots: [{ where: "frontCentre", roles: ["leader"], priority: 1 }],
    },
    guards: { behaviour: "guard", troop: "cavalry", shapes: ["wedge"] },
  },
};
const config = { registry };

const tally = (units, keyOf) =>
  units.reduce((sum, unit) => ({ ...sum, [keyOf(unit)]: (sum[keyOf(unit)] ?? 0) + 1 }), {});
const rolesOf = (battle, owner) => tally(battle.units({ owner }), ({ role }) => role);
const underAi = (battle, side) =>
  battle.squads({ side }).flatMap(({ owner, members }) => (owner === null ? members : []));

describe("a captain's definition", () => {
  it("bounds the deal, and the rest go to the AI", () => {
    const { battle } = begun({ attackers: ["ann"], definition: "pikes", botsPerSide: 25, config });
    expect(rolesOf(battle, "ann")).toEqual({ sergeant: 1, pike: 15 });
    expect(underAi(battle, "attacker")).toHaveLength(10);
  });

  it("sets the default number of bots, captain by captain", () => {
    const { battle, of } = lobby({ attackers: ["ann"], config });
    for (const definition of ["pikes", "mixed"])
      ok(battle.join({ peer: definition, side: "attacker", definition }));
    ok(battle.start());
    reach(battle, "fighting");
    expect(["ann", "pikes", "mixed"].map((peer) => botsOf(battle, peer).length)).toEqual([25, 15, 10]);
    expect(underAi(battle, "attacker")).toEqual([]);
    expect(of("log").filter(({ level }) => level !== "info")).toEqual([]);
  });

  it("warns of spare bots, whom the AI leads once no captain has a squad", () => {
    const { battle, of } = begun({ attackers: ["ann"], definition: "pikes", botsPerSide: 20, config });
    expect(of("log").filter(({ level }) => level === "warning")).toMatchObject([
      { message: expect.stringMatching(/attacker .* 5 bots/) },
    ]);
    const spare = () => battle.squads({ side: "attacker" }).find(({ owner }) => owner === null);
    wait(battle, 2);
    expect(spare().order).toBeNull();
    for (const { id } of battle.units({ owner: "ann" })) ok(battle.kill(id));
    wait(battle, 2);
    expect(spare().order).toMatchObject({ type: "advance" });
  });

  it("keeps the captain its sergeant, in the leader's place", () => {
    const { battle } = begun({ attackers: ["ann"], definition: "mixed", botsPerSide: 4, config });
    expect(battle.setRole(botsOf(battle, "ann")[0].id, "leader").reason).toBe("overCapacity");
    expect(battle.recruit(squadOf(battle, "ann").id, [{ role: "leader" }]).reason).toBe("overCapacity");
    expect(battle.setRole(battle.peer("ann").unit, "pike").reason).toBe("invalid");
  });

  it.each([
    ["infantry", 3],
    ["cavalry", 6],
  ])("with a troop is dealt only that of a leaver's %s", (troop, bots) => {
    const { battle } = lobby({ botsPerSide: 6, config });
    ok(battle.join({ peer: "ann", side: "attacker", definition: "guards" }));
    ok(battle.join({ peer: "bo", side: "attacker", troop }));
    ok(battle.start());
    reach(battle, "fighting");
    ok(battle.leave("bo"));
    expect(tally(botsOf(battle, "ann"), (bot) => bot.troop)).toEqual({ cavalry: bots });
  });

  it("leaves a squad that the host made for the captain as it is", () => {
    const { battle } = lobby({ attackers: ["ann"], config });
    ok(
      battle.createSquad({
        id: "own",
        side: "attacker",
        at: { x: 40, y: -40 },
        owner: "ann",
        definition: "pikes",
      }),
    );
    ok(battle.start());
    reach(battle, "fighting");
    expect(tally(membersOf(battle, "own"), ({ role }) => role)).toEqual({ pike: 12 });
    expect(botsOf(battle, "ann")).toHaveLength(12 + 25);
  });

  it("gives each role its troop, speed and slots, round after round", () => {
    const setup = { attackers: ["ann"], defenders: ["bo"], definition: "mixed", botsPerSide: 10, rounds: 3 };
    const { battle } = begun({ ...setup, deploymentSeconds: 0, config });
    for (const round of [1, 2]) {
      tickUntil(battle, () => battle.state === "fighting" && battle.match().round === round, 5);
      const units = battle.units({ owner: "ann" });
      expect(tally(units, ({ role, troop }) => `${role} ${troop}`)).toEqual({
        "sergeant infantry": 1,
        "banner infantry": 1,
        "pike pikeman": 6,
        "bow ranged": 3,
      });
      expect(units.find(({ role }) => role === "banner").topSpeed).toBe(3);
      expect(Math.max(...units.map((unit) => gap(unit.position, unit.intent.position)))).toBeLessThan(0.2);
      const captain = battle.unit(battle.peer("ann").unit);
      expect(captain.position.y).toBeCloseTo(Math.max(...units.map(({ position }) => position.y)));
      wipeOut(battle, "defender");
    }
  });

  it("may be the captain's own choice, with its troop, shape and behaviour", () => {
    const { battle } = lobby({ attackers: ["ann"], definition: "pikes", botsPerSide: 40, config });
    ok(battle.join({ peer: "bo", side: "attacker", definition: "guards" }));
    expectRestores(battle, 1, config);
    const lacking = { registry: { definitions: { pikes: {} } } };
    expect(() => restoreBattle(battle.snapshot(), lacking)).toThrow(/"guards"/);
    ok(battle.start());
    reach(battle, "fighting");
    expect(squadOf(battle, "bo")).toMatchObject({ troop: "cavalry", shape: "wedge", behaviour: "guard" });
    expect([botsOf(battle, "ann").length, botsOf(battle, "bo").length]).toEqual([15, 25]);
  });

  it("lets a wave replace losses in any role, and no more", () => {
    const { battle } = begun({
      attackers: ["ann"],
      definition: "mixed",
      botsPerSide: 10,
      waves: [{ after: 60, bots: 10 }],
      config,
    });
    for (const { id } of battle.units({ owner: "ann", role: "bow" })) ok(battle.kill(id));
    wait(battle, 2);
    expect(rolesOf(battle, "ann")).toEqual({ sergeant: 1, banner: 1, pike: 6, bow: 3 });
    expect(battle.units({ owner: "ann", role: "bow" }).map(({ troop }) => troop)).toEqual(
      Array(3).fill("ranged"),
    );
    expect(underAi(battle, "attacker")).toHaveLength(7);
  });

  it("takes only those of a leaver's bots whose troop suits a free role", () => {
    const { battle } = lobby({ attackers: ["ann"], definition: "mixed", botsPerSide: 12, config });
    ok(battle.join({ peer: "bo", side: "attacker", definition: "guards" }));
    ok(battle.start());
    reach(battle, "fighting");
    ok(battle.kill(battle.units({ owner: "ann", role: "banner" })[0].id));
    ok(battle.leave("bo"));
    const riders = botsOf(battle, "ann").filter(({ troop }) => troop === "cavalry");
    expect(riders.map(({ role }) => role)).toEqual(["banner"]);
    expect(underAi(battle, "attacker")).toHaveLength(5);
  });

  it("holds when a fallen captain takes over a bot", () => {
    const { battle } = begun({ attackers: ["ann"], definition: "pikes", config });
    ok(battle.kill(battle.peer("ann").unit));
    const [successor] = battle.units({ owner: "ann", role: "sergeant" });
    ok(battle.damage(successor.id, 0.5));
    wait(battle, 4);
    expect(battle.peer("ann").unit).not.toBe(successor.id);
    expect(rolesOf(battle, "ann")).toEqual({ sergeant: 1, pike: 14 });
  });

  it("keeps the deal even, whoever leaves while the bots spawn", () => {
    const cases = fc.tuple(
      fc.integer({ min: 2, max: 4 }),
      fc.nat(45),
      fc.constantFrom("roundRobin", "blocks"),
      fc.nat(3),
    );
    const isEven = ([captains, bots, deal, ticks]) => {
      const attackers = names("a", captains);
      const figures = { spawnsPerTick: 8 };
      const { battle } = lobby({
        attackers,
        deal,
        definition: "mixed",
        botsPerSide: { attacker: bots, defender: 1 },
        config: { registry, figures },
      });
      ok(battle.start());
      battle.tick(ticks);
      ok(battle.leave(attackers.shift()));
      reach(battle, "fighting");
      const counts = attackers.map((peer) => botsOf(battle, peer).length);
      expect(battle.units({ side: "attacker" }).filter(({ peer, squad }) => !peer && squad)).toHaveLength(
        bots,
      );
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
      for (const peer of attackers)
        for (const { role, troop } of botsOf(battle, peer))
          expect(troop).toBe(registry.definitions.mixed.roles[role].troop ?? troop);
    };
    fc.assert(fc.property(cases, isEven), { seed: 18, numRuns: 30 });
  });

  it("must be known", () => {
    expect(() => createBattle({ mode: "captain", captain: { definition: "pike" }, registry })).toThrow(
      /captain\.definition.*"pikes"/,
    );
    expect(lobby({ config }).battle.join({ peer: "ann", side: "attacker", definition: "pike" }).ok).toBe(
      false,
    );
    expect(createBattle(config).join({ peer: "ann", side: "blue", definition: "pikes" }).message).toMatch(
      /createSquad/,
    );
  });
});

describe("botsPerSide", () => {
  it.each([
    [{ attacker: 40, defender: 7 }, [40, 7]],
    [{ attacker: 40 }, [40, 40]],
    [{ defender: 7 }, [25, 7]],
  ])("as %j gives each side its own total", (botsPerSide, totals) => {
    const { battle } = begun({ attackers: ["ann"], botsPerSide });
    const bots = ["attacker", "defender"].map(
      (side) => battle.units({ side }).filter(({ peer }) => !peer).length,
    );
    expect(bots).toEqual(totals);
  });

  it.each([-1, "many", { attackers: 3 }, { attacker: 0.5 }])("refuses %j", (botsPerSide) => {
    expect(() => lobby({ botsPerSide })).toThrow(/botsPerSide/);
  });
});

describe("a squad that the host creates", () => {
  const riders = { side: "attacker", at: { x: 40, y: -40 }, size: 4, troop: "cavalry" };
  const formationOf = (battle, spec) =>
    battle.squad(ok(battle.createSquad({ ...riders, ...spec })).squad).formation;

  it("joins the shared formation of a merged side", () => {
    const { battle } = begun({ attackers: ["ann"], realFormationIndex: 4 });
    for (const spec of [{ owner: "ann" }, { owner: "ann", formation: 1 }, {}])
      expect(formationOf(battle, spec)).toBe("attacker:4");
    expect(battle.formations().filter(({ side }) => side === "attacker")).toHaveLength(1);
  });

  it("stands in a formation that the host names until a captain is given it", () => {
    const { battle } = begun({ attackers: ["ann"] });
    expect(formationOf(battle, { id: "reserve", formation: 5 })).toBe("attacker:5");
    ok(battle.setOwner("reserve", "ann"));
    expect(battle.squad("reserve").formation).toBe("attacker:0");
  });

  it("goes by its troop on a side that is not merged", () => {
    const { battle } = begun({ attackers: ["ann"], mergedSide: "defender" });
    expect(formationOf(battle, { owner: "ann" })).toBe("attacker:2");
  });
});

it("an error in the spawn phase names its squad", () => {
  const fail = () => {
    throw new Error("broken");
  };
  const broken = { shapes: { odd: fail }, definitions: { odd: { shapes: ["odd"], score: fail } } };
  const { battle, of } = begun({ attackers: ["ann"], definition: "odd", config: { registry: broken } });
  const errors = of("chat").filter(({ message }) => message.includes("[Error]"));
  expect(errors.length).toBeGreaterThan(0);
  for (const { message } of errors) expect(message).toContain(`squad "${squadOf(battle, "ann").id}"`);
});
