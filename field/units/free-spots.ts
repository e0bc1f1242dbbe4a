import { length, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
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

/** Whether a disc at a point would overlap a unit. */
function isTaken(field: Field, at: Vec, radius: number): boolean {
  const { x, y, radius: radii } = field.units;
  const grid = unitGrid(field);
  for (let index = grid.gather(at.x, at.y) - 1; index >= 0; index--) {
    const row = grid.found[index];
    if (length(x[row] - at.x, y[row] - at.y) < radius + radii[row] - 1e-6) return true;
  }
  return false;
}

/** The nearest point where a disc is on the ground and clear of every unit, or null if there is none. */
export function freeSpot(field: Field, wanted: Vec, radius: number): Vec | null {
  const start = field.ground.nearestSpot(wanted, radius);
  if (!start || !isTaken(field, start, radius)) return start;
  for (const spot of field.ground.spotsAround(start, radius, 2 * radius + 0.05)) {
    if (!isTaken(field, spot, radius)) return spot;
  }
  return null;
}
