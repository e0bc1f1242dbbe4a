import { checkSize, type GridMap } from "../maps/grid-map.ts";
import { createEncoder, decode } from "../state/bytes.ts";
import { packRuns, unpackRuns, type Runs } from "../state/runs.ts";

type Packed = Pick<GridMap, "cellSize" | "origin" | "speeds"> & {
  width: number;
  cells: Runs;
  heights?: Runs;
};

/** A map as a recording holds it. */
export const encodeGrid = ({ rows, heights, cellSize, origin, speeds }: GridMap): Uint8Array =>
  createEncoder(true).encode({
    cellSize,
    origin,
    ...(speeds && { speeds }),
    width: rows[0].length,
    cells: packRuns(new TextEncoder().encode(rows.join(""))),
    heights: heights && packRuns(heights),
  } satisfies Packed);

export function decodeGrid(bytes: Uint8Array): GridMap {
  const { width, cells, heights, cellSize, origin, speeds } = decode(bytes) as Packed;
  const text = new TextDecoder().decode(unpackRuns(cells));
  checkSize(width, text.length / width);
  const rows = Array.from({ length: text.length / width }, (_, row) =>
    text.slice(row * width, (row + 1) * width),
  );
  return {
    rows,
    cellSize,
    origin,
    ...(speeds && { speeds }),
    heights: heights && (unpackRuns(heights) as Float32Array),
    // The rows hold their cliffs already, and in format 1 heights made none.
    step: Infinity,
  };
}
