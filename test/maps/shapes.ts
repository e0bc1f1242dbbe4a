import { tiledTerrain } from "../../hosts/maps/index.ts";
import { tiled } from "./files.ts";

export const at = (x, y) => ({ x, y });
export const properties = (values) => ({
  properties: Object.entries(values).map(([name, value]) => ({ name, value })),
});
export const objectLayer = (name, objects, more?) => ({ type: "objectgroup", name, objects, ...more });
export const shaped = (id, ...objects) => ({ id, objectgroup: { objects } });
export const tileset = (tiles, more?) => ({ firstgid: 1, tilewidth: 16, tileheight: 16, tiles, ...more });
export const withTiles = (layers, tiles, options?) =>
  tiledTerrain(tiled(layers, { tilesets: [tileset(tiles)] }), options);

/** The least x and y of all a terrain's walls, and the greatest. */
export function wallBox(terrain) {
  const { rows, cellSize, origin } = terrain.toGrid();
  const walled = rows.filter((row) => row.includes("#"));
  return [
    origin.x + cellSize * Math.min(...walled.map((row) => row.indexOf("#"))),
    origin.y + cellSize * rows.findIndex((row) => row.includes("#")),
    origin.x + cellSize * Math.max(...walled.map((row) => row.lastIndexOf("#") + 1)),
    origin.y + cellSize * (rows.findLastIndex((row) => row.includes("#")) + 1),
  ];
}
