import fc from "fast-check";
import { expect, test } from "vitest";
import { tiledTerrain } from "../../hosts/maps/index.ts";
import { gridTerrain } from "../../index.ts";
import { ROWS, tiled, tileLayer, tmx } from "./files.ts";
import { at, objectLayer, shaped, tileset, wallBox } from "./shapes.ts";

const drawn = (objects, map?, options?) =>
  tiledTerrain(tiled([objectLayer("collision", objects)], map), options);
const oneTile = (gid, set, map?) =>
  tiledTerrain(
    tiled([tileLayer({ data: [0, 0, 0, 0, 0, gid, 0, 0, 0, 0, 0, 0] })], { tilesets: [set], ...map }),
  );
const corner = shaped(0, { x: 0, y: 0, width: 8, height: 4 });
const [X, Y, DIAGONAL] = [0x80000000, 0x40000000, 0x20000000];

test("a slanting palisade, at any angle and size, neither leaks nor swells by more than a cell", () => {
  const cases = fc.tuple(
    fc.integer({ min: 0, max: 179 }),
    fc.constantFrom(0, 1, 5),
    fc.constantFrom(0.5, 1, 2),
  );
  fc.assert(
    fc.property(cases, ([rotation, height, cellSize]) => {
      const [sin, cos] = [Math.sin, Math.cos].map((part) => part((rotation * Math.PI) / 180));
      const palisade = { x: 80 - 160 * cos, y: 80 - 160 * sin, width: 320, height, rotation };
      const terrain = drawn([palisade], { width: 10, height: 10 }, { cellSize });
      const point = (along, across) =>
        at(5 * cellSize + along * cos - across * sin, 5 * cellSize + along * sin + across * cos);
      const [near, far] = [-0.18, (height / 16) * cellSize + 0.18];
      for (let along = -2; along <= 2; along += 0.0731) {
        expect([near, far].map((across) => terrain.isWalkable(point(along, across)))).toEqual([true, true]);
        expect(terrain.raycast(point(along, near), point(along, far))).not.toBeNull();
      }
      expect(terrain.findPath(point(0, -1.5), point(0, 1.5), { radius: 0.1 })).toBeNull();
    }),
    { seed: 1, numRuns: 30, examples: [[[45, 0, 1]], [[90, 0, 1]], [[0, 0, 1]]] },
  );
});

test("a door that is off the grid stays open, unless the map is held to one cell for each tile", () => {
  const posts = [0, 46].map((x) => ({ x, y: 16, width: 18, height: 16 }));
  const ways = [{}, { cellsPerTile: 1 }].map((options) =>
    drawn(posts, {}, options).findPath(at(2, 0.5), at(2, 2.5)),
  );
  expect(ways.map((way) => way !== null)).toEqual([true, false]);
});

test("shapes that fill whole tiles give the same terrain as the tiles do", () => {
  const objects = [
    { x: 16.1, y: 0, width: 15.8, height: 32 },
    { x: 64, y: 16, width: 16, height: 16, rotation: 90 },
  ];
  expect(drawn(objects).id).toBe(gridTerrain(ROWS).id);
  expect(
    tiledTerrain(
      tiled([tileLayer()], {
        tilesets: [tileset([0, 1, 6].map((id) => shaped(id, { width: 16, height: 16 })))],
      }),
    ).id,
  ).toBe(drawn(objects).id);
});

test.each([
  [0, [1, 1, 1.5, 1.25]],
  [X, [1.5, 1, 2, 1.25]],
  [Y, [1, 1.75, 1.5, 2]],
  [X + Y, [1.5, 1.75, 2, 2]],
  [DIAGONAL, [1, 1, 1.25, 1.5]],
  [DIAGONAL + X, [1.75, 1, 2, 1.5]],
  [DIAGONAL + Y, [1, 1.5, 1.25, 2]],
  [DIAGONAL + X + Y, [1.75, 1.5, 2, 2]],
])("a tile's shape is flipped and turned with it (%#)", (flips, box) => {
  expect(wallBox(oneTile(1 + flips, tileset([corner])))).toEqual(box);
});

test.each([
  [{ tileheight: 32 }, [1, 0, 1.5, 0.25]],
  [{ tileoffset: at(16, -8) }, [2, 0.5, 2.5, 0.75]],
  [{ tilewidth: 32, tileheight: 32, tilerendersize: "grid" }, [1, 1, 1.25, 1.125]],
  [{ tiles: [{ ...corner, imagewidth: 16, imageheight: 24 }] }, [1, 0.5, 1.5, 0.75]],
  [{ tiles: [shaped(0, { x: 8, y: 0, width: 8, height: 4, rotation: 90 })] }, [1.25, 1, 1.5, 1.5]],
])("a tile's shape lies where its picture is drawn (%#)", (set, box) => {
  expect(wallBox(oneTile(1, tileset([corner], set)))).toEqual(box);
});

