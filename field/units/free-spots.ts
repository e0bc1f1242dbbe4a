import { length, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import type { Units } from "./columns.ts";
import { NeighbourGrid } from "./neighbour-grid.ts";

/** Every unit by where it stands, in cells as wide as the two widest units side by side. */
export function unitGrid(field: Field): NeighbourGrid {
  if (field.unitGrid) return field.unitGrid;
  const { units, records, settings } = field;
  const cellSize = 2 * Math.max(settings.figures.footRadius, settings.figures.mountRadius);
  const grid = new NeighbourGrid().reset(units.x.length, units.x.length, cellSize);
  for (let row = 0; row < records.length; row++)
    if (records[row]) grid.insert(row, units.x[row], units.y[row]);
  return (field.unitGrid = grid);
}

/** Whether a disc at a point would overlap a unit in a grid, other than the one in the row `except`. */
export function isTaken(
  { x, y, radius: radii }: Units,
  grid: NeighbourGrid,
  at: Vec,
  radius: number,
  except = -1,
): boolean {
  for (let index = grid.gather(at.x, at.y) - 1; index >= 0; index--) {
    const row = grid.found[index];
    if (length(x[row] - at.x, y[row] - at.y) < radius + radii[row] - 1e-6 && row !== except) return true;
  }
  return false;
}

/** The nearest point where a disc is on the ground and clear of every unit, or null if there is none. */
export function freeSpot(field: Field, wanted: Vec, radius: number): Vec | null {
  const isFree = (at: Vec): boolean => !isTaken(field.units, unitGrid(field), at, radius);
  const start = field.ground.nearestSpot(wanted, radius);
  if (!start || isFree(start)) return start;
  for (const spot of field.ground.spotsAround(start, radius, 2 * radius + 0.05))
    if (isFree(spot)) return spot;
  return null;
}
