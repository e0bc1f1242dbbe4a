import { toGround, type Pose, type Vec } from "../../model/vec.ts";

/** How far round a pose an arc goes. */
export type ArcRange = "besideAndBehind" | "allRound";

/** Points about `step` apart on a circle round a pose, from straight behind it outward on both sides. */
export function arc(pose: Pose, radius: number, step: number, range: ArcRange): Vec[] {
  // The turn is built from the tangent of its half, since engines round sines differently.
  const half = step / Math.sqrt(4 * radius * radius - step * step);
  const cos = (1 - half * half) / (1 + half * half);
  const sin = (2 * half) / (1 + half * half);
  const points = [toGround(pose, { x: 0, y: -radius })];
  let x = radius * sin;
  let y = -radius * cos;
  while (range === "allRound" ? x > 0 : y <= 0) {
    points.push(toGround(pose, { x, y }), toGround(pose, { x: -x, y }));
    const turned = x * cos - y * sin;
    y = x * sin + y * cos;
    x = turned;
  }
  return points;
}

/** The nearest `count` points beside and behind a pose that are `gap` apart, after the first `skipped`. */
export function clusterBehind(pose: Pose, gap: number, count: number, skipped: number): Vec[] {
  const points: Vec[] = [];
  for (let radius = gap; points.length < skipped + count; radius += gap)
    points.push(...arc(pose, radius, gap, "besideAndBehind"));
  return points.slice(skipped, skipped + count);
}
