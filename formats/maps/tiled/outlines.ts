import { InputError } from "../../../model/input-error.ts";
import { add, type Vec } from "../../../model/vec.ts";
import type { Piece } from "./pieces.ts";
import type { TiledLayer, TiledMap, TiledObject } from "./schema.ts";
import type { Tile } from "./tiles.ts";

/** A shape's edge. */
export type Outline = { corners: Vec[]; isClosed: boolean };

/** How a grid is drawn: a map's, or the one on which a tileset's collision shapes lie. */
type Projection = Pick<TiledMap, "orientation" | "tilewidth" | "tileheight">;

const ELLIPSE_CORNERS = 64;
const [FLIP_X, FLIP_Y, FLIP_DIAGONAL] = [0x80000000, 0x40000000, 0x20000000];

export const moved = ({ corners, isClosed }: Outline, move: (corner: Vec) => Vec): Outline => ({
  corners: corners.map(move),
  isClosed,
});

/** A layer's offset in tiles. */
export const shiftOf = ({ offsetx, offsety }: TiledLayer, map: TiledMap): Vec =>
  toTiles({ x: offsetx, y: offsety }, map);

/** An object's outlines in tiles, from its layer's corner. */
export function objectOutlines({ gid, tile }: Piece, object: TiledObject, map: TiledMap): Outline[] {
  const onScreen = gid === 0 ? [ownOutline(object, map)] : tileObjectOutlines(object, gid, tile, map);
  return onScreen.map((outline) => moved(placed(outline, object, map), (corner) => toTiles(corner, map)));
}

/** The collision shapes of a tile in a tile layer, in tiles from its cell's corner. */
export function cellOutlines(gid: number, tile: Tile, map: TiledMap): Outline[] {
  const cell = { x: map.tilewidth, y: map.tileheight };
  const size = tile.tileset.tilerendersize === "grid" ? cell : (tile.size ?? cell);
  // A tile's picture stands on the bottom left corner of the box round its cell.
  const foot = { x: map.orientation === "isometric" ? -cell.x / 2 : 0, y: cell.y };
  const toPicture = pictureOf(gid, tile, size);
  return shapesOf(tile, size).map((outline) =>
    moved(outline, (corner) => toTiles(add(foot, toPicture(corner)), map)),
  );
}

/** Pixels on the screen, from an object's coordinates. An isometric map gives those in tile heights along its grid. */
const toScreen = ({ x, y }: Vec, { orientation, tilewidth, tileheight }: Projection): Vec =>
  orientation === "isometric" ? { x: ((x - y) * tilewidth) / tileheight / 2, y: (x + y) / 2 } : { x, y };

function toTiles(pixels: Vec, { orientation, tilewidth, tileheight }: Projection): Vec {
  const [x, y] = [pixels.x / tilewidth, pixels.y / tileheight];
  return orientation === "isometric" ? { x: y + x, y: y - x } : { x, y };
}

/** Tiled turns an object on the screen, about its position. */
function placed(
  outline: Outline,
  { x = 0, y = 0, rotation = 0 }: TiledObject,
  projection: Projection,
): Outline {
  const at = toScreen({ x, y }, projection);
  const [sin, cos] = [Math.sin((rotation * Math.PI) / 180), Math.cos((rotation * Math.PI) / 180)];
  return moved(outline, (corner) => ({
    x: at.x + corner.x * cos - corner.y * sin,
    y: at.y + corner.x * sin + corner.y * cos,
  }));
}

/** A shape on the screen, from its own position and before it is turned. */
function ownOutline(object: TiledObject, projection: Projection): Outline {
  const { width = 0, height = 0, ellipse, capsule, polygon, polyline } = object;
  const radius = Math.min(width, height) / 2;
  const corners =
    polygon ??
    polyline ??
    (ellipse || capsule
      ? roundedBox(width, height, ellipse ? { x: width / 2, y: height / 2 } : { x: radius, y: radius })
      : box(width, height));
  return moved({ corners, isClosed: !polyline }, (corner) => toScreen(corner, projection));
}

const box = (width: number, height: number): Vec[] =>
  [0, 1, 3, 2].map((corner) => ({ x: (corner & 1) * width, y: (corner >> 1) * height }));

