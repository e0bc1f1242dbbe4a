import { describe, expect, test } from "vitest";
import { base64, GIDS, load, picture, refusal, ROWS, tiled, tileLayer, tmx, tmxLayer } from "./files.ts";

describe("every layer format gives the same ground", () => {
  test.each(["", "zlib", "gzip"])("base64 %s", async (compression) => {
    const data = base64(GIDS, compression);
    expect(
      picture(await load("a.tmj", tiled([tileLayer({ encoding: "base64", compression, data })]))),
    ).toEqual(ROWS);
    expect(
      picture(await load("a.tmx", tmx(tmxLayer(`encoding="base64" compression="${compression}"`, data)))),
    ).toEqual(ROWS);
  });

  test("plain lists, CSV and XML", async () => {
    expect(picture(await load("a.json", tiled([tileLayer()])))).toEqual(ROWS);
    expect(picture(await load("a.tmx", tmx(tmxLayer('encoding="csv"', GIDS.join(",\n")))))).toEqual(ROWS);
    const tiles = GIDS.map((gid) => (gid ? `<tile gid="${gid}"/>` : "<tile/>")).join("\n");
    expect(picture(await load("a.tmx", tmx(tmxLayer("", tiles))))).toEqual(ROWS);
  });
});

test("an infinite map keeps its negative coordinates, and spans the chunks of all its layers", async () => {
  const chunk = (x, data) => ({ x, y: -3, width: 4, height: 3, data });
  const layers = [
    tileLayer({ data: undefined, chunks: [chunk(-4, GIDS)] }),
    tileLayer({ name: "grass", data: undefined, chunks: [chunk(0, GIDS)] }),
  ];
  const terrain = await load("a.tmj", tiled(layers, { infinite: true }));
  expect(terrain.bounds).toEqual({ min: { x: -4, y: -3 }, max: { x: 4, y: 0 } });
  expect(picture(terrain)).toEqual(ROWS.map((row) => `${row}....`));
  const xml = (x, name) =>
    tmxLayer('encoding="csv"', `<chunk x="${x}" y="-3" width="4" height="3">\n${GIDS}\n</chunk>`, name);
  expect((await load("a.tmx", tmx(xml(-4, "walls") + xml(0, "grass"), 1))).id).toBe(terrain.id);
  expect((await load("a.tmj", tiled(layers, { infinite: true }), { cellSize: 2 })).bounds.min).toEqual({
    x: -8,
    y: -6,
  });
});

test("a layer is found inside groups, by name or path, and is moved by their offsets", async () => {
  const layer = tmxLayer('encoding="csv"', GIDS, "ros&#233; &amp; thorn");
  const text = tmx(
    `<group name="keep" offsetx="16"><group name="yard" offsety="16">${layer}</group></group>`,
  );
  for (const name of ["rosé & thorn", "keep/yard/rosé & thorn", "keep", "yard"]) {
    expect(picture(await load("a.tmx", text, { layer: name }))).toEqual(["....", "..#.", "..#."]);
  }
});

test.each([
  ['x="16" y="0" width="32" height="16">', [".##.", "....", "...."]],
  ['x="20" y="0" width="2" height="30">', [".#..", ".#..", "...."]],
  ['x="32" y="0" width="32" height="16" rotation="90">', [".#..", ".#..", "...."]],
  ['x="16" y="32" width="16" height="16" gid="3">', ["....", ".#..", "...."]],
  ['x="0" y="0" width="48" height="16"><ellipse/>', ["###.", "....", "...."]],
  ['x="0" y="0"><polygon points="0,0 48,0 0,48"/>', ["###.", "##..", "#..."]],
  ['x="0" y="8"><polyline points="0,0 56,0 56,32"/>', ["####", "...#", "...#"]],
  ['x="16" y="0"><polyline points="0,0 0,48"/>', [".#..", ".#..", ".#.."]],
  ['x="20" y="20"><point/>', ["....", "....", "...."]],
  ['x="0" y="0" width="40" height="16"><text>Gate</text>', ["....", "....", "...."]],
])("an object blocks the cells that it covers any part of: %s", async (object, rows) => {
  const text = tmx(`<objectgroup name="Collision"><object id="1" ${object}</object></objectgroup>`);
  expect(picture(await load("a.tmx", text, { cellsPerTile: 1 }))).toEqual(rows);
});

