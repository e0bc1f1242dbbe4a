import { gridTerrain, type Vec } from "../../index.ts";

/** Turns a point about the origin. */
export const turned = ({ x, y }: Vec, degrees: number) => {
  const angle = (degrees * Math.PI) / 180;
  return { x: x * Math.cos(angle) - y * Math.sin(angle), y: x * Math.sin(angle) + y * Math.cos(angle) };
};

/** A square of ground round the origin, whose walls are drawn by `isWall` and then turned by `degrees`. */
export function drawn(
  isWall: (at: Vec) => boolean,
  options: { degrees?: number; half?: number; cellSize?: number } = {},
) {
  const { degrees = 0, half = 50, cellSize = degrees % 90 === 0 ? 1 : 0.25 } = options;
  const cells = Array.from({ length: (2 * half) / cellSize }, (_, index) => (index + 0.5) * cellSize - half);
  const rows = cells.map((y) => cells.map((x) => (isWall(turned({ x, y }, -degrees)) ? "#" : ".")).join(""));
  return gridTerrain(rows, { cellSize, origin: { x: -half, y: -half } });
}

/** A wall along the x axis, 1 m thick, with a gate at the origin. */
export const wallWithGate =
  (width: number) =>
  ({ x, y }: Vec) =>
    y > 0 && y < 1 && Math.abs(x) > width / 2;
