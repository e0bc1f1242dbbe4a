import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  closeSync,
  linkSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeSync,
} from "node:fs";
import { expect, test } from "vitest";
import { checksum } from "../../formats/state/bytes.ts";
import { loadRecording, readRecording, recordToFile, Replay } from "../../hosts/node/index.ts";
import { createBattle, InputError } from "../../index.ts";
import { ok } from "../battles.ts";
import { scratch } from "../scratch.ts";

/** Records a march, and returns the hash at each tick. */
function recordMarch(file, ticks = 100, options = { hashEvery: 10, keyframeEvery: 40 }) {
  const battle = createBattle();
  ok(battle.createSquad({ id: "s", side: "a", size: 4, at: { x: 0, y: 0 } }));
  ok(battle.command({ squad: "s" }, { type: "move", to: { x: 0, y: 90 } }));
  const stop = recordToFile(battle, file, options);
  const hashes = [battle.hash()];
  while (battle.ticks < ticks) {
    battle.tick();
    hashes.push(battle.hash());
  }
  stop();
  return hashes;
}

/** A march with `mebibytes` of zeros in marks halfway through. They are holes in the file, and take no disk. */
function paddedMarch(mebibytes) {
  const [plain, file] = [scratch("plain.rec"), scratch("padded.rec")];
  const hashes = recordMarch(plain);
  const bytes = readFileSync(plain);
  const zeros = checksum(new Uint8Array(2 ** 20));
  const out = openSync(file, "w");
  let [at, chain] = [writeSync(out, bytes, 0, 12), bytes.readUInt32BE(8)];
  const write = (header, body) => {
    header.writeUInt32BE((chain = checksum(header.subarray(0, 17), chain)), 17);
    writeSync(out, Buffer.concat([header, body]), 0, undefined, at);
    at += 21 + header.readUInt32BE(9);
  };
  for (const { tick, start, end } of readRecording(bytes).frames) {
    write(Buffer.from(bytes.subarray(start - 21, start)), bytes.subarray(start, end));
    for (; tick === 50 && mebibytes > 0; mebibytes--) {
      const mark = Buffer.alloc(21, 5);
      mark.writeDoubleBE(tick, 1);
      mark.writeUInt32BE(2 ** 20, 9);
      mark.writeUInt32BE(zeros, 13);
      write(mark, Buffer.alloc(0));
    }
  }
  closeSync(out);
  return { file, hashes };
}

test("a recording of over 1 GiB opens, plays and seeks in a fraction of that memory", () => {
  const { file, hashes } = paddedMarch(1030);
  expect(statSync(file).size).toBeGreaterThan(2 ** 30);
  const program = `
    import { loadRecording, Replay } from "musterline/node";
    const replay = new Replay(await loadRecording(process.argv[1]));
    const hashes = [100, 45, 55].map((tick) => (replay.seek(tick), replay.battle.hash()));
    console.log(JSON.stringify({ hashes, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program, file]);
  expect(String(stderr)).toBe("");
  const report = JSON.parse(String(stdout));
  expect(report.hashes).toEqual([hashes[100], hashes[45], hashes[55]]);
  expect(report.megabytes).toBeLessThan(400);
});

test("every tick is found among thousands of frames, whichever way the replay seeks", async () => {
  const file = scratch("long.rec");
  const hashes = recordMarch(file, 1500, { hashEvery: 1, keyframeEvery: 700 });
  const replay = new Replay(await loadRecording(file));
  for (const tick of [1500, 0, 699, 1399, 700, 1400, 251, 252, 253]) {
    replay.seek(tick);
    expect([replay.battle.ticks, replay.battle.hash()]).toEqual([tick, hashes[tick]]);
  }
  expect(replay.divergence).toBeUndefined();
  // Each tick's hash must be found, or a change would go unseen.
  replay.battle.kill("unit-1");
  for (let tick = 254; tick < 800; tick++) {
    replay.divergence = undefined;
    replay.advance();
    expect(replay.divergence).toMatchObject({ tick, agreedAt: tick - 1 });
  }
});

test.each([0, 10])("a recording of %i MiB still plays once its file is deleted", async (mebibytes) => {
  const { file, hashes } = paddedMarch(mebibytes);
  const recording = await loadRecording(file);
  rmSync(file);
  const replay = new Replay(recording);
  while (replay.advance());
  expect(replay.battle.hash()).toBe(hashes[100]);
});

test("a large recording that is changed after it was opened says so, and plays nothing false", async () => {
  const { file } = paddedMarch(10);
  const recording = await loadRecording(file);
  truncateSync(file, 100);
  expect(() => new Replay(recording)).toThrow(/shorter since it was opened/);
  appendFileSync(file, Buffer.alloc(2 ** 20));
  expect(() => new Replay(recording)).toThrow(/damaged at byte/);
});

test("an endless stream that is no recording is refused", async () => {
  await expect(loadRecording("/dev/zero")).rejects.toThrow("/dev/zero: This is not a Musterline recording");
});

test.each([
  ["text", "Buy milk"],
  ["text that begins as a recording does", "MURCIA, a travel diary"],
  ["a snapshot", createBattle().snapshot()],
])("recordToFile does not replace %s, by its name or through a link", (_, content) => {
  const [file, soft, hard] = [scratch("notes", content), scratch("soft"), scratch("hard")];
  symlinkSync(file, soft);
  linkSync(file, hard);
  for (const path of [file, soft, hard]) {
    expect(() => recordMarch(path)).toThrow(InputError);
    expect(() => recordMarch(path)).toThrow(`${path}: This file is not a recording`);
  }
  expect(readFileSync(file)).toEqual(Buffer.from(content));
});

test("recordToFile replaces an empty file, and all of a longer recording through its link", async () => {
  const [file, link] = [scratch("made-by-mktemp", ""), scratch("latest")];
  recordMarch(file, 100);
  symlinkSync(file, link);
  recordMarch(link, 5);
  expect(await loadRecording(file)).toMatchObject({ lastTick: 5, isCutShort: false, damage: undefined });
});

test("a file that is deleted while it is being recorded is reported, and the battle goes on", () => {
  const file = scratch("gone.rec");
  const errors = [];
  const battle = createBattle();
  recordToFile(battle, file, { hashEvery: 10, onError: (error) => errors.push(error.message) });
  rmSync(file);
  battle.tick(200);
  battle.stop();
  expect([errors, battle.ticks]).toEqual([[expect.stringContaining("the file has been deleted")], 200]);
});
