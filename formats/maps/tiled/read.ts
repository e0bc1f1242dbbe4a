import { InputError } from "../../../model/input-error.ts";
import { quote } from "../../../model/text.ts";
import { kindOfDocument, KINDS } from "../../file-kinds.ts";
import { checkSize, type GridMap, toRows } from "../grid-map.ts";
import { isRelative, type ReadLinked } from "../linked-files.ts";
import type { TiledOptions } from "../options.ts";
import { chooseSpeeds } from "./choose-speeds.ts";
import { chooseWalls, type Level, listOf } from "./choose-walls.ts";
import { draw } from "./draw.ts";
import { listLayers } from "./layer-names.ts";
import { documentOf, followLinks, type Links } from "./links.ts";
import { contentReader, type Piece } from "./pieces.ts";
import { markReader } from "./properties.ts";
import { checkTiled, nameOf, type TiledLayer, type TiledMap } from "./schema.ts";
import { hasShapes, strokesOf, WALL } from "./strokes.ts";

/** A map cannot have any other kind of file read. */
const LINKED_ENDINGS = /\.(tsx|tsj|tx|tj|json|xml)$/i;

/** A Tiled map whose tilesets and templates are read as they are needed. */
export async function loadTiled(
  content: unknown,
  options: TiledOptions,
  readLinked: ReadLinked,
): Promise<GridMap> {
  const map = openMap(content);
  const links = followLinks(map);
  let step = links.next();
  while (!step.done) {
    const path = step.value;
    step = links.next(isRelative(path) && LINKED_ENDINGS.test(path) ? await readLinked(path) : undefined);
  }
  return gridOf(map, step.value, options);
}

/** A Tiled map whose tilesets and templates are at hand, by their paths from its folder. */
export function readTiled(
  content: unknown,
  options: TiledOptions,
  files: ReadonlyMap<string, unknown>,
): GridMap {
  const map = openMap(content);
  const links = followLinks(map);
  let step = links.next();
  while (!step.done) step = links.next(files.get(step.value));
  return gridOf(map, step.value, options);
}

function openMap(content: unknown): TiledMap {
  const document = documentOf(content);
  const kind = kindOfDocument(document);
  if (kind && kind !== KINDS.tiled) throw new InputError(`This is ${kind.name}: ${kind.fix}`);
  const map = checkTiled(document);
  if (map.orientation !== "orthogonal" && map.orientation !== "isometric") {
    throw new InputError(
      `The map is ${quote(map.orientation)}: only orthogonal and isometric maps are square grids`,
    );
  }
  if (!map.infinite) checkSize(map.width, map.height);
  return map;
}

function gridOf(map: TiledMap, links: Links, options: TiledOptions): GridMap {
  const { property, tileShapes, tileHeight, cellSize: tileWidth = 1, speedProperty = "speed" } = options;
  const markOf = markReader(listOf(property));
  const contentOf = contentReader(
    map,
    links,
    (shape) => tileShapes !== false && markOf([shape.properties])?.blocks !== false,
  );
  // In a tile layer, a tile that collides by its own property fills its cell, as in Phaser's Arcade physics.
  const usesShapes = ({ tile, object }: Piece): boolean =>
    Boolean(tile?.shapes.length && (object || tileShapes || !markOf([tile.properties])?.blocks));
  const level: Level = { map, links, markOf, contentOf, usesShapes };
  const walls = chooseWalls(level, options);
  const { fills, passedOver, speeds } = chooseSpeeds(level, speedProperty);
  const strokes = [
    ...strokesOf(level, fills),
    ...strokesOf(
      level,
      walls.map((wall) => ({ ...wall, value: WALL })),
    ),
  ];

  const isStretched =
    map.orientation === "orthogonal" && map.tilewidth !== map.tileheight && tileHeight === undefined;
  const oblong = `The tiles are ${map.tilewidth} × ${map.tileheight} pixels`;
  if (isStretched && strokes.some(hasShapes)) {
    throw new InputError(
      `${oblong}, so it is unclear how its shapes lie. Set the option tileHeight to ${(tileWidth * map.tileheight) / map.tilewidth} to keep them as they are drawn, or to ${tileWidth} if a tile is square on the ground`,
    );
  }
  const { cells, width, cellSize, origin } = draw(map, strokes, options);
  if (cells.every((cell) => cell === WALL)) {
    const layers = listLayers([...new Set(walls.map(({ layer }) => layer))]);
    throw new InputError(
      `The map has no walkable ground, as ${layers} covers every cell: set the layer option to the layer of walls`,
    );
  }
  const notes = [
    ...(walls.length === 0
      ? ["Walls: none"]
      : tally(walls, (what, { reason }) => `Walls: ${what}, by ${reason}`)),
    ...tally(fills, (what, { speed }) => `Speed ${speed}: ${what}`),
    ...tally(passedOver, (what) => `Not read: the property ${quote(speedProperty ?? "")} of ${what}`),
    ...tally(
      walls.filter(({ piece }) => piece.tile?.shapes.length && !usesShapes(piece)),
      (what) => `Not read: the collision shapes of ${what}, which tileShapes: true would use`,
    ),
    ...links.missing.map((path) => `Not read: ${quote(path)}, which is missing`),
    ...(isStretched ? [`${oblong}, and are taken as square on the ground`] : []),
    ...(cellSize < tileWidth || strokes.some(hasShapes) ? [`Drawn on cells of ${cellSize} m`] : []),
  ];
  return { rows: toRows(cells, width), cellSize, origin, speeds, notes };
}

/** A line for each layer and each different wording, such as `Walls: 4 tiles of layer "Ground", by its name`. */
function tally<Entry extends { layer: TiledLayer; piece: Piece }>(
  entries: Entry[],
  word: (what: string, entry: Entry) => string,
): string[] {
  const groups = new Map<string, { entry: Entry; count: number }>();
  for (const entry of entries) {
    const key = word(`${entry.layer.type} ${nameOf(entry.layer)}`, entry);
    groups.set(key, { entry, count: (groups.get(key)?.count ?? 0) + entry.piece.count });
  }
  return [...groups.values()].map(({ entry, count }) =>
    word(
      `${count} ${entry.piece.object ? "object" : "tile"}${count === 1 ? "" : "s"} of layer ${nameOf(entry.layer)}`,
      entry,
    ),
  );
}
