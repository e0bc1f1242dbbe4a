import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadScenario, readScenario } from "../../hosts/node/index.ts";
import { folder, tiled } from "./files.ts";

async function terrainOf(map) {
  writeFileSync(join(folder, "a.yaml"), `map: ${map}\nend: { ticks: 1 }\n`);
  return (await loadScenario(join(folder, "a.yaml"))).terrain;
}

test("a scenario's map takes the options of its kind", async () => {
  expect((await terrainOf('{ rows: [".~"], speeds: { ~: 0.4 } }')).speedAt({ x: 1.5, y: 0.5 })).toBe(0.4);
  writeFileSync(join(folder, "z.obj"), "v 0 0 1\nv 9 0 1\nv 9 9 1\nv 0 9 1\nf 1 2 3 4\n");
  expect((await terrainOf("{ file: z.obj, up: z }")).heightAt({ x: 4, y: 4 })).toBe(1);
  await expect(terrainOf("{ file: z.obj }")).rejects.toThrow(/Line 1: map: .*z seems to be up/);
  await expect(terrainOf('{ rows: [".."], up: z }')).rejects.toThrow(/map.up: Only meshes/);
  await expect(terrainOf('{ rows: [".~"], speeds: { ~: 9 } }')).rejects.toThrow(/Line 1: map: speeds\["~"\]/);
});

test.each([
  ['{\n  // the end\n  "end": { "ticks": 1 }\n}', 2],
  ['{\n  "end": { "ticks": 1 }, /* soon */\n  "description": ""\n}', 2],
  ['{\r\n  "end": { "ticks": 1 },\r\n  "description": "a"// soon\r\n}', 3],
  ['// A drill\n{ "end": { "ticks": 1 } }', 1],
])("a comment in a JSON scenario is named, with its line (%#)", (text, line) => {
  expect(() => readScenario(text)).toThrow(new RegExp(`^Line ${line}: .* JSON has no comments`));
});

test("slashes in text, and YAML's comments, are not taken for one", () => {
  const texts = [
    '{ "description": "a \\" // b", # c // d\n "end": { "ticks": 1 } }',
    'description: a " // b\nend: { ticks: 1 }',
  ];
  expect(texts.map((text) => readScenario(text).description)).toEqual(['a " // b', 'a " // b']);
});

test("a map that is given as a scenario is named as such", () => {
  expect(() => readScenario(JSON.stringify(tiled([])))).toThrow(/This is a Tiled map, not a scenario/);
});
