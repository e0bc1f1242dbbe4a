import fc from "fast-check";
import { expect, test } from "vitest";
import { readRecording, record, Replay } from "../../hosts/node/index.ts";
import { createBattle, gridTerrain, InputError } from "../../index.ts";
import { ok } from "../battles.ts";
import { recorded, replayed, resealed } from "./recorded.ts";

function marching(config = {}, squad = {}) {
  const battle = createBattle(config);
  ok(battle.createSquad({ id: "s", side: "a", size: 6, at: { x: 8, y: 4 }, ...squad }));
  ok(battle.command({ squad: "s" }, { type: "move", to: { x: 12, y: 16 } }));
  return battle;
}

function expectSame(battle, bytes, options = {}) {
  const replay = replayed(bytes, options);
  expect([replay.divergence, replay.battle.ticks, replay.battle.hash()]).toEqual([
    undefined,
    battle.ticks,
    battle.hash(),
  ]);
  expect(replay.recording.isCutShort).toBe(false);
}

function sample() {
  const battle = marching({ terrain: gridTerrain(["....", "..#.", "....", "...."], { cellSize: 5 }) });
  const { finish } = recorded(battle, { hashEvery: 10, keyframeEvery: 50 });
  const hashes = [battle.hash()];
  while (battle.ticks < 130) {
    battle.tick();
    if (battle.ticks % 25 === 0) ok(battle.recruit("s", [{}]));
    hashes.push(battle.hash());
  }
  return { bytes: finish(), hashes };
}

