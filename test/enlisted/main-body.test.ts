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
