import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tiledTerrain } from "../../hosts/maps/index.ts";
import { gridTerrain } from "../../index.ts";
import { folder, load, picture, refusal, ROWS, tiled, tileLayer, tmx, tmxLayer } from "./files.ts";
import { at, objectLayer, properties, shaped, tileset, wallBox, withTiles } from "./shapes.ts";

/** A layer that is filled row by row, each with one tile. */
const rows = (name, gids, more?) =>
  tileLayer({ name, data: gids.flatMap((gid) => Array(4).fill(gid)), ...more });
const blocked = (terrain) => picture(terrain).map((row) => (row === "####" ? 1 : row === "...." ? 0 : row));
const whole = { x: 0, y: 0, width: 16, height: 16 };
const strip = (row, more?) => ({ x: 0, y: 16 * row, width: 64, height: 16, ...more });
const colliding = [{ id: 1, ...properties({ collides: true }) }];

describe("properties", () => {
  test.each([
    { collides: true },
    { Solid: "true" },
    { ge_collide: true },
    { isBlocked: 1 },
    { walkable: false },
  ])("a tile with %o blocks in any layer, and a layer that is only named for walls is then art", (values) => {
    const terrain = withTiles(
      [rows("Ground", [1, 0x80000002, 1]), rows("Wall", [1, 0, 0])],
      [{ id: 1, ...properties(values) }],
    );
    expect(blocked(terrain)).toEqual([0, 1, 0]);
    expect(terrain.notes).toEqual([
      `Walls: 4 tiles of layer "Ground", by their property "${Object.keys(values)[0]}"`,
    ]);
  });

  test("tiles' properties are read from TMX", () => {
    const set =
      '<tileset firstgid="1"><tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>';
    expect(
      blocked(tiledTerrain(tmx(set + tmxLayer('encoding="csv"', rows("", [1, 2, 0]).data, "a")))),
    ).toEqual([0, 1, 0]);
  });

  test("tiles' properties are read as Tiled saved them before 1.2, and in a second tileset", () => {
    const old = { firstgid: 5, tileproperties: { 1: { collides: true } }, tiles: { 1: { type: "rock" } } };
    expect(blocked(tiledTerrain(tiled([rows("a", [2, 5, 6])], { tilesets: [old, tileset([])] })))).toEqual([
      0, 0, 1,
    ]);
  });

  test("every solid layer blocks, as does a solid group, but for a layer that says otherwise", () => {
    const [solid, open] = [true, false].map((value) => properties({ solid: value }));
    const group = {
      type: "group",
      name: "g",
      ...solid,
      layers: [rows("b", [0, 0, 1]), rows("c", [0, 2, 0], open)],
    };
    expect(blocked(withTiles([rows("a", [1, 0, 0], solid), group], colliding))).toEqual([1, 0, 1]);
  });

  test("a collision layer adds to the tiles that collide, and an empty one gives way to walls", () => {
    expect(
      blocked(withTiles([rows("a", [2, 1, 1]), objectLayer("Collision", [strip(2)])], colliding)),
    ).toEqual([1, 0, 1]);
    for (const empty of [
      objectLayer("Collision", [{ x: 1, y: 1, point: true }]),
      rows("Collision", [0, 0, 0]),
    ]) {
      expect(blocked(withTiles([rows("Walls", [1, 0, 0]), empty], []))).toEqual([1, 0, 0]);
      expect(withTiles([rows("art", [1, 0, 0]), empty], []).notes).toEqual(["Walls: none"]);
    }
  });

  test("an object's own property decides for it, and leaves a layer of walls as it is", () => {
    const things = objectLayer("things", [
      strip(1, properties({ collisionType: "Active" })),
      strip(2, properties({ collisionType: "Fixed" })),
    ]);
    expect(blocked(withTiles([rows("Walls", [1, 0, 0]), things], []))).toEqual([1, 0, 1]);
    const trigger = strip(1, properties({ collides: false }));
    expect(blocked(withTiles([objectLayer("collision", [strip(0), trigger])], []))).toEqual([1, 0, 0]);
  });

  test("the options take the place of what the map says", () => {
    const tiles = [...colliding, { id: 2, ...properties({ water: true }) }];
    const layers = [rows("a", [2, 3, 1]), rows("b", [0, 0, 1])];
    expect(blocked(withTiles(layers, tiles, { layer: "b" }))).toEqual([0, 0, 1]);
    expect(blocked(withTiles(layers, tiles, { property: "water", layer: "b" }))).toEqual([0, 1, 1]);
    expect(blocked(withTiles(layers, tiles, { layer: [] }))).toEqual([0, 0, 0]);
    expect(() => withTiles(layers, tiles, { property: "watre" })).toThrow(/Nothing .* "watre"/);
  });
});

