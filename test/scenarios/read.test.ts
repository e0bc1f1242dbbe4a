import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  bundledScenarios,
  loadScenario,
  readScenario,
  scenarioJsonSchema,
  writeScenario,
} from "../../hosts/node/index.ts";
import { InputError } from "../../index.ts";
import { scratch } from "../scratch.ts";

const sample = readFileSync("test/fixtures/skirmish.yaml", "utf8");
const withoutLines = (scenario) => ({
  ...scenario,
  map: { ...scenario.map, line: 0 },
  timeline: scenario.timeline.map((step) => ({ ...step, line: 0 })),
});
const step = (text) => `timeline:\n  - request: { type: start }\n  - ${text}`;

test.each([
  [
    "settings:\n  captain:\n    deal: blocks\n    teamcap: 3",
    /^Line 4: settings.captain.teamcap: .*did you mean "teamCap"/,
  ],
  [
    "settings:\n  captain: { mergedSide: Attacker }",
    /^Line 2: settings.captain.mergedSide: .*did you mean "attacker"/,
  ],
  ["description: x\ntimline: []", /^Line 2: timline: .*did you mean "timeline"/],
  [step("request: { type: Start }"), /^Line 3: timeline\[1\].request.type: .*did you mean "start"/],
  [
    step("request:\n      type: setPosition\n      unit: a\n      at: { x: .nan, y: 0 }"),
    /^Line 6: .*at.x: must be a finite/,
  ],
  [step("{ type: start }"), /^Line 3: timeline\[1\].type: .*inside `request`/],
  [step("{ tick: 1, second: 1, request: { type: start } }"), /^Line 3: .*not both/],
  [step("{ side: a, request: { type: start } }"), /^Line 3: .*narrows `each`/],
  [step("{ relative: true, request: { type: start } }"), /^Line 3: .*`to` or `facing`/],
  [step("{ count: 2, shift: { x: 1, y: 0 }, request: { type: start } }"), /^Line 3: .*no `at` or `to`/],
  [step("request: { type: join, peer: red-$n, side: a }"), /^Line 3: .*\$n needs `count` or `each`/],
  [step("{ tick: 9, request: { type: start } }\nend: { ticks: 8 }"), /^Line 3: .*after the end/],
  ["end: {}", /^Line 1: end: give `ticks`/],
  ["map: { cellSize: 2 }", /^Line 1: map: give one of/],
  ["map:\n  rows:\n    - '...'\n    - '..'", /^Line 4: .*row 2 has 2 cells/],
  ["settings:\n  seed: 1\n  seed: 2", /^Line 3: .*"seed" is given twice/],
  ["settings:\n\tseed: 1", /^Line 2: Tabs/],
  ["description: a\n---\ndescription: b", /^Line 2: .*one document/],
  ["settings: { __proto__: 1 }", /^Line 1: .*unknown field "__proto__"/],
  [
    "timeline: &all\n  - request: { type: setBehaviour, squad: a, behaviour: b, input: *all }",
    /^Line 2: .*holds itself/,
  ],
  ["description:\u00a0a\nend: {}", /^Line 1: .*no-break space/],
  ["", /not a scenario/],
  ["[".repeat(20_000), /^Line 1: /],
])("a wrong scenario is refused with its line and the fix (%#)", (text, message) => {
  expect(() => readScenario(text)).toThrow(InputError);
  expect(() => readScenario(text)).toThrow(message);
});

test("an alias bomb is refused, while anchors that are merely handy work", () => {
  const levels = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);
  expect(() => readScenario(["l0: &l0 [x]", ...levels].join("\n"))).toThrow(/Aliases repeat past the limit/);
  const many = `timeline:\n  - request: &go { type: start }\n${"  - request: *go\n".repeat(2000)}`;
  expect(readScenario(many).timeline).toHaveLength(2001);
});

test("a scenario of millions of values is refused before it is parsed", () => {
  expect(() => readScenario(`timeline: [${"0,".repeat(2e7)}]`)).toThrow(/limit of 2000000 words and marks/);
});

test("a file past 64 MiB is refused by its size", async () => {
  await expect(loadScenario(scratch("large.yaml", Buffer.alloc(2 ** 26 + 1, " ")))).rejects.toThrow(
    /limit of 64 MiB/,
  );
});

test("CRLF, a byte-order mark, blank lines, an upper-case extension and JSON all give the same scenario", async () => {
  const load = async (name, text) => {
    const { terrain, ...scenario } = await loadScenario(scratch(name, text));
    return { ...withoutLines(scenario), file: "", terrain: terrain.id };
  };
  const clean = await load("clean.yaml", sample);
  expect(await load("WINDOWS.YAML", `\ufeff${sample}\n\n`.replaceAll("\n", "\r\n"))).toEqual(clean);
  expect(await load("mac.yaml", sample.replaceAll("\n", "\r"))).toEqual(clean);
  expect(await load("tabs.json", JSON.stringify(parse(sample), null, "\t"))).toEqual(clean);
});

test("plain data that is written reads back the same, odd ids and malformed requests included", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", minLength: 1, maxLength: 8 }), fc.double(), (peer, x) => {
      const timeline = [
        {
          tick: 0,
          request: { type: "join", peer: peer.replaceAll("$", ""), side: "null" },
          expect: "anything",
        },
        { tick: 3, request: { type: "setPosition", unit: "<<", at: { x, y: 0 } }, expect: "invalid" },
      ];
      expect(readScenario(writeScenario({ timeline })).timeline).toMatchObject(timeline);
    }),
    { seed: 1 },
  );
});

test("typed arrays in requests are written as lists", () => {
  const request = { type: "setPositions", x: Float64Array.of(1.5), y: Float32Array.of(2) };
  const [read] = readScenario(writeScenario({ timeline: [{ request }] })).timeline;
  expect(read.request).toEqual({ type: "setPositions", x: [1.5], y: [2] });
});

test("a scenario with characters changed at random is read or refused, and never crashes the reader", () => {
  const edit = fc.tuple(
    fc.nat(sample.length),
    fc.nat(6),
    fc.constantFrom(..."{}[]:,-&*!|>'\"#%@\t\n 0e.$?<", "<<: ", "!!set ", "!!binary ", ""),
  );
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const text = edits.reduce(
        (text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut),
        sample,
      );
      try {
        readScenario(text);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("every bundled scenario loads by name, and a wrong name gets the right one", async () => {
  expect(bundledScenarios()).toEqual(expect.arrayContaining(["captain-march", "captain-20v20"]));
  for (const name of bundledScenarios()) expect((await loadScenario(name)).description).not.toBe("");
  await expect(loadScenario("captain-marsh")).rejects.toThrow('did you mean "captain-march"');
});

test("a missing map is reported with the scenario's file and line", async () => {
  const file = scratch("lost.yaml", "description: x\nmap: { file: nowhere.map }");
  await expect(loadScenario(file)).rejects.toThrow(
    /lost.yaml: Line 2: map: .*nowhere.map: There is no such file/,
  );
});

test("the JSON Schema in the package is current; scripts/write-schema.ts rewrites it", () => {
  expect(JSON.parse(readFileSync("scenarios/scenario.schema.json", "utf8"))).toEqual(scenarioJsonSchema());
});
