import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { createMachine } from "xstate";
import * as z from "zod";
import { createBattle, Feed } from "../../index.ts";
import { gap, ok, tickUntil } from "../battles.ts";
import { idsIn, textOf, watcher } from "./frames.ts";

const SIDES = ["red", "blue", "green"];
const named = (squad, size, more = {}) =>
  Array.from({ length: size }, (_, index) => ({ id: `${squad}.${index}!`, ...more }));

/** A player and a squad for each side. No id is a part of another. */
function field(places, options, config = {}) {
  const battle = createBattle(config);
  for (const [side, at] of Object.entries(places)) {
    ok(battle.join({ peer: side, side }));
    const members = named(side, 5).with(0, { id: `${side}.0!`, peer: side });
    ok(battle.createSquad({ id: `${side}-squad`, side, owner: side, at, members, troop: "cavalry" }));
  }
  const feed = new Feed(battle, options);
  const red = watcher(feed, "red");
  const frame = (now?: number) => {
    battle.tick(3);
    feed.capture();
    return red.read(now);
  };
  return { battle, feed, mirror: red.mirror, frame };
}

const apart = (metres, options, config = {}) =>
  field({ red: { x: 0, y: 0 }, blue: { x: 0, y: metres } }, options, config);

const side = fc.constantFrom(...SIDES);
const metres = fc.integer({ min: -60, max: 60 });
const happening = (...kinds) =>
  fc.record({
    kind: fc.constantFrom("move", "kill", "wound", "recruit", "split", "jump", "mount", "role", ...kinds),
    side,
    other: side,
    relation: fc.constantFrom("ally", "neutral", "enemy"),
    at: fc.record({ x: metres, y: metres }),
    pick: fc.nat(50),
    flag: fc.boolean(),
  });

function happen(battle, { kind, side, other, relation, at, pick, flag }, step) {
  const squads = battle.squads({ side });
  const { id: squad = "none", members = [] } = squads[pick % squads.length] ?? {};
  const unit = members[pick % members.length];
  if (kind === "move") battle.command({ squad }, { type: "move", to: at });
  if (kind === "kill") battle.kill(unit);
  if (kind === "wound") battle.damage(unit, flag ? 0.3 : -0.1);
  if (kind === "recruit") battle.recruit(squad, named(`${side}+${step}`, 2, { tags: [`tag-${side}`] }));
  if (kind === "split") battle.split(squad, [unit]);
  if (kind === "jump") battle.setPosition(unit, at);
  if (kind === "mount") battle.command({ squad }, { type: "mount", mounted: flag });
  if (kind === "role") battle.setRole(unit, flag ? "drummer" : "leader");
  if (kind === "relate") battle.setRelation(side, other, relation);
  if (kind === "defect") battle.setOwner(squad, other);
  if (kind === "changeSide") battle.changeSide("red", other);
  if (kind === "hide") battle.setData({ squad }, { hidden: flag });
  if (kind === "charge") battle.command({ squad }, { type: "charge", target: `${other}-squad`, queue: flag });
}

