import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Mirror } from "../../hosts/client/index.ts";
import { createBattle, Feed } from "../../index.ts";
import { gap, ok } from "../battles.ts";
import { textOf, watcher } from "./frames.ts";

function twoSides(options = {}, config = {}) {
  const battle = createBattle(config);
  for (const [side, y] of [
    ["red", 0],
    ["blue", 30],
  ]) {
    ok(battle.join({ peer: side, side }));
    ok(battle.createSquad({ id: side, side, owner: side, at: { x: 0, y }, size: 9, formation: "cavalry" }));
  }
  const feed = new Feed(battle, options);
  const watch = (peer) => watcher(feed, peer);
  const frame = () => {
    battle.tick(3);
    feed.capture();
  };
  return { battle, watch, frame };
}

describe("a mirror", () => {
  test("stays within 5 cm of the battle, whatever happens and whichever frames it misses", () => {
    const far = fc.double({ min: -10_000, max: 10_000, noNaN: true });
    const side = fc.constantFrom("red", "blue");
    const happening = fc.record({
      kind: fc.constantFrom("move", "kill", "recruit", "jump", "mount", "defect", "changeSide", "wait"),
      side,
      at: fc.record({ x: far, y: far }),
      flag: fc.boolean(),
      misses: fc.boolean(),
    });
    const property = fc.property(fc.array(happening, { maxLength: 25, size: "max" }), (happenings) => {
      const { battle, watch, frame } = twoSides();
      const { mirror, read } = watch("red");
      for (const { kind, side, at, flag, misses } of happenings) {
        const [unit] = battle.squad(side)?.members ?? [];
        if (kind === "move") battle.command({ squad: side }, { type: "move", to: at });
        if (kind === "kill") battle.kill(unit);
        if (kind === "recruit") battle.recruit(side, [{}, {}]);
        if (kind === "jump") battle.setPosition(unit, at);
        if (kind === "mount") battle.command({ squad: side }, { type: "mount", mounted: flag });
        if (kind === "defect") battle.setOwner(side, flag ? "red" : "blue");
        if (kind === "changeSide") battle.changeSide("red", side);
        if (misses) frame();
        for (let frames = 0; frames < 4; frames++) {
          frame();
          read();
          expect(mirror.units()).toHaveLength(battle.units().length);
          for (const seen of mirror.units()) {
            const real = battle.unit(seen.id);
            expect(gap(seen.position, real.position)).toBeLessThan(0.05);
            expect(gap(seen.facing, real.facing)).toBeLessThan(0.05);
            expect([seen.side, seen.squad, seen.mounted]).toEqual([
              real.side,
              real.squad,
              real.mount?.ridden ?? false,
            ]);
            if (real.side !== battle.peer("red").side) expect(seen.intent).toBeNull();
            else if (real.intent) expect(gap(seen.intent, real.intent.position)).toBeLessThan(0.16);
          }
          const ours = battle.squads({ side: battle.peer("red").side }).map(({ id }) => id);
          expect([...mirror.orders.keys()].sort()).toEqual(ours.sort());
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("interpolates between frames, a tenth of a second behind, even when one is late", () => {
    const { battle, watch, frame } = twoSides();
    const { mirror, read } = watch();
    ok(battle.order("red", { type: "move", to: { x: 0, y: -200 } }));
    battle.tick(300);
    const [id] = battle.squad("red").members;
    const truth = [];
    for (const now of [0, 50, 100, 190, 200]) {
      frame();
      read(now);
      truth.push(battle.unit(id).position.y);
    }
    const shown = (now) => mirror.units(now).find((unit) => unit.id === id).position.y;
    expect(Math.abs(truth[3] - truth[2])).toBeGreaterThan(0.3);
    expect(shown(225)).toBeCloseTo((truth[2] + truth[3]) / 2, 1);
    expect(shown(9999)).toBeCloseTo(truth[4], 1);
  });

  test("shows a teleport as a jump, and not as a flight", () => {
    const { battle, watch, frame } = twoSides();
    const { mirror, read } = watch();
    const [id] = battle.squad("red").members;
    frame();
    read(0);
    ok(battle.setPosition(id, { x: 500, y: 0 }));
    frame();
    read(50);
    expect(mirror.units(125).find((unit) => unit.id === id).position.x).toBeGreaterThan(499);
  });

  test("refuses a stream that does not begin with a keyframe, or is of another version", () => {
    const { watch, frame } = twoSides();
    const { read } = watch();
    frame();
    const key = read();
    frame();
    expect(() => new Mirror().apply(read())).toThrow(/starting with the first/);
    expect(() => new Mirror().apply(key.with(1, 99))).toThrow(/wire version 99/);
  });
});

describe("a host's own game", () => {
  test("shows in the next frame, and costs nothing in those that follow", () => {
    const registry = {
      troops: { centaur: { like: "cavalry", radius: 0.5, onFoot: { radius: 0.5 } } },
      definitions: {
        band: { roles: { leader: {}, soldier: {}, piper: { tags: ["loud"] } }, tags: ["wild"] },
      },
    };
    const { battle, watch, frame } = twoSides({}, { registry });
    const members = [{}, { id: "pan", tags: ["old"] }];
    ok(
      battle.createSquad({
        id: "band",
        side: "green",
        definition: "band",
        troop: "centaur",
        at: { x: 50, y: 0 },
        members,
      }),
    );
    const { mirror, read } = watch();
    const pan = () => (frame(), read(), mirror.units().find(({ id }) => id === "pan"));
    expect(pan()).toMatchObject({
      troop: "centaur",
      radius: 0.5,
      role: "soldier",
      tags: ["old"],
      health: 1,
      mounted: true,
    });
    expect(mirror.squads.get("band").tags).toEqual(["wild"]);
    ok(battle.setRole("pan", "piper"));
    ok(battle.damage("pan", 0.25 * battle.troops().at(-1).health));
    ok(battle.command({ squad: "band" }, { type: "mount", mounted: false }));
    ok(battle.setRelation("red", "green", "neutral"));
    expect(pan()).toMatchObject({ role: "piper", tags: ["old", "loud"], health: 0.75, mounted: false });
    expect(["red", "blue", "green"].map((side) => mirror.relation("green", side))).toEqual([
      "neutral",
      "enemy",
      "ally",
    ]);
    for (let frames = 0; frames < 8; frames++) expect((frame(), textOf(read()))).not.toMatch(/pan|neutral/);
    ok(battle.setRelation("red", "green", "enemy"));
    ok(battle.damage("pan", 0.7499 * battle.troops().at(-1).health));
    expect([pan().health, mirror.relation("red", "green")]).toEqual([0.005, "enemy"]);
  });

  test("keeps its data on the server, but for what the host picks, which is sent when it changes", () => {
    const gold = { red: 1, blue: 2 };
    const { battle, watch, frame } = twoSides({
      unitData: ({ data }) => data?.rank,
      squadData: ({ data }) => data && { motto: data.motto },
      sideData: (side) => (side === null ? "watching" : { gold: gold[side] }),
    });
    const [unit] = battle.squad("blue").members;
    ok(battle.setData({ unit }, { rank: 3, plan: "secret" }));
    ok(battle.setData({ squad: "blue" }, { motto: "Onward", plan: "secret" }));
    const [red, spectator] = [watch("red"), watch()];
    const play = () =>
      Array.from({ length: 4 }, () => (frame(), spectator.read(), textOf(red.read()))).join();
    const shown = ({ mirror }) => [
      mirror.units().find(({ id }) => id === unit).data,
      mirror.squads.get("blue").data,
      mirror.data,
    ];
    expect(play()).not.toContain("secret");
    expect(shown(red)).toEqual([3, { motto: "Onward" }, { gold: 1 }]);
    expect(play()).not.toMatch(/Onward|gold|data/);
    gold.red = 7;
    ok(battle.setData({ unit }, null));
    play();
    expect(shown(red)).toEqual([undefined, { motto: "Onward" }, { gold: 7 }]);
    expect(shown(spectator)).toEqual([undefined, { motto: "Onward" }, "watching"]);

    const plain = new Feed(battle);
    plain.capture();
    expect(textOf(plain.viewer("blue")())).not.toMatch(/secret|Onward/);
  });

  test.each([
    ["throws", () => JSON.parse("{"), "JSON"],
    ["is async", () => Promise.reject(new Error("late")), "must not be async"],
    ["forgets an await", () => ({ gold: Promise.reject(new Error("late")) }), "must not be async"],
    ["gives what is not JSON", () => new Map(), "must be plain data"],
    ["gives too much", () => "x".repeat(20_000), "past the limit"],
  ])("loses only the data of a function that %s", (_, fault, message) => {
    const onError = vi.fn();
    const { watch, frame } = twoSides({
      unitData: fault,
      squadData: ({ id }) => (id === "red" ? fault() : 5),
      sideData: fault,
      onError,
    });
    const { mirror, read } = watch("red");
    for (let frames = 0; frames < 5; frames++) {
      frame();
      read();
    }
    expect(mirror.units().map(({ data }) => data)).toEqual(Array(18).fill(undefined));
    expect([mirror.squads.get("red").data, mirror.squads.get("blue").data, mirror.data]).toEqual([
      undefined,
      5,
      null,
    ]);
    expect(onError.mock.calls.map(([error]) => error.message)).toEqual(
      ["unitData", "squadData", "sideData"].map((hook) =>
        expect.stringMatching(`^${hook} failed.*${message}`),
      ),
    );
  });
});

describe("a feed", () => {
  test("sends the enemy and spectators the same bytes whatever a side has queued", () => {
    const bytesSeen = (to) => {
      const { battle, watch, frame } = twoSides();
      const watchers = ["red", "blue", undefined].map(watch);
      ok(battle.order("red", { type: "move", to: { x: 0, y: -500 } }));
      ok(battle.order("red", { type: "move", to, queue: true }));
      const frames = Array.from({ length: 10 }, () => (frame(), watchers.map(({ read }) => read())));
      return watchers.map((_, watcher) => frames.map((each) => each[watcher]));
    };
    const [one, other] = [bytesSeen({ x: 70, y: 0 }), bytesSeen({ x: -70, y: 0 })];
    expect(one[0]).not.toEqual(other[0]);
    expect(one.slice(1)).toEqual(other.slice(1));
  });

  test("sends a few bytes while nothing changes, nothing twice, and changes no hash", () => {
    const { battle, watch, frame } = twoSides();
    const unwatched = twoSides().battle;
    const { read, viewer } = watch("red");
    frame();
    read();
    expect(viewer()).toBeNull();
    frame();
    expect(read().length).toBeLessThan(40);
    unwatched.tick(6);
    expect(battle.hash()).toBe(unwatched.hash());
  });
});
