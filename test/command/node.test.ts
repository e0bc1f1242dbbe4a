import { afterEach, expect, test, vi } from "vitest";
import { logToConsole, runInRealTime } from "../../hosts/node/index.ts";
import { createBattle } from "../../index.ts";

afterEach(() => vi.useRealTimers());

test("the real-time loop does not drift, though a tick is not a whole number of milliseconds", () => {
  vi.useFakeTimers();
  const [battle, fast] = [createBattle(), createBattle()];
  const stop = runInRealTime(battle);
  runInRealTime(fast, { speed: 4 });
  vi.advanceTimersByTime(100_002);
  expect([battle.ticks, fast.ticks]).toEqual([6000, 24_000]);
  stop();
  fast.stop();
  expect(vi.getTimerCount()).toBe(0);
});

test("after a long stall the loop makes up a quarter of a second, and no more", () => {
  vi.useFakeTimers();
  const battle = createBattle({ tickRate: 100 });
  const now = performance.now.bind(performance);
  runInRealTime(battle);
  const stalled = vi.spyOn(performance, "now").mockImplementation(() => now() + 60_000);
  vi.advanceTimersByTime(1000);
  stalled.mockRestore();
  expect(battle.ticks).toBe(125);
});

test("a loop whose battle is stopped in a tick sets no more timers", () => {
  vi.useFakeTimers();
  const battle = createBattle();
  runInRealTime(battle, { step: () => battle.stop() });
  vi.advanceTimersByTime(20);
  expect(vi.getTimerCount()).toBe(0);
});

test("each level of logging prints what the one before does, and ids stay text", () => {
  const battle = createBattle({ mode: "captain", captain: { teamCap: 1, botsPerSide: 2 } });
  const [silent, warning, info, verbose] = ["silent", "warning", "info", "verbose"].map((level) => {
    const lines = [];
    logToConsole(battle, level, (line) => lines.push(line));
    return lines;
  });
  for (const peer of ["\x1b[2J\n", "late"]) battle.join({ peer, side: "attacker" });
  battle.start();
  battle.tick(5);
  expect(silent).toEqual([]);
  expect(info).toEqual(
    expect.arrayContaining([...warning, expect.stringMatching(/^\[Musterline\]\[Spawn\] The/)]),
  );
  expect(info.length).toBeGreaterThan(warning.length);
  expect(verbose).toEqual(expect.arrayContaining([...info, expect.stringContaining('[Chat] To "late"')]));
  expect(verbose.join("")).not.toMatch(/\p{Cc}/u);
  expect(() => logToConsole(battle, "verbos")).toThrow('did you mean "verbose"');
});