test("objects on an isometric map are measured in tile heights, and a tileset may align its own", async () => {
  const walls = (object) => [
    { type: "objectgroup", name: "walls", objects: [{ x: 16, y: 16, width: 32, height: 16, ...object }] },
  ];
  const isometric = tiled(walls({}), { orientation: "isometric", tilewidth: 32 });
  const aligned = tiled(walls({ gid: 1 }), { tilesets: [{ firstgid: 1, objectalignment: "topleft" }] });
  for (const map of [isometric, aligned])
    expect(picture(await load("a.tmj", map))).toEqual(["....", ".##.", "...."]);
});

test("a collision layer wins over walls, and several layers can be named", async () => {
  const corner = {
    type: "objectgroup",
    name: "collisions",
    objects: [{ x: 0, y: 32, width: 16, height: 16 }],
  };
  const map = tiled([tileLayer(), corner]);
  expect(picture(await load("a.json", map))).toEqual(["....", "....", "#..."]);
  expect(picture(await load("a.json", map, { layer: ["walls", "collisions"] }))).toEqual([
    ".#..",
    ".#.#",
    "#...",
  ]);
});

const packed = (data, compression = "zlib") => tiled([tileLayer({ encoding: "base64", compression, data })]);
const named = (...names) => tiled(names.map((name) => tileLayer({ name })));
const nested = (depth) => (depth === 0 ? tileLayer() : { type: "group", layers: [nested(depth - 1)] });

test.each([
  [named("grass", "trees"), /unclear which layer blocks.*"grass", "trees"/],
  [named("walls", "obstacles"), /unclear which layer blocks.*"walls", "obstacles"/],
  [named("a\u001b[2J"), /"a\\u001b\[2J"/],
  [tiled([tileLayer({ data: GIDS.slice(1) })]), /"walls" has 11 tiles/],
  [tiled([tileLayer({ data: Array(12).fill(1) })]), /no walkable ground/],
  [tiled([tileLayer({ data: Array(12).fill("1") })]), /tile's number/],
  [tiled([tileLayer()], { width: 5000 }), /limit of 4096/],
  [
    tiled([tileLayer({ chunks: [0, 1e6].map((x) => ({ x, y: 0, width: 4, height: 3, data: GIDS })) })], {
      infinite: true,
    }),
    /limit of 4096/,
  ],
  [tiled([tileLayer()], { orientation: "hexagonal" }), /"hexagonal"/],
  [
    tiled([{ type: "objectgroup", name: "collision", objects: [{ id: 4, template: "rock.tx" }] }]),
    /Object 4 .* template "rock.tx", which is missing/,
  ],
  [tiled([nested(40)]), /limit of 32/],
  [packed("KLUv/Q==", "zstd"), /"zstd".*Tile Layer Format/],
  [packed("@@"), /base64/],
  [packed(base64(GIDS, "zlib").slice(0, 16)), /cut short/],
  [packed(base64(new Uint32Array(1 << 22), "zlib")), /unpacks to more/],
  [{ name: "package" }, /not a map as Tiled saves it. At layers/],
])("a wrong Tiled map is refused with its cause (%#)", async (map, cause) => {
  expect(await refusal(load("wrong.json", map))).toMatch(cause);
});

test("a layer that is not there is refused with those that are", async () => {
  expect(await refusal(load("a.json", named("walls"), { layer: "Walls" }))).toMatch(
    /No layer is named "Walls".*"walls"/,
  );
});

test("XML entities are refused, and the DOCTYPE of an old Tiled is not", async () => {
  const withDoctype = (doctype) =>
    tmx(tmxLayer('encoding="csv"', GIDS)).replace("<map", `<!DOCTYPE map ${doctype}>\n<map`);
  expect(picture(await load("a.tmx", withDoctype('SYSTEM "map.dtd"')))).toEqual(ROWS);
  expect(await refusal(load("a.tmx", withDoctype('[<!ENTITY a "aa"><!ENTITY b "&a;&a;">]')))).toMatch(
    /entities/,
  );
});
