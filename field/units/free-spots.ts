import { length, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { NeighbourGrid } from "./neighbour-grid.ts";

/** Two riders side by side. Larger bodies are looked for in more cells. */
export const cellSizeOf = ({ settings: { figures } }: Field): number =>
  2 * Math.max(figures.footRadius, figures.mountRadius);

/** Every unit by where it stands. */
export function unitGrid(field: Field): NeighbourGrid {
  if (field.unitGrid) return field.unitGrid;
  const { units, records } = field;
  const grid = new NeighbourGrid().reset(units.x.length, units.x.length, cellSizeOf(field));
  for (let row = 0; row < records.length; row++)
    if (records[row]) grid.insert(row, units.x[row], units.y[row]);
  return (field.unitGrid = grid);
}

/** Whether a disc at a point would overlap a unit in a grid, other than the one in the row `except`. */
export function isTaken(
  { units: { x, y, radius: radii }, widest }: Field,
  grid: NeighbourGrid,
  at: Vec,
  radius: number,
  except = -1,
): boolean {
  return grid.some(
    at,
    radius + widest,
    (row) => length(x[row] - at.x, y[row] - at.y) < radius + radii[row] - 1e-6 && row !== except,
  );
}

/** The nearest point where a disc is on the ground and clear of every unit, or null if there is none. */
export function freeSpot(field: Field, wanted: Vec, radius: number): Vec | null {
  const isFree = (at: Vec): boolean => !isTaken(field, unitGrid(field), at, radius);
  const start = field.ground.nearestSpot(wanted, radius);
  if (!start || isFree(start)) return start;
  for (const spot of field.ground.spotsAround(start, radius, 2 * radius + 0.05))
    if (isFree(spot)) return spot;
  return null;
}
