import { describe, expect, it } from "vitest";
import { centreOf, expectRestores, gap, membersOf, ok, tickUntil } from "../battles.ts";
import { fieldSpot, lobby } from "./armies.ts";

const SLOW = { tickRate: 20 };

describe("a soldier in the ranks", () => {
  const march = (battle, target, squad, player) => {
    ok(battle.command(target, { type: "move", to: { x: 0, y: 80 } }));
    let furthest = 0;
    const note = () => (furthest = Math.max(furthest, gap(player().position, battle.squad(squad).centre)));
    tickUntil(battle, () => battle.squad(squad).order === null, 60, note);
    battle.tick(100);
    return { furthest, last: gap(player().position, battle.squad(squad).centre) };
  };

  it.each([
    ["beside it", 15, undefined],
    ["far from it", 60, undefined],
    ["far from it, under a stop", 60, { type: "stop" }],
  ])("goes on with the next squad when his own, %s, is killed round him", (_, x, order) => {
    const { battle, raise, enlist, placed, player } = lobby({}, SLOW);
    const [next, own] = [raise({ size: 10 }), raise({ size: 10, at: { x, y: 0 } })];
    enlist({ tier: 3 });
    placed();
    ok(battle.transfer(player().id, own));
    battle.tick(500);
    if (order) ok(battle.command({ squad: own }, order));
    for (const { id, peer } of membersOf(battle, own)) if (!peer) ok(battle.kill(id));
    march(battle, { formation: "lord:0" }, next, player);
    tickUntil(battle, () => player().squad === next, 10);
    expect(battle.peer("p").state).toBe("inRanks");
  });

  it.each([[{ formation: "lord:0" }], [{ squad: "full" }]])(
    "marches behind a full squad that %j sends, and takes the first free place",
    (target) => {
      const options = { registry: { definitions: { ten: { capacity: 10 } } } };
      const { battle, raise, enlist, placed, player } = lobby({}, { ...SLOW, ...options });
      raise({ id: "full", size: 10, definition: "ten" });
      enlist({ tier: 3 });
      placed();
      expectRestores(battle, 20, options);
      const { furthest, last } = march(battle, target, "full", player);
      expect(furthest).toBeLessThan(20);
      expect(last).toBeLessThan(10);
      expect(battle.squad(player().squad).order).toBeNull();
      ok(battle.kill(battle.squad("full").members[3]));
      tickUntil(battle, () => player().squad === "full", 1);
    },
  );
});

describe("a player is placed in the main body", () => {
  it("of a siege, while a larger wave is on its way", () => {
    const { battle, raise, enlist, placed } = lobby({
      kind: "siege",
      waves: [{ side: "lord", after: 5, size: 40 }],
    });
    const army = raise();
    ok(battle.start());
    battle.tick(60);
    enlist();
    const centre = centreOf(membersOf(battle, army).map(({ position }) => position));
    expect(gap(placed().to, centre)).toBeLessThan(0.01);
  });

  it.each([
    [{ x: 0, y: 50 }, 5],
    [{ x: 0, y: 50 }, 40],
    [{ x: -70, y: 0 }, 40],
  ])("of a field battle, after another has marched to %j with %i", (to, retinue) => {
    const { battle, raise, enlist, placed } = lobby({}, SLOW);
    const army = raise();
    enlist({ peer: "ahead", tier: 9, retinue });
    placed("ahead");
    ok(battle.order("ahead", { type: "move", to }));
    tickUntil(battle, () => battle.squad(battle.peer("ahead").squads[0]).order === null, 60);
    const spot = fieldSpot(membersOf(battle, army));
    enlist();
    expect(gap(placed().to, spot)).toBeLessThan(1);
  });

  it("which a squad of the army has left, whichever way it faces", () => {
    const { battle, raise, enlist, placed } = lobby();
    const facing = { x: -0.6, y: 0.8 };
    raise({ size: 25, at: { x: -36, y: 48 }, facing });
    const main = [raise({ facing }), raise({ at: { x: 16, y: 12 }, facing })];
    enlist();
    const { to } = placed();
    const units = main.flatMap((squad) => membersOf(battle, squad)).filter(({ peer }) => !peer);
    expect(gap(to, fieldSpot(units, facing))).toBeLessThan(1);
  });

  it("or, with no squad left, by a lord who stands alone", () => {
    const { battle, raise, enlist, placed } = lobby();
    raise({ size: undefined, members: [{ id: "king" }], lord: true });
    ok(battle.start());
    battle.tick(2);
    ok(battle.detach("king"));
    enlist();
    expect(placed()).toMatchObject({ target: "lord", to: { x: 0, y: -5 } });
  });
});

