/** A point or a direction on the ground plane, in metres. */
export type Vec = { x: number; y: number };

export const add = (a: Vec, b: Vec): Vec => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Vec, b: Vec): Vec => ({ x: a.x - b.x, y: a.y - b.y });
export const dot = (a: Vec, b: Vec): number => a.x * b.x + a.y * b.y;
export const length = (x: number, y: number): number => Math.sqrt(x * x + y * y);
export const distance = (a: Vec, b: Vec): number => length(a.x - b.x, a.y - b.y);
export const clamp = (value: number, low: number, high: number): number =>
  Math.min(high, Math.max(low, value));

/** The point `metres` from `from` along the unit vector `direction`. */
export const advance = (from: Vec, direction: Vec, metres: number): Vec => ({
  x: from.x + direction.x * metres,
  y: from.y + direction.y * metres,
});

/** The unit vector from one point to another, or `otherwise` where they all but coincide. */
export function direction(from: Vec, to: Vec, otherwise: Vec): Vec {
  const span = distance(from, to);
  return span < 1e-6 ? otherwise : { x: (to.x - from.x) / span, y: (to.y - from.y) / span };
}

/** The mean of one or more points. */
export function mean(points: readonly Vec[]): Vec {
  let x = 0;
  let y = 0;
  for (const point of points) {
    x += point.x;
    y += point.y;
  }
  return { x: x / points.length, y: y / points.length };
}

/** A place and a unit facing. In its frame y is ahead and x is across; `HAND` says to which side. */
export type Pose = { at: Vec; facing: Vec };

/** An offset in a pose's frame, as a point on the ground. */
export const toGround = ({ at, facing }: Pose, offset: Vec): Vec => ({
  x: at.x + offset.x * facing.y + offset.y * facing.x,
  y: at.y - offset.x * facing.x + offset.y * facing.y,
});

/** A point on the ground, as an offset in a pose's frame. */
export const toOffset = ({ at, facing }: Pose, point: Vec): Vec => ({
  x: (point.x - at.x) * facing.y - (point.y - at.y) * facing.x,
  y: (point.x - at.x) * facing.x + (point.y - at.y) * facing.y,
});