describe("tiles with collision shapes", () => {
  const tiles = [shaped(1, whole)];

  test("block in any layer, and in a layer of walls they alone do", () => {
    expect(blocked(withTiles([rows("a", [1, 2, 1])], tiles))).toEqual([0, 1, 0]);
    expect(blocked(withTiles([rows("Walls", [1, 2, 0])], tiles))).toEqual([0, 1, 0]);
  });

  test("fill their cells if they also collide by a property, unless their shapes are asked for", () => {
    const both = [{ ...colliding[0], ...shaped(1, { width: 16, height: 4 }) }];
    const [plain, fine] = [{}, { tileShapes: true }].map((options) =>
      withTiles([rows("a", [1, 2, 1])], both, options),
    );
    expect([plain, fine].map(wallBox)).toEqual([
      [0, 1, 4, 2],
      [0, 1, 4, 1.25],
    ]);
    expect(plain.notes[1]).toMatch(/^Not read: the collision shapes of 4 tiles .* tileShapes/);
  });

  test("do not block outside the layers that are marked solid", () => {
    expect(
      blocked(withTiles([rows("a", [0, 2, 0]), rows("b", [1, 0, 0], properties({ solid: true }))], tiles)),
    ).toEqual([1, 0, 0]);
  });

  test.each(["Collision", "Walls"])(
    "beside a layer named %s are asked about, and both answers work",
    (name) => {
      const layers = [rows("Trees", [0, 2, 1]), rows(name, [1, 0, 0])];
      expect(() => withTiles(layers, tiles)).toThrow(/unclear.*"Trees" have collision shapes.*tileShapes/);
      expect(blocked(withTiles(layers, tiles, { tileShapes: true }))).toEqual([1, 1, 0]);
      expect(blocked(withTiles(layers, tiles, { layer: name }))).toEqual([1, 0, 0]);
    },
  );
});