describe("the retry window", () => {
  it.each([10, 60, 128])("lasts two seconds at %i ticks a second", (tickRate) => {
    const outcomes = [1.5, 2.5].map((seconds) => {
      const { raise, enlist, placed } = lobby({}, { tickRate });
      raise({ delay: seconds * tickRate });
      enlist();
      return placed();
    });
    expect(outcomes).toMatchObject([
      { outcome: "teleported" },
      { outcome: "expired", attempts: 2 * tickRate },
    ]);
  });

  it.each(["infantry", "cavalry"])("is not held open for a reinforcement by delayed %s", (troop) => {
    const { battle, raise, enlist, placed } = lobby();
    raise();
    raise({ troop, delay: 1800, at: { x: 30, y: 0 } });
    ok(battle.start());
    expectRestores(battle, 900);
    enlist({ at: { x: 0, y: -7 } });
    expect(battle.state).toBe("spawning");
    expect(placed()).toMatchObject({ outcome: "teleported", attempts: 1 });
  });

  it("counts one who joins before the army's first spawn ticks as no reinforcement", () => {
    const { battle, raise, enlist, placed } = lobby();
    raise({ delay: 60 });
    ok(battle.start());
    battle.tick(30);
    enlist({ at: { x: 0, y: -7 } });
    expect(placed().outcome).toBe("alreadyThere");
  });
});

describe("a stray does not move the main body", () => {
  it.each([
    ["field", 80, { x: 0, y: 50 }],
    ["field", 6, { x: 0, y: 3 }],
    ["siege", 6, { x: -40, y: 0 }],
  ])("of a %s army of %i, by steering to %j", (kind, size, to) => {
    const { battle, raise, enlist, placed, player, soldiers } = lobby({ kind }, SLOW);
    raise({ size });
    enlist({ peer: "scout" });
    placed("scout");
    ok(battle.order("scout", { type: "steer", to }));
    tickUntil(battle, () => gap(player("scout").position, to) < 0.5, 60);
    const spot =
      kind === "siege" ? centreOf(soldiers().map(({ position }) => position)) : fieldSpot(soldiers());
    enlist();
    expect(gap(placed().to, spot)).toBeLessThan(1.5);
  });

  it.each([12, 150])("when the host has put a bot %i m ahead", (y) => {
    const { battle, raise, enlist, placed, soldiers } = lobby();
    raise();
    ok(battle.start());
    battle.tick(5);
    const [stray, ...others] = soldiers();
    ok(battle.setPosition(stray.id, { x: 0, y }));
    enlist();
    expect(gap(placed().to, fieldSpot(others))).toBeLessThan(1);
  });
});

