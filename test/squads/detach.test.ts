import { describe, expect, it } from "vitest";
import { createBattle, restoreBattle } from "../../index.ts";
import { expectRestores, gap, membersOf, ok, tickUntil, watched } from "../battles.ts";
import { begun } from "../captain/matches.ts";

const definitions = { pikes: { capacity: 3, roles: { pike: {} } } };

function scene(config = {}) {
  const watch = watched({ definitions, ...config });
  const members = [{ id: "chief" }, { id: "flag", role: "banner" }, { id: "a" }, { id: "b" }];
  ok(watch.battle.createSquad({ id: "foot", side: "blue", at: { x: 0, y: 0 }, members }));
  return watch;
}

describe("a detached unit", () => {
  it("stands where it is while its squad marches off, and is taken in again in its role", () => {
    const { battle } = scene();
    ok(battle.command({ squad: "foot" }, { type: "move", to: { x: 0, y: 20 } }));
    battle.tick(60);
    ok(battle.detach("flag"));
    const { position } = battle.unit("flag");
    expectRestores(battle, 400);
    expect(battle.unit("flag")).toMatchObject({ squad: null, slot: null, intent: null, position });
    expect(battle.explain("flag")).toMatch(/no squad/);
    ok(battle.transfer("flag", "foot"));
    tickUntil(battle, () => gap(battle.unit("flag").position, { x: 0, y: 20 }) < 4, 20);
    expect(battle.unit("flag").role).toBe("banner");
  });

  it("leaves the lead and its appointment behind, and takes a role that its next squad has", () => {
    const { battle } = scene();
    ok(battle.createSquad({ id: "pikes", side: "blue", at: { x: 9, y: 0 }, size: 2, definition: "pikes" }));
    ok(battle.appoint("blue:0", "chief"));
    for (const unit of ["chief", "flag"]) ok(battle.detach(unit));
    expect(battle.units({ role: "leader" })).toMatchObject([{ id: "a" }]);
    expect(battle.formation("blue:0").captain).toBeNull();
    ok(battle.transfer("chief", "pikes"));
    expect(battle.unit("chief").role).toBe("pike");
    expect(battle.transfer("flag", "pikes").reason).toBe("overCapacity");
  });

  it("outlasts its squad", () => {
    const { battle, of } = scene();
    for (const { id } of membersOf(battle, "foot")) ok(battle.detach(id));
    expect(of("squad.disbanded")).toHaveLength(1);
    expect(battle.units()).toHaveLength(4);
  });

  it("is not walked through", () => {
    const { battle } = scene();
    for (const { id } of membersOf(battle, "foot")) ok(battle.detach(id));
    ok(battle.createSquad({ id: "red", side: "red", at: { x: 0, y: -8 }, size: 4 }));
    battle.tick(30);
    ok(battle.command({ squad: "red" }, { type: "move", to: { x: 0, y: 10 } }));
    let least = Infinity;
    for (let tick = 0; tick < 400; tick++) {
      battle.tick();
      for (const a of battle.units({ side: "blue" }))
        for (const b of battle.units({ side: "red" })) least = Math.min(least, gap(a.position, b.position));
    }
    expect(least).toBeGreaterThan(0.6);
  });

  it("strikes, and is struck, where it stands", () => {
    const { battle, of } = scene({ combat: "builtin" });
    for (const { id } of membersOf(battle, "foot")) ok(battle.detach(id));
    ok(battle.createSquad({ side: "red", at: { x: 0, y: 3 }, facing: { x: 0, y: -1 }, size: 8 }));
    expectRestores(battle, 30);
    tickUntil(battle, () => battle.units({ side: "blue" }).length < 4, 60);
    expect(of("unit.hit").some(({ by }) => ["chief", "flag", "a", "b"].includes(by))).toBe(true);
  });

  it("is not dealt in Captain mode, where a player's own unit cannot be one", () => {
    const { battle } = begun({ attackers: ["ann"], waves: [{ after: 30, bots: 2 }] });
    const [own, bot] = battle.squad(battle.peer("ann").squads[0]).members;
    expect(battle.detach(own).reason).toBe("invalid");
    ok(battle.detach(bot));
    battle.tick(60);
    expect(battle.unit(bot).squad).toBeNull();
  });
});

it("a squad has one sergeant, by every way in", () => {
  const { battle } = scene();
  ok(battle.setRole("a", "sergeant"));
  const sergeant = { role: "sergeant" };
  const refusals = [
    battle.setRole("b", "sergeant"),
    battle.recruit("foot", [sergeant]),
    battle.createSquad({ side: "blue", at: { x: 9, y: 0 }, members: [sergeant, sergeant] }),
  ];
  expect(refusals.map(({ reason }) => reason)).toEqual(Array(3).fill("overCapacity"));
  ok(battle.createSquad({ id: "other", side: "blue", at: { x: 9, y: 0 }, members: [sergeant] }));
  ok(battle.merge("foot", "other"));
  expect(battle.units({ role: "sergeant" })).toHaveLength(1);
});

describe("definitions in the settings", () => {
  it("are restored with no registry", () => {
    const copy = restoreBattle(createBattle({ definitions }).snapshot());
    expect(copy.createSquad({ side: "blue", at: { x: 0, y: 0 }, size: 4, definition: "pikes" }).reason).toBe(
      "overCapacity",
    );
  });

  it.each([
    [{ definitions: { a: { troop: "calvary" } } }, /config\.definitions\.a\.troop.*"cavalry"/],
    [{ definitions: { a: { score: () => 0 } } }, /score/],
    [{ definitions, registry: { definitions } }, /config\.definitions\.pikes: the registry has one/],
  ])("are checked", (config, message) => {
    expect(() => createBattle(config)).toThrow(message);
  });
});
