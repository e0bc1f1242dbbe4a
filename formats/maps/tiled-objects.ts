import { InputError } from "../../model/input-error.ts";
import type { Vec } from "../../model/vec.ts";
import { fillPolygon } from "./scanline.ts";
import { type TiledMap, type TiledObject, tileNumber } from "./tiled-schema.ts";

/** An object's edge, in cells. */
export type ObjectOutline = { corners: Vec[]; isClosed: boolean };

const ELLIPSE_CORNERS = 64;
/** Cells. An object that reaches no further than this into a cell leaves it free. */
const TOLERANCE = 1e-3;

/** The outline of an object in a layer that is moved by `shift` cells. Points and text have none. */
export function outline(object: TiledObject, map: TiledMap, shift: Vec): ObjectOutline | undefined {
  if (object.template !== undefined) {
    throw new InputError(
      `Object ${object.id ?? "?"} takes its shape from a template in another file: detach it in Tiled, or export with "Detach templates"`,
    );
  }
  if (object.point || object.text !== undefined) return undefined;
  const corners = object.polygon ?? object.polyline ?? boxCorners(object, map);
  if (corners.length === 0) return undefined;
  const sin = Math.sin((object.rotation * Math.PI) / 180);
  const cos = Math.cos((object.rotation * Math.PI) / 180);
  // An isometric map measures objects in tile heights along both axes.
  const tileWidth = map.orientation === "isometric" ? map.tileheight : map.tilewidth;
  return {
    isClosed: !object.polyline,
    corners: corners.map(({ x, y }) => ({
      x: (object.x + x * cos - y * sin) / tileWidth + shift.x,
      y: (object.y + x * sin + y * cos) / map.tileheight + shift.y,
    })),
  };
}

function boxCorners({ width, height, ellipse, gid, id }: TiledObject, map: TiledMap): Vec[] {
  if (width === 0 && height === 0) return [];
  if (ellipse) {
    return Array.from({ length: ELLIPSE_CORNERS }, (_, corner) => {
      const angle = (corner / ELLIPSE_CORNERS) * 2 * Math.PI;
      return { x: ((1 + Math.cos(angle)) * width) / 2, y: ((1 + Math.sin(angle)) * height) / 2 };
    });
  }
  if (gid && map.orientation === "isometric") {
    throw new InputError(
      `Object ${id ?? "?"} is an upright tile on an isometric map: draw the ground it blocks as a shape`,
    );
  }
  const anchor = gid ? tileAnchor(gid, map) : { x: 0, y: 0 };
  return [0, 1, 3, 2].map((corner) => ({
    x: ((corner & 1) - anchor.x) * width,
    y: ((corner >> 1) - anchor.y) * height,
  }));
}

/** The point of a tile object that its position gives, as shares of its size. */
function tileAnchor(gid: number, { tilesets }: TiledMap): Vec {
  const named = tilesets.findLast(({ firstgid }) => firstgid <= tileNumber(gid))?.objectalignment;
  const alignment = named === undefined || named === "unspecified" ? "bottomleft" : named;
  return {
    x: alignment.endsWith("left") ? 0 : alignment.endsWith("right") ? 1 : 0.5,
    y: alignment.startsWith("top") ? 0 : alignment.startsWith("bottom") ? 1 : 0.5,
  };
}

/** Calls `run` for every cell that an outline covers any part of, so that a thin wall has no holes. */
export function cover(
  { corners, isClosed }: ObjectOutline,
  width: number,
  height: number,
  run: (row: number, from: number, to: number) => void,
): void {
  if (isClosed) fillPolygon(corners, width, height, run);
  const hasArea =
    isClosed && corners.some(({ x }) => x !== corners[0].x) && corners.some(({ y }) => y !== corners[0].y);
  // A line along the edge between cells takes those after it; a shape's edge there takes none.
  const end = (first: number, high: number): number =>
    Math.max(Math.ceil(high - TOLERANCE), hasArea ? first : first + 1);
  for (let index = isClosed ? 0 : 1; index < corners.length; index++) {
    const a = corners.at(index - 1) as Vec;
    const b = corners[index];
    const [upper, lower] = a.y <= b.y ? [a, b] : [b, a];
    const xAt = (y: number): number =>
      y <= upper.y
        ? upper.x
        : y >= lower.y
          ? lower.x
          : upper.x + ((y - upper.y) / (lower.y - upper.y)) * (lower.x - upper.x);
    const top = Math.floor(upper.y + TOLERANCE);
    const bottom = end(top, lower.y);
    for (let row = Math.max(0, top); row < Math.min(height, bottom); row++) {
      const enters = row === top ? upper.x : xAt(row);
      const leaves = row === bottom - 1 ? lower.x : xAt(row + 1);
      const left = Math.floor(Math.min(enters, leaves) + TOLERANCE);
      run(row, Math.max(0, left), Math.max(0, Math.min(width, end(left, Math.max(enters, leaves)))));
    }
  }
}