describe("a released retinue", () => {
  const registry = { definitions: { watch: { behaviour: "guard" } } };
  const releases = { demoted: (battle) => battle.setTier("k", 3), gone: (battle) => battle.leave("k") };
  const retinueOf = (battle) => battle.squad(battle.units({ tag: "retinue" })[0].squad);

  describe.each(Object.keys(releases))("whose commander is %s", (how) => {
    it.each([undefined, "watch"])(
      "comes up to the army, and draws nobody away (definition %s)",
      (definition) => {
        const { battle, raise, enlist, placed, player } = lobby({}, { ...SLOW, registry });
        const army = raise({ size: 8 });
        enlist({ peer: "k", tier: 7, retinue: 12, definition });
        placed("k");
        ok(battle.order("k", { type: "move", to: { x: 50, y: 0 } }));
        tickUntil(battle, () => retinueOf(battle).centre.x > 49, 60);
        ok(releases[how](battle));
        enlist();
        expect(gap(placed().to, battle.squad(army).centre)).toBeLessThan(8);
        expectRestores(battle, 20, { registry });
        battle.tick(700);
        ok(battle.command({ formation: "lord:0" }, { type: "move", to: { x: 0, y: 30 } }));
        expect(retinueOf(battle).order).toMatchObject({ to: { x: 0, y: 30 } });
        battle.tick(500);
        for (const at of [retinueOf(battle).centre, player().position])
          expect(gap(at, battle.squad(army).centre)).toBeLessThan(15);
      },
    );

    it("goes with a formation that is already on the march", () => {
      const { battle, raise, enlist, placed } = lobby({}, SLOW);
      const army = raise({ size: 8 });
      enlist({ peer: "k", tier: 7, retinue: 4 });
      placed("k");
      ok(battle.command({ formation: "lord:0" }, { type: "move", to: { x: 0, y: 60 } }));
      battle.tick(20);
      ok(releases[how](battle));
      battle.tick(900);
      for (const { position } of battle.units())
        expect(gap(position, battle.squad(army).centre)).toBeLessThan(15);
    });
  });

  it("keeps to the host's order when its commander leaves", () => {
    const { battle, raise, enlist, placed } = lobby({}, SLOW);
    raise({ size: 8 });
    enlist({ peer: "k", tier: 7, retinue: 4 });
    placed("k");
    ok(battle.command({ squad: retinueOf(battle).id }, { type: "move", to: { x: 40, y: 0 } }));
    ok(battle.leave("k"));
    battle.tick(800);
    expect(gap(retinueOf(battle).centre, { x: 40, y: 0 })).toBeLessThan(2);
  });

  it("that is formed within a tick speeds up no faster than it can", () => {
    const { battle, enlist, placed } = lobby({}, { tickRate: 5, captain: { graceSeconds: 1 } });
    enlist({ peer: "k", tier: 7, retinue: 2 });
    placed("k");
    ok(battle.command({ squad: retinueOf(battle).id }, { type: "delegate", on: true }));
    ok(battle.disconnect("k"));
    tickUntil(battle, () => !battle.peer("k"), 2);
    const fastest = Math.max(...battle.units().map(({ intent }) => intent.speed));
    expect(fastest).toBeCloseTo(8 / 5, 3);
  });

  it("from the lobby is not taken for the army", () => {
    const { battle, raise, enlist, placed, player } = lobby({}, SLOW);
    const army = raise({ size: 8 });
    enlist({ peer: "k", tier: 7, retinue: 20, at: undefined });
    ok(battle.setTier("k", 3));
    placed("k");
    expect(player("k").squad).toBe(army);
    tickUntil(battle, () => gap(retinueOf(battle).centre, battle.squad(army).centre) < 10, 60);
  });
});

it.each([
  [10, "lord:1"],
  [1, "lord:0"],
])("a soldier whose formation has died goes to the %i who are left, as do newcomers", (size, formation) => {
  const { battle, raise, enlist, placed, player } = lobby({}, SLOW);
  const [foot, bows] = [raise({ size: 4 }), raise({ size, troop: "ranged", at: { x: 50, y: 0 } })];
  enlist();
  placed();
  ok(battle.command({ squad: foot }, { type: "stop" }));
  for (const { id, peer } of membersOf(battle, foot)) if (!peer) ok(battle.kill(id));
  enlist({ peer: "q" });
  expect(gap(placed("q").to, battle.squad(bows).centre)).toBeLessThan(8);
  tickUntil(battle, () => gap(player().position, battle.squad(bows).centre) < 8, 60);
  expect(player().formation).toBe(formation);
});
