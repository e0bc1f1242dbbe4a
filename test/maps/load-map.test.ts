import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadMap } from "../../hosts/node/load-map.ts";
import { InputError } from "../../model/input-error.ts";
import {
  base64,
  folder,
  GIDS,
  load,
  MOVING_AI,
  picture,
  refusal,
  ROWS,
  slab,
  tiled,
  tileLayer,
  tmx,
  tmxLayer,
} from "./files.ts";

test("a Moving AI map has ground at . G and S, at any cell size", async () => {
  expect(picture(await load("a.map", MOVING_AI))).toEqual(ROWS);
  expect((await load("a.map", MOVING_AI, { cellSize: 0.5 })).bounds.max).toEqual({ x: 2, y: 1.5 });
});

const shape =
  '<objectgroup name="rocks"><object x="1" y="2" rotation="5"><polygon points="0,0 9,0 0,9"/></object></objectgroup>';
const chunks = [{ x: -4, y: 0, width: 4, height: 3, data: base64(GIDS, "gzip") }];

describe.each([
  ["map", MOVING_AI],
  ["json", JSON.stringify(tiled([tileLayer()]), null, 1)],
  [
    "tmj",
    JSON.stringify(
      tiled([tileLayer({ encoding: "base64", compression: "gzip", chunks })], { infinite: true }),
    ),
  ],
  ["tmx", tmx(`<group name="collision">${tmxLayer('encoding="csv"', GIDS.join(",\n"))}${shape}</group>`)],
  ["obj", `# yard\n${slab(0, 0, 4, 4, 0, 1)}`],
])("a .%s file", (extension, clean) => {
  test("reads the same with CRLF, a byte-order mark, trailing blank lines and a name in capitals", async () => {
    const saved = `\ufeff${clean}\n \n\n`.replaceAll("\n", "\r\n");
    expect((await load(`SAVED.${extension.toUpperCase()}`, saved)).id).toBe(
      (await load(`clean.${extension}`, clean)).id,
    );
  });

  test("is refused, by name, wherever it is cut short", async () => {
    for (let length = 0; length < clean.trimEnd().length - 5; length += 3) {
      expect(await refusal(load(`cut.${extension}`, clean.slice(0, length)))).toContain(`cut.${extension}: `);
    }
  });

  test("gives a terrain or an InputError however it is damaged", async () => {
    const scraps = [
      "",
      "-",
      "0",
      "9",
      "1e999",
      "null",
      "[]",
      "{}",
      '"',
      "<",
      ">",
      "/",
      "&",
      "\n",
      " ",
      ",",
      "__proto__",
      "<data/>",
    ];
    const edits = fc.array(fc.tuple(fc.nat(clean.length), fc.nat(4), fc.constantFrom(...scraps)), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        const text = changes.reduce(
          (so, [at, cut, scrap]) => so.slice(0, at) + scrap + so.slice(at + cut),
          clean,
        );
        const result = await load(`damaged.${extension}`, text).catch((error) => error);
        if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
        else expect(result.id).toMatch(/^grid-/);
      }),
      { seed: 3, numRuns: 400 },
    );
  });
});

test.each([
  [MOVING_AI.replace(".T.W", ".T."), /Line 6: the row has 3 cells/],
  [MOVING_AI.replace(".T.W", ".T?W"), /Line 6: "\?" is not a cell/],
  [`${MOVING_AI}....\n`, /Line 8: there are more rows/],
  [MOVING_AI.replace(/[.GS]/g, "@"), /no walkable ground/],
  [MOVING_AI.replace("width 4", "width 4097"), /limit of 4096/],
  [MOVING_AI.replace("width 4", "width four"), /Line 3: width must/],
  ["....\n....\n", /Line 1: .* begins with/],
  [Buffer.from(`\ufeff${MOVING_AI}`, "utf16le"), /UTF-8/],
])("a wrong Moving AI map is refused with its cause (%#)", async (text, cause) => {
  expect(await refusal(load("wrong.map", text))).toMatch(cause);
});

test("a missing file, a folder, a huge file, a strange format and a wrong option are each refused", async () => {
  expect(await refusal(loadMap(join(folder, "none.map")))).toMatch(/none.map: There is no such file/);
  expect(await refusal(loadMap(folder))).toMatch(/is a folder/);
  writeFileSync(join(folder, "huge.map"), "");
  truncateSync(join(folder, "huge.map"), 64 * 1024 * 1024 + 1);
  expect(await refusal(loadMap(join(folder, "huge.map")))).toMatch(/limit of 64 MiB/);
  expect(await refusal(load("a.png", "text"))).toMatch(/must end in .map/);
  expect(await refusal(load("a.map", MOVING_AI, { cellsize: 2 }))).toMatch(
    /no option "cellsize": use cellSize/,
  );
  expect(await refusal(load("a.map", MOVING_AI, { cellSize: -1 }))).toMatch(/cellSize must be/);
  expect(await refusal(load("a.map", MOVING_AI, { layer: "walls" }))).toMatch(/Only Tiled/);
});

test("a Moving AI map's characters may be given speeds", async () => {
  const terrain = await load("a.map", MOVING_AI, { speeds: { S: 0.5, W: 0.25 } });
  expect([2.5, 3.5].map((x) => terrain.speedAt({ x, y: 0.5 }))).toEqual([1, 0.5]);
  expect(picture(terrain)).toEqual([".#..", ".#..", "...."]);
});

const ldtk = { __header__: { app: "LDtk" }, jsonVersion: "1.5.3", defs: {}, levels: [] };

test.each([
  ["a.json", ldtk, /This is an LDtk file: have LDtk export Tiled/],
  ["a.ldtk", ldtk, /LDtk/],
  ["a.json", { identifier: "Level_0", layerInstances: [] }, /LDtk/],
  ["a.json", { ogmoVersion: "3.4.0", layers: [] }, /Ogmo/],
  ["a.json", { asset: { version: "2.0" } }, /glTF file: .* \.gltf/],
  ["a.json", { tilecount: 4, tilewidth: 16 }, /Tiled tileset/],
  ["a.tsx", '<?xml version="1.0"?>\n<tileset/>', /Tiled tileset/],
  ["a.xml", "<!DOCTYPE html><html></html>", /web page/],
  ["a.gltf", tiled([]), /This is a Tiled map/],
  ["a.map", '// Game: Quake\n{\n"classname" "worldspawn"\n}', /Quake map/],
  ["a.txt", `# Blender\r\n${slab(0, 0, 4, 4)}`, /OBJ mesh: .* \.obj/],
  ["a.obj", Buffer.from("Kaydara FBX Binary  \0\x1a\0\xff", "latin1"), /FBX file: export/],
  ["a.glb", "version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
  ["a.json", '{\n "name": "a // b",\n // walls\n "layers": []\n}', /Line 3: \/\/ begins a comment/],
])("a file of another kind is named as such (%#)", async (name, content, cause) => {
  expect(await refusal(load(name, content))).toMatch(cause);
});