test("handlers may make requests, tick, and start or stop the recording, and it still replays", () => {
  const action = fc.constantFrom("recruit", "move", "kill", "tick", "nothing");
  const moments = fc.array(fc.array(action, { maxLength: 3 }), { minLength: 30, maxLength: 30 });
  fc.assert(
    fc.property(
      moments,
      fc.nat(10),
      fc.nat(25),
      fc.integer({ min: 1, max: 5 }),
      (script, from, length, every) => {
        const battle = marching();
        const actions = {
          recruit: () => battle.recruit("s", [{}]),
          move: () => battle.command({ squad: "s" }, { type: "move", to: { x: script.length, y: 9 } }),
          kill: () => battle.kill(battle.units().at(-1)?.id),
          tick: () => battle.tick(),
          nothing: () => undefined,
        };
        let [moment, recording, end] = [0];
        const act = () => {
          for (const name of script[moment] ?? []) actions[name]();
          if (moment === from) recording = recorded(battle, { hashEvery: every, keyframeEvery: 7 });
          if (moment++ !== from + length) return;
          recording.stop();
          end = [battle.ticks, battle.hash()];
        };
        battle.requests$.subscribe(act);
        battle.ticks$.subscribe(act);
        battle.on("unit.died", act);
        while (!end) battle.tick();
        const bytes = recording.finish();
        const replay = replayed(bytes);
        expect([replay.divergence, replay.battle.ticks, replay.battle.hash()]).toEqual([undefined, ...end]);
        const sought = new Replay(readRecording(bytes));
        sought.seek(end[0] - 1);
        sought.advance();
        expect([sought.divergence, sought.battle.hash()]).toEqual([undefined, end[1]]);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("stopping the battle ends its recording", () => {
  const battle = marching({}, { behaviour: "guard" });
  const { chunks } = recorded(battle);
  battle.tick(20);
  const hash = battle.hash();
  battle.stop();
  const replay = replayed(new Uint8Array(Buffer.concat(chunks)));
  expect([replay.divergence, replay.recording.isCutShort, replay.battle.hash()]).toEqual([
    undefined,
    false,
    hash,
  ]);
});

test("what a host's mover writes is recorded, unit by unit or all at once", () => {
  const battle = marching({ movement: "external" });
  const { finish } = recorded(battle);
  for (let tick = 0; tick < 60; tick++) {
    battle.tick();
    const { x, y, intentY } = battle.bulk.read();
    if (tick % 2) ok(battle.bulk.write({ x, y: y.map((at, row) => (at + intentY[row]) / 2) }));
    else
      for (const { id, position } of battle.units())
        battle.setPosition(id, { ...position, x: position.x + 0.01 });
  }
  expectSame(battle, finish());
});

test("drivers are off in a replay, which needs none of their code", () => {
  let calls = 0;
  const apply = (units) =>
    units.map(({ id, position }) => ({ unit: id, at: { ...position, y: position.y + ++calls / 1e4 } }));
  const registry = { drivers: { first: { apply }, second: { apply } } };
  const battle = marching({ registry }, { driver: "first" });
  const { finish } = recorded(battle);
  battle.tick(20);
  ok(battle.setDriver("s", "second"));
  battle.tick(20);
  const [bytes, made] = [finish(), calls];
  expectSame(battle, bytes);
  expectSame(battle, bytes, { registry });
  expect(made).toBeGreaterThan(0);
  expect(calls).toBe(made);
});

test("a grid's heights and origin are embedded, and a host's own terrain must be passed in", () => {
  const hills = gridTerrain(["..", ".."], { cellSize: 12, origin: { x: -1, y: -2 }, heights: [0, 1, 2, 3] });
  const own = { id: "mine", isWalkable: () => true, findPath: (from, to) => [from, to] };
  const [[onHills, embedded], [onOwn, bare]] = [hills, own].map((terrain) => {
    const battle = marching({ terrain });
    const { finish } = recorded(battle);
    battle.tick(20);
    return [battle, finish()];
  });
  expectSame(onHills, embedded);
  expect(() => replayed(bare)).toThrow(/terrain "mine"/);
  expectSame(onOwn, bare, { terrain: own });
});

test("a replay seeks to any tick, forwards or back", () => {
  const { bytes, hashes } = sample();
  const replay = new Replay(readRecording(bytes));
  for (const tick of [130, 0, 50, 49, 51, 100, 75, 76, 1]) {
    replay.seek(tick);
    expect([replay.battle.ticks, replay.battle.hash()]).toEqual([tick, hashes[tick]]);
  }
  expect(replay.divergence).toBeUndefined();
});

test("a recording cut anywhere after its first keyframe plays up to the cut", () => {
  const { bytes } = sample();
  const { frames } = readRecording(bytes);
  const opening = frames.find((frame) => frame.kind === "keyframe").end;
  for (const cut of [0, 3, 11, 40, opening - 1])
    expect(() => readRecording(bytes.subarray(0, cut))).toThrow(InputError);
  for (const cut of frames
    .flatMap(({ start, end }) => [start - 1, end + 1])
    .filter((at) => at >= opening && at < bytes.length)) {
    const { recording, battle, divergence } = replayed(bytes.subarray(0, cut));
    const whole = frames.findLast((frame) => frame.end <= cut);
    expect([recording.isCutShort, battle.ticks, divergence]).toEqual([true, whole.tick, undefined]);
  }
});

test("any changed bit is found, and the recording plays up to its frame, or is refused if that leaves nothing", () => {
  const { bytes, hashes } = sample();
  const { frames } = readRecording(bytes);
  const opening = frames.find((frame) => frame.kind === "keyframe").end;
  const inHeaders = fc
    .tuple(fc.constantFrom(...frames), fc.integer({ min: 1, max: 21 }))
    .map(([{ start }, back]) => start - back);
  fc.assert(
    fc.property(fc.oneof(fc.nat(bytes.length - 1), inHeaders), fc.nat(7), (at, bit) => {
      const open = () => readRecording(bytes.with(at, bytes[at] ^ (1 << bit)));
      if (at < opening) return void expect(open).toThrow(/damaged at byte|not a Musterline/);
      const whole = frames.findLast((frame) => frame.end <= at);
      expect(open()).toMatchObject({ damage: { byte: whole.end }, lastTick: whole.tick, isCutShort: true });
    }),
    { seed: 1, numRuns: 500 },
  );
  const lost = frames.findLast((frame) => frame.tick === 90);
  const { recording, battle, divergence } = replayed(
    Buffer.concat([bytes.subarray(0, lost.start - 21), bytes.subarray(lost.end)]),
  );
  expect([recording.damage.byte, battle.hash(), divergence]).toEqual([
    lost.start - 21,
    hashes[80],
    undefined,
  ]);
});

test.each([1, 64])(
  "a recording with %i zeros after its end plays whole, and says where they begin",
  (count) => {
    const { bytes, hashes } = sample();
    const { recording, battle } = replayed(Buffer.concat([bytes, Buffer.alloc(count)]));
    expect([recording.damage, recording.isCutShort, battle.hash()]).toEqual([
      { byte: bytes.length, cause: "there is more after its end" },
      false,
      hashes[130],
    ]);
  },
);

test("a snapshot, and a recording from a newer version, are refused as what they are", () => {
  const { bytes } = sample();
  expect(() => readRecording(createBattle().snapshot())).toThrow(/a snapshot, not a recording/);
  for (const at of [5, 7])
    expect(() => readRecording(resealed(bytes, (copy) => copy[at]++))).toThrow(/newer version/);
});

test("a request that went otherwise is a divergence, but an older recording goes on from its keyframes", () => {
  const { bytes, hashes } = sample();
  const { start, end } = readRecording(bytes).frames.find((frame) => frame.kind === "requests");
  const misname = (copy) => copy[start + Buffer.from(copy.subarray(start, end)).indexOf("squad") + 6]++;
  expect(replayed(resealed(bytes, misname)).divergence).toEqual({
    tick: 25,
    agreedAt: 20,
    what: expect.stringMatching(/now refused.*"t"/),
  });
  const older = replayed(resealed(bytes, (copy) => (misname(copy), copy[7]--)));
  expect([older.recording.isOlder, older.divergence, older.battle.hash()]).toEqual([
    true,
    undefined,
    hashes[130],
  ]);
});

test("nonsense under right checksums is refused or played, and never crashes the reader", () => {
  const { bytes } = sample();
  const frames = readRecording(bytes).frames.filter((frame) => frame.kind !== "keyframe");
  fc.assert(
    fc.property(fc.constantFrom(...frames), fc.nat(), fc.nat(255), ({ start, end }, offset, byte) => {
      try {
        replayed(
          resealed(
            bytes,
            (copy) => (copy[end > start ? start + (offset % (end - start)) : start - 21] = byte),
          ),
        );
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a write that fails ends the recording, is reported once, and leaves the battle running", () => {
  const battle = marching();
  const heard = [];
  const write = () => {
    if (battle.ticks > 5) throw new Error("full");
  };
  record(
    battle,
    { write, close: () => heard.push("closed") },
    { hashEvery: 1, onError: (error) => heard.push(error.message) },
  );
  battle.tick(20);
  battle.stop();
  expect([battle.ticks, heard]).toEqual([20, ["closed", "full"]]);
});