function roundedBox(width: number, height: number, radius: Vec): Vec[] {
  const steps = ELLIPSE_CORNERS / 4;
  return [0, 1, 2, 3].flatMap((quarter) => {
    const x = quarter === 0 || quarter === 3 ? width - radius.x : radius.x;
    const y = quarter < 2 ? height - radius.y : radius.y;
    return Array.from({ length: steps + 1 }, (_, step) => {
      const angle = ((quarter + step / steps) * Math.PI) / 2;
      return { x: x + radius.x * Math.cos(angle), y: y + radius.y * Math.sin(angle) };
    });
  });
}

function tileObjectOutlines(
  object: TiledObject,
  gid: number,
  tile: Tile | undefined,
  map: TiledMap,
): Outline[] {
  const size = { x: object.width || (tile?.size?.x ?? 0), y: object.height || (tile?.size?.y ?? 0) };
  const refuse = (cause: string): never => {
    throw new InputError(`Object ${object.id ?? "?"} ${cause}`);
  };
  if (size.x === 0 || size.y === 0)
    refuse("takes its size from a tileset that is missing: supply it, or embed it in the map");
  const shapes = tile ? shapesOf(tile, size) : [];
  if (shapes.length === 0 && map.orientation === "isometric") {
    refuse(
      "is an upright tile on an isometric map: give the tile a collision shape, or draw the ground that it blocks",
    );
  }
  const picture = tile?.size ?? size;
  const anchor = anchorOf(tile, map);
  const foot = { x: -anchor.x * size.x, y: (1 - anchor.y) * size.y };
  const toPicture = pictureOf(gid, tile, size);
  return (shapes.length > 0 ? shapes : [{ corners: box(picture.x, picture.y), isClosed: true }]).map(
    (outline) => moved(outline, (corner) => add(foot, toPicture(corner))),
  );
}

/** The point of a tile object that its position gives, as shares of its size. */
function anchorOf(tile: Tile | undefined, { orientation }: TiledMap): Vec {
  const { objectalignment: named = "unspecified" } = tile?.tileset ?? {};
  const alignment = named !== "unspecified" ? named : orientation === "isometric" ? "bottom" : "bottomleft";
  return {
    x: alignment.endsWith("left") ? 0 : alignment.endsWith("right") ? 1 : 0.5,
    y: alignment.startsWith("top") ? 0 : alignment.startsWith("bottom") ? 1 : 0.5,
  };
}

/** A tile's collision shapes, in pixels from the top left corner of its image. */
function shapesOf({ tileset: { grid }, shapes, size }: Tile, drawn: Vec): Outline[] {
  const isIsometric = grid?.orientation === "isometric";
  const projection = {
    orientation: grid?.orientation ?? "",
    tilewidth: grid?.width ?? 1,
    tileheight: grid?.height ?? 1,
  };
  // An isometric tileset's shapes lie on one diamond at the foot of the image.
  const origin = isIsometric ? { x: grid.width / 2, y: (size ?? drawn).y - grid.height } : { x: 0, y: 0 };
  return shapes.map((shape) =>
    moved(placed(ownOutline(shape, projection), shape, projection), (corner) => add(origin, corner)),
  );
}

/** Takes a point of a tile's image to the screen, from the bottom left corner of the box of `size` that it is drawn in. */
function pictureOf(gid: number, tile: Tile | undefined, size: Vec): (point: Vec) => Vec {
  const image = tile?.size ?? size;
  const { tileoffset = { x: 0, y: 0 }, fillmode } = tile?.tileset ?? {};
  const scale = { x: size.x / image.x, y: size.y / image.y };
  if (fillmode === "preserve-aspect-fit") scale.x = scale.y = Math.min(scale.x, scale.y);
  const turned = ({ x, y }: Vec): Vec => (gid & FLIP_DIAGONAL ? { x: y, y: x } : { x, y });
  const frame = turned(size);
  return (point) => {
    const { x, y } = turned({ x: (point.x - image.x / 2) * scale.x, y: (point.y - image.y / 2) * scale.y });
    return {
      x: frame.x / 2 + (gid & FLIP_X ? -x : x) + tileoffset.x * scale.x,
      y: -frame.y / 2 + (gid & FLIP_Y ? -y : y) + tileoffset.y * scale.y,
    };
  };
}
