import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Feed } from "../../index.ts";
import { watcher } from "../server/frames.ts";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "../squads/company.ts";

function shaken(size = 20, input = {}) {
  const scene = company({ tickRate: 10 });
  const { battle, squad } = scene;
  squad("a", { size, behaviour: { name: "morale", input } });
  squad("foe", { side: "red", at: at(0, 12) });
  const snapshot = () => battle.actor("behaviour", "a").getSnapshot();
  return {
    ...scene,
    level: () => snapshot().context.level,
    is: (nerve) => snapshot().matches({ nerve }),
    lose: (count) =>
      battle
        .squad("a")
        .members.slice(-count)
        .forEach((unit) => battle.kill(unit)),
  };
}

describe("morale", () => {
  it("shows in a mirror as it wavers, routs and rallies", () => {
    const { battle } = shaken();
    const feed = new Feed(battle);
    const { read, mirror } = watcher(feed);
    const tagsAfter = (event, ticks = 1) => {
      ok(battle.signal("a", event));
      battle.tick(ticks);
      feed.capture();
      read();
      return [
        ...new Set(
          mirror.units().flatMap(({ squad, intentTags }) => intentTags.map((tag) => `${squad} ${tag}`)),
        ),
      ];
    };
    expect(tagsAfter({ type: "morale.change", by: 0 })).toEqual([]);
    expect(tagsAfter({ type: "morale.change", by: -0.3 })).toEqual(["a wavering"]);
    expect(tagsAfter({ type: "morale.rout" })).toEqual(["a routing"]);
    expect(tagsAfter({ type: "morale.rally" }, 30)).toEqual([]);
  });

  it("refuses a change with no number, and warns of a signal that nothing handles", () => {
    const { battle } = shaken();
    for (const fields of [{ amount: -1 }, { by: "-1" }])
      expect(battle.signal("a", { type: "morale.change", ...fields }).message).toMatch(
        /^event.by: must be a number/,
      );
    const warnings = [];
    battle.on("log", ({ level, message }) => level === "warning" && warnings.push(message));
    for (const [squad, type] of [
      ["a", "morale.route"],
      ["foe", "morale.rout"],
      ["a", "morale.rout"],
    ])
      ok(battle.signal(squad, { type }));
    expect(warnings).toEqual([
      expect.stringMatching(/"a" has no behaviour .* "morale.route"; did you mean "morale.rout"/),
      expect.stringMatching(/"foe" has no behaviour/),
    ]);
  });

  it("lets nobody out of a rout by way of another squad", () => {
    const { battle, squad } = shaken();
    squad("b", { at: at(0, -30) });
    ok(battle.signal("a", { type: "morale.rout" }));
    const [, unit] = battle.squad("a").members;
    const replies = [
      battle.split("a", [unit]),
      battle.merge("b", "a"),
      battle.transfer(unit, "b"),
      battle.detach(unit),
    ];
    expect(replies.map(({ reason }) => reason)).toEqual(Array(4).fill("wrongState"));
    ok(battle.signal("a", { type: "morale.rally" }));
    battle.tick(30);
    ok(battle.split("a", [unit]));
  });

  it.each([8, 12, 20, 100])(
    "wavers at a quarter of %i lost, routs at half, and rallies once it is safe",
    (size) => {
      const { battle, lose, is, errors } = shaken(size);
      const first = () => battle.unit(battle.squad("a").members[0]);
      lose(size / 4 - 1);
      expect(is("steady")).toBe(true);
      lose(1);
      expect(first().intent.tags).toEqual(["wavering"]);
      expect(battle.modifiers({ squad: "a" })).toMatchObject([{ speedShare: 0.8 }]);
      lose(size / 4 - 1);
      ok(battle.command({ squad: "a" }, { type: "charge" }));
      lose(1);
      expect(battle.squad("a")).toMatchObject({ controlledBy: "morale", order: { type: "retreat" } });
      expect(first().intent.tags).toEqual(["routing"]);
      expectRefused(battle, "wrongState", () => battle.command({ squad: "a" }, { type: "charge" }));
      expectRestores(battle, 20);
      expect(tickUntil(battle, () => !battle.squad("a").controlledBy, 60)).toBeGreaterThan(10);
      expect(gap(battle.squad("a").centre, battle.squad("foe").centre)).toBeGreaterThan(25);
      expect(battle.squad("a")).toMatchObject({ order: null, facing: { y: expect.closeTo(1, 1) } });
      expect(first().intent.tags).toBeUndefined();
      ok(battle.command({ squad: "a" }, move(0, 0)));
      expect(errors()).toEqual([]);
    },
  );

  it("runs again from an enemy who follows, and recovers nothing meanwhile", () => {
    const { battle, level, command, is } = shaken(4, { level: 0.2, recovery: 0 });
    tickUntil(battle, () => battle.squad("a").order === null, 60);
    battle.tick(30);
    expect(is({ routed: { routing: "cowering" } })).toBe(true);
    command("foe", { type: "charge" });
    tickUntil(battle, () => battle.squad("a").order?.type === "retreat", 60);
    expect(level()).toBe(0.2);
  });

  it("recovers only with no enemy near and no fresh death, and then counts its members anew", () => {
    const { battle, level, lose, is } = shaken(20, { recovery: 0.1 });
    lose(6);
    battle.tick(50);
    expect([level(), is("wavering")]).toEqual([expect.closeTo(0.7), true]);
    battle.disband("foe");
    battle.tick(9);
    lose(1);
    battle.tick(9);
    expect(level()).toBeCloseTo(0.65);
    battle.tick(50);
    expect([level(), is("steady")]).toEqual([1, true]);
    lose(1);
    expect(level()).toBeCloseTo(12 / 13);
  });

  it("counts recruits, and the leader's death for more", () => {
    const { battle, level } = shaken(10);
    battle.recruit("a", Array(10).fill({}));
    battle.kill(battle.units({ side: "blue", role: "leader" })[0].id);
    expect(level()).toBeCloseTo(0.85);
  });

  it("can be signalled", () => {
    const { battle, is, level } = shaken();
    battle.signal("a", { type: "morale.change", by: "much" });
    battle.signal("a", { type: "morale.change", by: -0.3 });
    expect([level(), is("wavering")]).toEqual([0.7, true]);
    battle.signal("a", { type: "morale.rout" });
    expect(battle.squad("a").controlledBy).toBe("morale");
    battle.signal("a", { type: "morale.rally" });
    expect(tickUntil(battle, () => is("steady"), 5)).toBe(2);
  });

  it("leaves a steady squad to the team AI, and to a stop", () => {
    const captain = { teamCap: 1, botsPerSide: 4 };
    const { battle } = company({ tickRate: 10, mode: "captain", captain });
    battle.start();
    tickUntil(battle, () => battle.state === "fighting", 5);
    const [led, stopped] = battle.squads().map(({ id }) => id);
    battle.command({ squad: stopped }, { type: "stop" });
    for (const squad of [led, stopped]) ok(battle.addBehaviour(squad, "morale"));
    battle.tick(25);
    expect([battle.squad(led).order !== null, battle.squad(stopped).order]).toEqual([true, null]);
  });

  it("has control exactly from when its level falls to routAt until it has rallied", () => {
    const step = fc.oneof(
      fc.integer({ min: -8, max: 8 }).map((n) => ({ by: n / 16 })),
      fc.record({ ticks: fc.integer({ min: 1, max: 25 }) }),
    );
    fc.assert(
      fc.property(fc.array(step, { minLength: 5, maxLength: 12 }), (steps) => {
        const { battle, level, errors } = shaken(2, { recovery: 0 });
        let [isRouting, ralliesAt] = [false, 0];
        for (const { by, ticks } of steps) {
          if (ticks) battle.tick(ticks);
          else battle.signal("a", { type: "morale.change", by });
          if (isRouting && level() >= 0.8) [isRouting, ralliesAt] = [false, battle.ticks + 20];
          if (level() <= 0.5 && battle.ticks >= ralliesAt) isRouting = true;
          expect(battle.squad("a").controlledBy === "morale").toBe(isRouting || battle.ticks < ralliesAt);
        }
        expect(errors()).toEqual([]);
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
