import { mean, type Vec } from "../model/vec.ts";
import type { Costs } from "./least-cost.ts";

/** Second moments of centred points, rounded out a little so that a straight line has an area. */
function spread(points: Float64Array, count: number): { xx: number; xy: number; yy: number; area: number } {
  let xx = 0;
  let xy = 0;
  let yy = 0;
  for (let at = 0; at < 2 * count; at += 2) {
    xx += points[at] * points[at];
    xy += points[at] * points[at + 1];
    yy += points[at + 1] * points[at + 1];
  }
  const margin = (xx + yy) * 1e-9 + 1e-30;
  xx = (xx + margin) / count;
  yy = (yy + margin) / count;
  xy /= count;
  return { xx, xy, yy, area: Math.sqrt(xx * yy - xy * xy) };
}

/**
 * The prices that would be exact if the columns were the rows, stretched: the linear map that carries one
 * covariance to the other. Most rows then want different columns from the start, however far the move.
 */
export function guessPrices({ rows, columns, rowPoints, columnPoints, guess }: Costs): Float64Array {
  const from = spread(rowPoints, rows);
  const to = spread(columnPoints, columns);
  const ratio = from.area / to.area;
  const norm =
    2 * Math.sqrt(from.xx * to.xx + 2 * from.xy * to.xy + from.yy * to.yy + 2 * from.area * to.area);
  const xx = (from.xx + ratio * to.yy) / norm;
  const xy = (from.xy - ratio * to.xy) / norm;
  const yy = (from.yy + ratio * to.xx) / norm;
  for (let column = 0; column < columns; column++) {
    const x = columnPoints[2 * column];
    const y = columnPoints[2 * column + 1];
    guess[column] = xx * x * x + 2 * xy * x * y + yy * y * y;
  }
  return guess;
}

/**
 * States half the squared distances as dot products of centred points, which keeps their precision far from the
 * origin. What is left over is the same along a row, and changes nothing, or along a column, and is its idle cost.
 */
export function setPoints(costs: Costs, rows: readonly Vec[], columns: readonly Vec[]): void {
  const { rowPoints, columnPoints, idle } = costs;
  costs.rows = rows.length;
  costs.columns = columns.length;
  const from = mean(rows);
  const to = mean(columns);
  for (let row = 0; row < rows.length; row++) {
    rowPoints[2 * row] = from.x - rows[row].x;
    rowPoints[2 * row + 1] = from.y - rows[row].y;
  }
  for (let column = 0; column < columns.length; column++) {
    const x = columns[column].x - to.x;
    const y = columns[column].y - to.y;
    columnPoints[2 * column] = x;
    columnPoints[2 * column + 1] = y;
    idle[column] = x * (from.x - to.x - x / 2) + y * (from.y - to.y - y / 2);
  }
}
