import { clamp, mean, type Vec } from "../../model/vec.ts";
import type { Camera } from "./camera.ts";
import { NEUTRAL, rgb } from "./palette.ts";
import { Mark, type BattlefieldScene, type UnitFrame } from "./scene.ts";
import type { ShapeLayer } from "./shape-layer.ts";

const WHITE = 0xffffff;
/** Metres. */
const SLOT_RADIUS = 0.3;
const ARC_STEPS = 24;
/** Pixels. A shorter health bar could not be read. */
const SHORTEST_BAR = 5;

const opacityOf = (marks: number): number => (marks & Mark.fading ? 0.22 : marks & Mark.dimmed ? 0.5 : 1);

export function drawUnits(layer: ShapeLayer, units: UnitFrame): void {
  const { count, position, facing, radius, colour, marks } = units;
  // The player's own unit goes last, so that no crowd hides it.
  for (const own of [0, Mark.own]) {
    for (let unit = 0; unit < count; unit++) {
      const mark = marks[unit];
      if ((mark & Mark.own) !== own) continue;
      const mounted = mark & Mark.mounted;
      const tint = rgb(mark & Mark.fading ? NEUTRAL : colour[unit]);
      layer.style(tint, opacityOf(mark), radius[unit] * (mounted ? 0.7 : 1), mounted ? 0.7 : 0, own ? 2 : 0);
      layer.add(position[2 * unit], position[2 * unit + 1], facing[2 * unit], facing[2 * unit + 1]);
    }
  }
}

export function drawHealth(
  bars: ShapeLayer,
  { count, position, radius, health }: UnitFrame,
  { down, scale }: Pick<Camera, "down" | "scale">,
): void {
  if (!health) return;
  for (let unit = 0; unit < count; unit++) {
    const share = health[unit];
    const half = 1.2 * radius[unit];
    if (share >= 1 || half * scale < SHORTEST_BAR / 2) continue;
    const left = position[2 * unit] - half;
    const y = position[2 * unit + 1] - down * (1.4 * radius[unit] + 2 / scale);
    const thickness = clamp((half * scale) / 4, 2, 4);
    bars.style(0x000000, 0.7, thickness + 1);
    bars.add(left, y, left + 2 * half, y);
    bars.style(share > 0.6 ? 0xe9eff5 : share > 0.3 ? 0xffd84d : 0xff4d4d, 1, thickness);
    bars.add(left, y, left + 2 * half * share, y);
  }
}

export function drawSelection(rings: ShapeLayer, { count, position, radius, marks }: UnitFrame): void {
  for (let unit = 0; unit < count; unit++) {
    if (!(marks[unit] & Mark.selected)) continue;
    rings.style(WHITE, 0.85, radius[unit] * 1.3, 1, 0.2);
    rings.add(position[2 * unit], position[2 * unit + 1], 1.5);
  }
}

export function drawIntents(lines: ShapeLayer, { count, position, intent, colour, marks }: UnitFrame): void {
  if (!intent) return;
  for (let unit = 0; unit < count; unit++) {
    if (Number.isNaN(intent[2 * unit])) continue;
    lines.style(rgb(colour[unit]), 0.4 * opacityOf(marks[unit]), 1);
    lines.add(position[2 * unit], position[2 * unit + 1], intent[2 * unit], intent[2 * unit + 1]);
  }
}

export function drawSlots(rings: ShapeLayer, slots: ArrayLike<number>, opacity: number, fill: number): void {
  rings.style(WHITE, opacity, SLOT_RADIUS, 1, fill);
  for (let at = 0; at < slots.length; at += 2) rings.add(slots[at], slots[at + 1], 0.5);
}

export function drawFlags(rings: ShapeLayer, flags: BattlefieldScene["flags"]): void {
  for (const { at, radius, colour } of flags) {
    rings.style(rgb(colour), 0.7, radius, 1.5, 0.13);
    rings.add(at.x, at.y);
    rings.style(rgb(colour), 1, 0, 1.5);
    rings.add(at.x, at.y, 6.5);
    rings.style(rgb(colour), 1, 0, 1, 1);
    rings.add(at.x, at.y, 2.5);
  }
}

export function drawRoutes(
  lines: ShapeLayer,
  rings: ShapeLayer,
  { paths, teleports }: BattlefieldScene,
): void {
  function route(points: readonly Vec[], colour: number, gaps: number, endPixels: number): void {
    lines.style(rgb(colour), 0.8, 1.5, gaps);
    points.slice(1).forEach((to, step) => lines.add(points[step].x, points[step].y, to.x, to.y));
    const end = points.at(-1);
    rings.style(rgb(colour), 0.9, 0, 1.5, 0.3);
    if (end) rings.add(end.x, end.y, endPixels);
  }
  for (const { points, colour } of paths) route(points, colour, 0.4, 3.5);
  for (const { from, to, colour } of teleports) route(arc(from, to), colour, 0, 7);
}

/** A parabola that bows to one side by a fifth of its length. */
function arc(from: Vec, to: Vec): Vec[] {
  const middle = mean([from, to]);
  const half = { x: to.x - middle.x, y: to.y - middle.y };
  return Array.from({ length: ARC_STEPS + 1 }, (_, step) => {
    const along = (2 * step) / ARC_STEPS - 1;
    const bow = 0.4 * (1 - along * along);
    return { x: middle.x + half.x * along + half.y * bow, y: middle.y + half.y * along - half.x * bow };
  });
}