describe("other files", () => {
  const tsx = `<tileset name="t" tilewidth="16" tileheight="16"><tile id="1">
    <objectgroup><object x="0" y="0" width="8" height="4"/></objectgroup></tile></tileset>`;
  const tx =
    '<template><tileset firstgid="7" source="../sets/t.tsx"/><object gid="8" width="32" height="32"/></template>';
  for (const name of ["sets", "templates", "levels"]) mkdirSync(join(folder, name));
  const files = {
    "sets/t.tsx": tsx,
    "sets/t.tsj": JSON.stringify(tileset([shaped(1, { width: 8, height: 4 })])),
    "sets/bad.tsx": tsx.slice(0, 80),
    "templates/rock.tx": tx,
    "templates/pond.tj": JSON.stringify({
      type: "template",
      object: { ellipse: true, width: 32, height: 32, ...properties({ solid: true }) },
    }),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const using = (source, name = "a") =>
    tmx(
      `<tileset firstgid="3" source="${source}"/>${tmxLayer('encoding="csv"', "3,0,0,0,0,4,0,0,0,0,0,0", name)}`,
    );
  const holding = (object) =>
    tmx(`<objectgroup name="things"><object id="4" ${object}</object></objectgroup>`);

  test.each(["../sets/t.tsx", "..\\sets\\t.tsj"])("the tileset %s is read", async (source) => {
    expect(wallBox(await load("levels/a.tmx", using(source)))).toEqual([1, 1, 1.5, 1.25]);
  });

  test("a template gives an object what it leaves out, with a tileset of its own", async () => {
    expect(
      wallBox(await load("levels/a.tmx", holding('template="../templates/rock.tx" x="16" y="48">'))),
    ).toEqual([1, 1, 2, 1.5]);
    const pond = await load(
      "levels/a.tmx",
      holding('template="../templates/pond.tj" x="0" y="0" width="64">'),
    );
    expect([wallBox(pond), pond.isWalkable(at(0.1, 0.1))]).toEqual([[0, 0, 4, 2], true]);
    const dry = holding(
      'template="../templates/pond.tj"><properties><property name="solid" value="false"/></properties>',
    );
    expect(await refusal(load("levels/a.tmx", dry))).toMatch(/unclear/);
  });

  test("in memory they are given by their paths", () => {
    const terrain = tiledTerrain(
      holding('template="templates/rock.tx" x="16" y="48">'),
      {},
      { "./templates/rock.tx": tx, "sets/t.tsx": JSON.parse(files["sets/t.tsj"]) },
    );
    expect(wallBox(terrain)).toEqual([1, 1, 2, 1.5]);
  });

  test("one that is missing is refused where it may matter, and noted where the layer is sure", async () => {
    for (const source of ["gone.tsx", "../sets", join(folder, "sets/t.tsx")]) {
      expect(await refusal(load("levels/a.tmx", using(source, "Walls")))).toMatch(
        /is missing, and it may say what blocks/,
      );
    }
    const terrain = await load("levels/a.tmx", using("gone.tsx", "Collision"));
    expect([picture(terrain), terrain.notes.at(-1)]).toEqual([
      ["#...", ".#..", "...."],
      'Not read: "gone.tsx", which is missing',
    ]);
    expect(await refusal(load("levels/a.tmx", holding('template="gone.tx">'), { layer: "things" }))).toMatch(
      /Object 4 .* "gone.tx"/,
    );
    expect(await refusal(load("levels/a.tmx", using("../sets/bad.tsx")))).toMatch(
      /In "..\/sets\/bad.tsx": .*cut short/,
    );
  });
});

describe("speed", () => {
  const speed = (value) => properties({ speed: value });
  const down = (terrain) => [0.5, 1.5, 2.5].map((y) => terrain.speedAt(at(2, y)));

  test("comes from a tile, its layer or an object, and the top layer decides", () => {
    const layers = [rows("mud", [1, 2, 1], speed(0.5)), objectLayer("road", [strip(2, speed("1.25"))])];
    const terrain = withTiles(layers, [{ id: 1, ...speed(0.25) }], { layer: [] });
    expect(down(terrain)).toEqual([0.5, 0.25, 1.25]);
    expect(terrain.notes).toContain('Speed 1.25: 1 object of layer "road"');
  });

  test("keeps the order of tile and object layers in TMX, and never opens a wall", () => {
    const of = (value) => `<properties><property name="speed" type="float" value="${value}"/></properties>`;
    const bridge = tmxLayer('encoding="csv"', "0,0,0,0,1,1,1,1,1,1,1,1", "bridge").replace(
      "<data",
      `${of(1)}<data`,
    );
    const walls = tmxLayer('encoding="csv"', "0,0,0,0,0,0,0,0,1,1,1,1");
    const terrain = tiledTerrain(
      tmx(`${walls}<objectgroup>${of(0.3)}<object width="64" height="48"/></objectgroup>${bridge}`),
    );
    expect([down(terrain).slice(0, 2), blocked(terrain)]).toEqual([
      [0.3, 1],
      [0, 0, 1],
    ]);
  });

  test("of a sprite, of a route or in pixels is not the ground's", () => {
    const route = { polyline: [at(0, 0), at(40, 40)], ...speed(2) };
    const layers = [
      tileLayer(),
      objectLayer("foes", [strip(0, speed(120)), strip(1, { gid: 1, ...speed(2) }), route]),
    ];
    const terrain = withTiles(layers, []);
    expect([terrain.id, terrain.notes[1]]).toEqual([
      gridTerrain(ROWS).id,
      'Not read: the property "speed" of 3 objects of layer "foes"',
    ]);
    expect(
      withTiles([tileLayer(), rows("clouds", [1, 1, 1], speed(2))], [], { speedProperty: null }).id,
    ).toBe(terrain.id);
  });
});
