import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Mirror } from "../../hosts/client/index.ts";
import { createBattle, Feed } from "../../index.ts";
import { gap, ok } from "../battles.ts";

function twoSides() {
  const battle = createBattle();
  for (const [side, y] of [
    ["red", 0],
    ["blue", 30],
  ]) {
    ok(battle.join({ peer: side, side }));
    ok(battle.createSquad({ id: side, side, owner: side, at: { x: 0, y }, size: 9, formation: "cavalry" }));
  }
  const feed = new Feed(battle);
  const watch = (peer) => {
    const [viewer, mirror] = [feed.viewer(peer), new Mirror()];
    const read = (now) => {
      const frame = viewer();
      mirror.apply(frame, now);
      return frame;
    };
    return { mirror, viewer, read };
  };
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