describe("under fog", () => {
  test("a mirror is true for what its side sees, and its frames name nothing else", () => {
    const happenings = fc.array(happening("relate", "defect", "changeSide", "hide", "charge"), {
      maxLength: 20,
      size: "max",
    });
    const tally = { seen: 0, unseen: 0, lost: 0 };
    const property = fc.property(happenings, fc.constantFrom(15, 40, undefined), (list, sight) => {
      const canSee = (_, squad) => !squad.data?.hidden;
      const places = { red: { x: 0, y: 0 }, blue: { x: 0, y: 17 }, green: { x: 45, y: 0 } };
      const { battle, feed, mirror, frame } = field(places, { sight, canSee });
      let before = { units: [], names: [] };
      list.forEach((next, step) => {
        happen(battle, next, step);
        if (next.pick % 5 === 0) feed.capture();
        for (let frames = 0; frames < 3; frames++) {
          const text = textOf(frame());
          const own = battle.peer("red").side;
          const units = battle.units();
          const friends = units.filter((unit) => battle.relation(own, unit.side) === "ally");
          const isSeen = (unit, margin) =>
            friends.includes(unit) ||
            (canSee(own, battle.squad(unit.squad)) &&
              (sight === undefined ||
                friends.some((friend) => gap(friend.position, unit.position) <= sight + margin)));
          const shown = new Map(mirror.units().map((unit) => [unit.id, unit]));
          for (const unit of units) {
            const seen = shown.get(unit.id);
            tally[seen ? "seen" : "unseen"]++;
            if (!seen && before.units.includes(unit.id)) tally.lost++;
            expect(isSeen(unit, seen ? 1 : 0)).toBe(seen !== undefined);
            if (!seen) {
              expect(text).not.toContain(unit.id);
              continue;
            }
            const { id, side, squad, troop, radius, role, tags, health = 1 } = unit;
            expect(seen).toMatchObject({
              id,
              side,
              squad,
              troop,
              radius,
              role,
              tags,
              mounted: unit.mount.ridden,
            });
            expect(gap(seen.position, unit.position)).toBeLessThan(0.05);
            expect(gap(seen.facing, unit.facing)).toBeLessThan(0.05);
            expect(Math.abs(seen.health - health)).toBeLessThan(0.0051);
            if (side !== own) expect(seen.intent).toBeNull();
            expect(mirror.relation(own, side)).toBe(battle.relation(own, side));
          }
          expect([...shown.keys()].filter((id) => !battle.unit(id))).toEqual([]);
          for (const { id, members } of battle.squads()) {
            const inSight = members.filter((member) => shown.has(member));
            expect(mirror.squads.get(id)?.members ?? []).toEqual(inSight);
            // The frame in which a squad goes out of sight names it once more, to remove it.
            if (inSight.length === 0 && !before.names.includes(id)) expect(text).not.toContain(`"${id}`);
          }
          expect([...mirror.squads.keys()].filter((id) => !battle.squad(id))).toEqual([]);
          before = { units: [...shown.keys()], names: [...mirror.squads.keys()] };
        }
      });
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
    expect(Math.min(...Object.values(tally))).toBeGreaterThan(20);
  });

  test("a side and the spectators get the same bytes, whatever happens out of sight", () => {
    const far = { x: 5000, y: 5000 };
    const pairs = fc.array(fc.tuple(happening(), happening()), { minLength: 5, maxLength: 15, size: "max" });
    const property = fc.property(pairs, fc.integer({ min: 1, max: 300 }), (list, size) => {
      const bytesSeen = (isBusy) => {
        const places = { green: far, red: { x: 0, y: 0 }, blue: { x: 0, y: 25 } };
        const { battle, feed, frame } = field(places, { sight: 30, unitData: ({ role }) => role });
        if (isBusy)
          ok(
            battle.createSquad({
              id: "host",
              side: "grey",
              at: { x: -5000, y: 0 },
              members: named("host", size),
            }),
          );
        if (isBusy) ok(battle.setRelation("grey", "green", "ally"));
        const spectator = watcher(feed);
        return list.flatMap(([near, unseen], step) => {
          // A split is given the next id, which counts the squads that were made before it.
          const at = { x: far.x + unseen.at.x, y: far.y + unseen.at.y };
          if (isBusy && unseen.kind !== "split") happen(battle, { ...unseen, side: "green", at }, step);
          const frames = [frame(), spectator.read()];
          happen(battle, { ...near, side: near.flag ? "red" : "blue" }, step);
          return [...frames, frame(), watcher(feed, "red").read()].map((bytes) =>
            Buffer.from(bytes).toString("hex"),
          );
        });
      };
      expect(bytesSeen(true)).toEqual(bytesSeen(false));
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test("a march, its path and its preview are the same whatever neutrals stand, or are bound, further along it", () => {
    const spot = fc.record({ x: fc.integer({ min: -8, max: 8 }), y: fc.constantFrom(90, 120, 150) });
    const neutrals = fc.array(fc.tuple(spot, fc.option(spot)), { minLength: 1, maxLength: 3 });
    const property = fc.property(neutrals, spot, (list, to) => {
      const told = (others) => {
        const { battle, frame } = field({ red: { x: 0, y: 0 } }, { sight: 30 });
        ok(battle.setRelation("red", "grey", "neutral"));
        others.forEach(([at, goal], index) => {
          const squad = `grey-${index}`;
          ok(battle.createSquad({ id: squad, side: "grey", at, members: named(squad, 30) }));
          if (goal) ok(battle.command({ squad }, { type: "move", to: goal }));
        });
        battle.tick(3);
        const preview = battle.preview({ peer: "red" }, { type: "move", to });
        ok(battle.order("red", { type: "move", to }));
        return [preview, ...Array.from({ length: 50 }, () => Buffer.from(frame()).toString("hex"))];
      };
      expect(told(list)).toEqual(told([]));
    });
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test("a player's preview shows no neutral, however near, and squads still end beside one", () => {
    const to = { x: 0, y: 12 };
    const { battle } = field({ red: { x: 0, y: 0 } }, { canSee: () => false });
    ok(battle.setRelation("red", "grey", "neutral"));
    ok(battle.createSquad({ id: "grey", side: "grey", at: to, size: 30 }));
    for (let index = 0; index < 8; index++)
      ok(battle.createSquad({ id: `far-${index}`, side: "red", at: { x: 15 * index, y: -60 }, size: 30 }));
    battle.tick(3);
    const endFor = (target) => battle.preview(target, { type: "move", to }).squads[0].centre;
    expect(endFor({ peer: "red" })).toEqual(to);
    expect(gap(endFor({ squad: "red-squad" }), to)).toBeGreaterThan(3);
    for (const { id } of battle.squads({ side: "red" }))
      ok(battle.command({ squad: id }, { type: "move", to }));
    tickUntil(battle, () => battle.squads().every(({ order }) => order === null), 120);
    for (const { centre } of battle.squads({ side: "red" })) expect(gap(centre, to)).toBeGreaterThan(3);
  });

  test("a host's order cannot name what is unseen, and has no preview", () => {
    const behaviour = createMachine({ initial: "hunting", states: { hunting: {} } });
    const registry = { orders: { hunt: { behaviour, fields: z.looseObject({}) } } };
    const places = { red: { x: 0, y: 0 }, blue: { x: 0, y: 20 }, green: { x: 0, y: 900 } };
    const { battle, feed, mirror, frame } = field(places, { sight: 30 }, { registry });
    frame();
    const naming = (side) => [
      { target: `${side}-squad` },
      { target: `${side}.1!` },
      { squad: `${side}-squad` },
      { units: ["red.1!", `${side}.1!`] },
      { steps: [{ target: `${side}-squad` }] },
    ];
    const refusals = (side) =>
      naming(side).map((fields) => feed.refuseOrder("red", { type: "hunt", ...fields })?.message);
    expect(refusals("blue")).toEqual(Array(5).fill(undefined));
    expect(refusals("green").map((message) => message.replace("green", "none"))).toEqual(refusals("none"));
    expect(feed.refusePreview("red", { type: "hunt" })).toMatchObject({ reason: "wrongState" });
    ok(battle.order("red", { type: "hunt", ...Object.assign({}, ...naming("green")) }));
    expect(textOf(frame())).not.toMatch(/green[-.]/);
    expect(mirror.orders.get("red-squad").order).toEqual({ type: "hunt", units: ["red.1!"], steps: [{}] });
  });

  test("a frame is packed once for all of a side's players, and spectators see nothing unless the host says so", () => {
    for (const [spectatorsSee, units] of [
      [undefined, 0],
      ["all", 10],
    ]) {
      const { battle, feed, frame } = apart(7000, { sight: 50, spectatorsSee });
      ok(battle.join({ peer: "ann", side: "red" }));
      ok(battle.disconnect("blue"));
      const [ann, ...outsiders] = ["ann", "blue", "nobody", undefined].map((peer) => watcher(feed, peer));
      for (let frames = 0; frames < 2; frames++) expect(frame()).toBe(ann.read());
      for (const { read, mirror } of outsiders) {
        read();
        expect([mirror.units().length, mirror.squads.size, mirror.orders.size]).toEqual([
          units,
          units / 5,
          0,
        ]);
      }
    }
  });

  test("a unit that sways at the edge does not flicker, and one that comes back does not slide in", () => {
    const { battle, mirror, frame } = apart(500, { sight: 30 }, { movement: "external" });
    battle.squad("red-squad").members.forEach((id) => ok(battle.setPosition(id, { x: 0, y: 0 })));
    let now = 0;
    const shownAt = (x, y) => {
      ok(battle.setPosition("blue.1!", { x, y }));
      frame((now += 50));
      return mirror.units(now + 10).find(({ id }) => id === "blue.1!")?.position;
    };
    const ys = [30.2, 29.9, 30.4, 29.8, 30.9, 31.1, 30.5];
    expect(ys.map((y) => shownAt(0, y) !== undefined)).toEqual([false, true, true, true, true, false, false]);
    expect(gap(shownAt(3, 28), { x: 3, y: 28 })).toBeLessThan(0.05);
  });

  test("a side's own orders do not point to an enemy who is out of sight", () => {
    const { battle, mirror, frame } = apart(300, { sight: 30 });
    const orders = () => (battle.tick(30), frame(), mirror.orders.get("red-squad"));
    ok(battle.order("red", { type: "charge", target: "blue-squad" }));
    ok(battle.order("red", { type: "advance", target: "blue-squad", queue: true }));
    const hidden = orders();
    expect([hidden.order, hidden.queue, hidden.path]).toEqual([
      { type: "charge" },
      [{ type: "advance", queue: true }],
      [],
    ]);
    ok(battle.order("red", { type: "delegate", on: true }));
    tickUntil(battle, () => battle.squad("red-squad").order !== null, 5);
    expect(orders()).toMatchObject({ order: null, path: [], delegated: true });
    ok(battle.order("red", { type: "delegate", on: false }));
    ok(battle.order("red", { type: "move", to: { x: 0, y: 280 } }));
    expect(orders().path).toEqual([{ x: 0, y: 280 }]);
    tickUntil(battle, () => battle.squad("red-squad").order === null, 90);
    ok(battle.order("red", { type: "charge", target: "blue-squad" }));
    expect(orders().order.target).toBe("blue-squad");
  });

  test("a Captain match shows no count of the enemy, no AI captain of theirs, and nobody on a flag", () => {
    const flag = { x: 0, y: 300 };
    const grounds = {
      attacker: { at: { x: 0, y: -300 }, facing: { x: 0, y: 1 } },
      defender: { at: { x: 0, y: 320 }, facing: { x: 0, y: -1 } },
    };
    const captain = {
      teamCap: 2,
      botsPerSide: 6,
      aiCaptains: true,
      rounds: 3,
      deploymentSeconds: 0,
      flags: [flag],
      grounds,
    };
    const battle = createBattle({ mode: "captain", captain });
    for (const side of ["attacker", "defender"]) ok(battle.join({ peer: side, side }));
    battle.start();
    tickUntil(battle, () => battle.state === "fighting", 10);
    ok(battle.order("defender", { type: "move", to: flag }));
    tickUntil(battle, () => battle.match().flags[0].progress > 0.1, 30);
    ok(battle.kill(battle.peer("defender").unit));
    const feed = new Feed(battle, { sight: 50 });
    feed.capture();
    const [attacker, defender] = ["attacker", "defender"].map((peer) => watcher(feed, peer));
    for (const { read } of [attacker, defender]) read();
    expect(attacker.mirror.status.match).toMatchObject({
      survivors: { attacker: 8, defender: 0 },
      flags: [{ taker: null, progress: 0 }],
    });
    expect([...attacker.mirror.peers.values()].filter(({ side }) => side === "defender")).toEqual([
      {
        id: "defender",
        name: "defender",
        side: "defender",
        unit: null,
        squads: [],
        state: "admitted",
        ai: false,
      },
    ]);
    expect(defender.mirror.status.match.flags[0].taker).toBe("defender");
    expect(defender.mirror.peers.get("defender").state).toBe("fallen");
  });
});

describe("canSee", () => {
  test("is asked once a frame about each squad in range that is no friend's", () => {
    const canSee = vi.fn(() => true);
    const { battle, frame } = field({ red: { x: 0, y: 0 } }, { sight: 30, canSee });
    for (const [side, y] of [
      ["near", 20],
      ["far", 900],
      ["ally", -20],
    ])
      ok(battle.createSquad({ id: side, side, at: { x: 0, y }, size: 9 }));
    ok(battle.setRelation("red", "ally", "ally"));
    frame();
    expect(canSee.mock.calls.map(([side, { id }]) => [side, id])).toEqual([["red", "near"]]);
  });

  test.each([
    ["throws", () => JSON.parse("{"), /JSON/],
    ["is async", async () => true, /must not be async/],
    ["rejects", () => Promise.reject(new Error("late")), /must not be async/],
    ["returns 1", () => 1, /must be true or false/],
    ["returns nothing", () => undefined, /true or false|missing|needed/],
  ])("that %s hides that squad alone, and is reported once", (_, fault, message) => {
    const onError = vi.fn();
    const canSee = (_, { side }) => (side === "blue" ? fault() : true);
    const places = { red: { x: 0, y: 0 }, blue: { x: 0, y: 20 }, green: { x: 0, y: -20 } };
    const { mirror, frame } = field(places, { canSee, onError });
    for (let frames = 0; frames < 3; frames++) expect(textOf(frame())).not.toMatch(/blue[-.]/);
    expect([...mirror.squads.keys()]).toEqual(["red-squad", "green-squad"]);
    expect(onError.mock.calls).toEqual([
      [expect.objectContaining({ message: expect.stringMatching(message) })],
    ]);
  });

  test("may change the battle, or the view that it is given, and the stream stays whole", () => {
    const canSee = (_, squad) => battle.disband("green-squad") && squad.members.splice(0).length > 0;
    const places = { red: { x: 0, y: 0 }, blue: { x: 0, y: 20 }, green: { x: 0, y: -20 } };
    const { battle, mirror, frame } = field(places, { canSee });
    frame();
    expect(mirror.squads.get("blue-squad").members).toHaveLength(5);
    frame();
    expect(idsIn(mirror)).toEqual(
      battle
        .units()
        .map(({ id }) => id)
        .sort(),
    );
  });
});

test.each([
  [{ sight: -1 }, "options.sight: must be 0 or more"],
  [{ sight: NaN }, "options.sight"],
  [{ sight: "50" }, "options.sight"],
  [{ sihgt: 50 }, '"sight"'],
  [{ canSee: true }, "options.canSee: must be a function"],
  [{ spectatorsSee: "everything" }, "options.spectatorsSee"],
])("a feed refuses the options %o", (options, message) => {
  expect(() => new Feed(createBattle(), options)).toThrow(message);
});
