import { afterEach, expect, test, vi } from "vitest";
import { logToConsole, runInRealTime } from "../../hosts/node/index.ts";
import { createBattle } from "../../index.ts";

afterEach(() => vi.useRealTimers().restoreAllMocks());

const FAULTS = [
  [
    "throws",
    () => {
      throw new Error("out of ink");
    },
  ],
  ["rejects", () => Promise.reject(new Error("out of ink"))],
];
const silenced = () => vi.spyOn(console, "error").mockImplementation(() => undefined);

test.each(FAULTS)("a step that %s at every tick is printed once, and the loop goes on", async (_, fail) => {
  vi.useFakeTimers();
  const [battle, printed] = [createBattle({ tickRate: 100 }), silenced()];
  runInRealTime(battle, { step: () => (battle.tick(), fail()) });
  await vi.advanceTimersByTimeAsync(500);
  expect(battle.ticks).toBe(50);
  expect(printed.mock.calls).toEqual([[expect.stringContaining("runInRealTime"), new Error("out of ink")]]);
});

test("a battle whose own tick throws is printed, and is ticked no more", () => {
  vi.useFakeTimers();
  const [{ settings, ticks$ }, printed] = [createBattle(), silenced()];
  runInRealTime({ settings, ticks$, tick: FAULTS[0][1] });
  vi.advanceTimersByTime(500);
  expect([printed.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
});

test.each(FAULTS)("a line whose print %s goes to the console, with the cause", async (_, print) => {
  const [battle, printed] = [createBattle(), silenced()];
  logToConsole(battle, "error", print);
  battle.on("unit.died", FAULTS[0][1]);
  battle.createSquad({ side: "a", size: 1, at: { x: 0, y: 0 } });
  battle.kill("unit-1");
  await vi.waitUntil(() => printed.mock.calls.length > 0);
  expect(printed.mock.calls).toEqual([
    [expect.stringMatching(/^\[Musterline\]\[Error\] The handler/)],
    [expect.stringContaining("print"), new Error("out of ink")],
  ]);
});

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
