import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSnapshot, writeSnapshot } from "../../formats/snapshot.ts";
import { digest } from "../../formats/state/digest.ts";
import { FORMAT_VERSION, SIMULATION_VERSION } from "../../formats/state/versions.ts";
import { loadScenario } from "../../hosts/node/index.ts";
import { createBattle, InputError, restoreBattle } from "../../index.ts";
import { replayed, resealSnapshot } from "./recorded.ts";

function sample() {
  const battle = createBattle();
  battle.createSquad({ id: "s", side: "a", size: 6, at: { x: 0, y: 0 } });
  battle.command({ squad: "s" }, { type: "move", to: { x: 20, y: 3 } });
  battle.tick(30);
  return battle;
}

const repetitive = fc
  .array(fc.tuple(fc.constantFrom(0, -0, 1, NaN, 0.5), fc.nat(600)), { maxLength: 5 })
  .map((runs) => runs.flatMap(([value, count]) => Array(count).fill(value)));
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      fc.constant(null),
      fc.boolean(),
      fc.double(),
      fc.integer(),
      fc.string({ unit: "grapheme", maxLength: 2 }),
    ),
    fc
      .tuple(
        fc.constantFrom(Array, Float64Array, Float32Array, Int32Array, Uint8Array, Int16Array),
        repetitive,
      )
      .map(([Kind, values]) => Kind.from(values)),
    fc.array(tie("data")),
    fc.dictionary(fc.constantFrom("a", "b", "c", ""), tie("data"), { noNullPrototype: true }),
  ),
}));

test("any plain data comes back from a snapshot exactly, with the same digest", () => {
  fc.assert(
    fc.property(data, (value) => {
      const read = readSnapshot(writeSnapshot(value));
      expect(read).toEqual(value);
      expect(digest(read)).toBe(digest(value));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a digest ignores the order of keys, and tells apart what merely looks alike", () => {
  const rows = [{ a: 1, b: 2 }, { a: 1, b: 3 }, { b: 3, a: 1 }, { a: 0 }, { a: -0 }];
  const turned = rows.map((row) => Object.fromEntries([["c", undefined], ...Object.entries(row).reverse()]));
  expect(digest(turned)).toBe(digest(rows));
  const alike = [
    0,
    -0,
    "",
    "0",
    null,
    false,
    [],
    {},
    [[]],
    [0],
    [1, 2],
    [2, 1],
    { a: 1, b: 2 },
    { a: 2, b: 1 },
    Float64Array.of(0),
    Int32Array.of(0, 0),
  ];
  expect(new Set(alike.map(digest)).size).toBe(alike.length);
});

function* leavesOf(value) {
  for (const key of Object.keys(value)) {
    if (typeof value[key] === "object" && value[key] !== null) yield* leavesOf(value[key]);
    else yield [value, key];
  }
}

test("the hash changes with every value that a restored battle keeps", () => {
  const battle = sample();
  const saved = readSnapshot(battle.snapshot());
  let changed = 0;
  for (const [holder, key] of leavesOf(saved.state)) {
    const was = holder[key];
    if (was === null || !Number.isFinite(Number(was) || 0)) continue;
    holder[key] = typeof was === "boolean" ? !was : was + 1;
    const bytes = writeSnapshot(saved);
    holder[key] = was;
    let copy;
    try {
      copy = restoreBattle(bytes);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      continue;
    }
    if (Buffer.compare(copy.snapshot(), bytes) !== 0) continue;
    expect(copy.hash(), key).not.toBe(battle.hash());
    changed++;
  }
  expect(changed).toBeGreaterThan(200);
});

test("a snapshot that is cut, changed, foreign or newer is refused with the cause", () => {
  const bytes = sample().snapshot();
  expect(() => restoreBattle(bytes.subarray(0, 100))).toThrow(/damaged: it has 100 bytes/);
  expect(() => restoreBattle(bytes.with(99, bytes[99] ^ 1))).toThrow(/checksum is wrong/);
  expect(() => restoreBattle(new Uint8Array(99))).toThrow(/not a Musterline snapshot/);
  for (const at of [9, 11])
    expect(() => restoreBattle(resealSnapshot(bytes.with(at, 200)))).toThrow(/newer version/);
});

test.each([
  ["nothing", (saved) => delete saved.state],
  ["a tick rate of 0", ({ state }) => (state.settings.tickRate = 0)],
  ["a short column", ({ state }) => (state.field.units.x = new Float64Array(2))],
  ["a unit at NaN", ({ state }) => (state.field.units.y[1] = NaN)],
  ["a member in no row", ({ state }) => (state.field.anchors[0].rows[0] = 99)],
  ["a squad with no chart", ({ state }) => (state.actors.squads = [])],
  ["a state that no chart has", ({ state }) => (state.actors.squads[0][1].value = "dancing")],
  ["no battle", ({ state }) => (state.actors.battle = [])],
])("a snapshot with a right checksum that holds %s is refused", (_, spoil) => {
  const saved = readSnapshot(sample().snapshot());
  spoil(saved);
  expect(() => restoreBattle(writeSnapshot(saved))).toThrow(InputError);
});

test("random bytes under a right checksum never crash the reader", () => {
  const bytes = sample().snapshot();
  fc.assert(
    fc.property(fc.integer({ min: 16, max: bytes.length - 1 }), fc.nat(255), (at, byte) => {
      try {
        restoreBattle(resealSnapshot(bytes.with(at, byte)));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 600 },
  );
});

const fixtures = readdirSync("test/fixtures").flatMap((file) => /^(.*)\.recording$/.exec(file)?.[1] ?? []);

test("there are files of the present versions; scripts/write-fixtures.ts writes them", () => {
  expect(fixtures).toContain(`format-${FORMAT_VERSION}-simulation-${SIMULATION_VERSION}`);
});

test.each(fixtures)(
  "the files of %s still open; if they differ, raise the simulation version",
  async (stem) => {
    const { terrain } = await loadScenario("test/fixtures/skirmish.yaml");
    const battle = restoreBattle(readFileSync(`test/fixtures/${stem}.snapshot`), { terrain });
    battle.tick(60);
    expect([battle.ticks, battle.units().length]).toEqual([180, 14]);
    const replay = replayed(readFileSync(`test/fixtures/${stem}.recording`));
    expect([replay.divergence, replay.battle.ticks, replay.battle.units().length]).toEqual([
      undefined,
      480,
      13,
    ]);
  },
);