test.each([
  [{}, {}, [1, 1, 2, 2]],
  [{ width: 16, height: 16 }, { tileoffset: at(16, 0) }, [2, 1, 3, 2]],
  [{ width: 32, height: 32 }, { tiles: [corner] }, [1, 0, 2, 0.5]],
  [{ width: 32, height: 32, gid: 1 + X }, { tiles: [corner] }, [2, 0, 3, 0.5]],
  [{ rotation: 90 }, { tiles: [corner] }, [1.75, 2, 2, 2.5]],
  [{}, { tiles: [corner], objectalignment: "center" }, [0.5, 1.5, 1, 1.75]],
])("a tile object takes its size, offset and shapes from its tile (%#)", (object, set, box) => {
  expect(wallBox(drawn([{ gid: 1, x: 16, y: 32, ...object }], { tilesets: [tileset([], set)] }))).toEqual(
    box,
  );
});

test("on an isometric map an object is turned on the screen, and a tile's shape lies on its diamond", () => {
  const isometric = { orientation: "isometric", tilewidth: 32 };
  // Two tiles along x are (32, 16) pixels on the screen, and a quarter turn makes that (-16, 32).
  const line = { x: 0, y: 0, rotation: 90, polyline: [at(0, 0), at(32, 0)] };
  expect(wallBox(drawn([line], isometric))).toEqual([0, 0, 1.5, 2.5]);
  const grid = { orientation: "isometric", width: 32, height: 16 };
  const onGrid = tileset([corner], { tilewidth: 32, tileheight: 48, grid });
  const onPicture = tileset(
    [shaped(0, { x: 16, y: 32, polygon: [at(0, 0), at(8, 4), at(4, 6), at(-4, 2)] })],
    { tilewidth: 32, tileheight: 48 },
  );
  for (const set of [onGrid, onPicture]) {
    expect(wallBox(oneTile(1, set, isometric))).toEqual([1, 1, 1.5, 1.25]);
    expect(wallBox(drawn([{ gid: 1, x: 32, y: 32 }], { ...isometric, tilesets: [set] }))).toEqual([
      1, 1, 1.5, 1.25,
    ]);
  }
  expect(() => drawn([{ gid: 1 }], { ...isometric, tilesets: [tileset([])] })).toThrow(/upright tile/);
});

test("a capsule has round ends and straight sides", () => {
  const terrain = tiledTerrain(
    tmx('<objectgroup name="collision"><object width="64" height="32"><capsule/></object></objectgroup>'),
  );
  expect([at(0.1, 0.1), at(3.9, 1.9), at(1, 0.05), at(0.05, 1)].map(terrain.isWalkable)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("a layer's offset moves its tiles by less than a tile", () => {
  expect(wallBox(tiledTerrain(tiled([tileLayer({ offsetx: -8, offsety: 4 })])))).toEqual([
    0.5, 0.25, 3.5, 2.25,
  ]);
});

test("oblong tiles are asked about where there are shapes, and are otherwise square", () => {
  const square = [{ x: 32, y: 0, width: 32, height: 32 }];
  expect(() => drawn(square, { tilewidth: 32 })).toThrow(/32 × 16 pixels.*tileHeight to 0.5 .* or to 1 /);
  expect(wallBox(drawn(square, { tilewidth: 32 }, { tileHeight: 0.5 }))).toEqual([1, 0, 2, 1]);
  expect(wallBox(drawn(square, { tilewidth: 32 }, { tileHeight: 1 }))).toEqual([1, 0, 2, 2]);
  const tiles = tiled([tileLayer()], { tilewidth: 32 });
  expect([tiledTerrain(tiles).id, tiledTerrain(tiles).notes[1]]).toEqual([
    gridTerrain(ROWS).id,
    expect.stringMatching(/taken as square/),
  ]);
  expect(wallBox(tiledTerrain(tiles, { tileHeight: 0.75 }))).toEqual([1, 0, 4, 1.5]);
});

test("a large map draws its shapes on coarser cells, and says so", () => {
  const terrain = drawn([{ x: 1, y: 1, width: 5, height: 5 }], { width: 2_000, height: 4 });
  expect(terrain.notes.at(-1)).toBe("Drawn on cells of 0.5 m");
});
