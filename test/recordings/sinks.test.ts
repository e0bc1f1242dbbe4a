import { appendFile } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { SinkWriter } from "../../formats/recording/sink-writer.ts";
import { loadRecording, readRecording, record, Replay } from "../../hosts/node/index.ts";
import { createBattle } from "../../index.ts";
import { scratch } from "../scratch.ts";
import { recorded } from "./recorded.ts";

afterEach(() => vi.restoreAllMocks());

const cause = new Error("the bucket is gone");
const FAULTS = [
  [
    "throws",
    () => {
      throw cause;
    },
  ],
  ["rejects", () => Promise.reject(cause)],
];
const silenced = () => vi.spyOn(console, "error").mockImplementation(() => undefined);

test("an async sink is given one write at a time, and is closed after the last", async () => {
  const [battle, file] = [createBattle(), scratch("async.rec")];
  let [writing, most] = [0, 0];
  const write = async (bytes) => {
    most = Math.max(most, ++writing);
    await appendFile(file, bytes);
    writing--;
  };
  const closed = new Promise((close) => record(battle, { write, close }, { hashEvery: 1 }));
  for (let turn = 0; turn < 10; turn++) await setImmediate(battle.tick(20));
  battle.stop();
  await closed;
  expect(most).toBe(1);
  expect(await loadRecording(file)).toMatchObject({ lastTick: 200, isCutShort: false, damage: undefined });
});

test.each(FAULTS)(
  "a write that %s stops the recording with its cause, though close fails too",
  async (_, fail) => {
    const [battle, onError, close] = [createBattle(), vi.fn(), vi.fn(fail)];
    const write = vi.fn(() => battle.ticks > 0 && fail());
    record(battle, { write, close }, { hashEvery: 1, onError });
    await setImmediate(battle.tick(5));
    const writes = write.mock.calls.length;
    battle.tick(5);
    await setImmediate(battle.stop());
    expect(onError.mock.calls).toEqual([[cause]]);
    expect([battle.ticks, write.mock.calls.length, close.mock.calls.length]).toEqual([10, writes, 1]);
  },
);

test.each(FAULTS)("a close that %s is reported with its cause", async (_, close) => {
  const [battle, onError] = [createBattle(), vi.fn()];
  record(battle, { write: () => undefined, close }, { onError });
  await setImmediate(battle.stop());
  expect(onError.mock.calls).toEqual([[cause]]);
});

test.each(FAULTS)("an onError that %s is printed", async (_, fail) => {
  const [battle, printed] = [createBattle(), silenced()];
  record(battle, { write: () => battle.ticks > 0 && fail() }, { hashEvery: 1, onError: fail });
  await setImmediate(battle.tick(5));
  expect(printed.mock.calls).toEqual([[expect.stringContaining("onError"), cause]]);
});

test.each(FAULTS)("a watch that %s is printed, and the replay goes on", async (_, watch) => {
  const [battle, printed] = [createBattle(), silenced()];
  const { finish } = recorded(battle);
  battle.createSquad({ side: "a", size: 2, at: { x: 0, y: 0 } });
  battle.tick(5);
  const replay = new Replay(readRecording(finish()), {}, watch);
  while (replay.advance());
  await setImmediate();
  expect(replay.battle.hash()).toBe(battle.hash());
  expect(printed.mock.calls).toEqual([[expect.stringContaining("watch"), cause]]);
});

test("a sink that never answers is not queued for without end", () => {
  const writer = new SinkWriter({ write: () => new Promise(() => undefined) }, () => undefined);
  const bytes = new Uint8Array(2 ** 20);
  for (let count = 0; count <= 256; count++) writer.write(bytes);
  expect(() => writer.write(bytes)).toThrow(/too slow/);
});
