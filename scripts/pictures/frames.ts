import type { Battle, Box, Vec } from "../../index.ts";

/** What a picture shows of a battle: some ground, at some seconds of battle time. */
export type Shot = {
  battle: Battle;
  view: Box;
  seconds: number[];
  /** Frames in a row. */
  columns?: number;
  /** One colour for each side, in place of one for each squad. */
  bySide?: boolean;
  /** Whether each unit leaves a line where it has walked. */
  trails?: boolean;
  /** What happens on the way, by the second. */
  cues?: Record<number, () => unknown>;
};

const WIDTH = 1200;
const MARGIN = 8;
const COLOURS = ["#2563eb", "#dc2626", "#16a34a", "#d97706", "#7c3aed", "#0891b2", "#db2777"];

/** Metres: the side of the squares in which walls are drawn. */
const CELL = 0.25;

const point = ({ x, y }: Vec): string => `${+x.toFixed(1)} ${+y.toFixed(1)}`;

function walls({ terrain }: Battle, { min, max }: Box): string {
  let path = "";
  for (let y = min.y; terrain && y < max.y; y += CELL) {
    let start: number | undefined;
    for (let x = min.x; x <= max.x; x += CELL) {
      if (x < max.x && !terrain.isWalkable({ x: x + CELL / 2, y: y + CELL / 2 })) start ??= x;
      else if (start !== undefined) {
        path += `M${start} ${y}H${x}v${CELL}H${start}z`;
        start = undefined;
      }
    }
  }
  return `<path d="${path}" fill="#57534e"/>`;
}

function units({ battle, bySide }: Shot, colours: Map<string | null, string>): string {
  const shapes = battle.units().map(({ position: { x, y }, facing, radius, side, squad }) => {
    const key = bySide ? side : squad;
    if (!colours.has(key)) colours.set(key, COLOURS[colours.size % COLOURS.length]);
    const [cx, cy, dx, dy] = [x, y, facing.x * radius, facing.y * radius].map((metres) => +metres.toFixed(2));
    return `<circle cx="${cx}" cy="${cy}" r="${radius}" fill="${colours.get(key)}"/><path d="M${cx} ${cy}l${dx} ${dy}" stroke="#fff"/>`;
  });
  return `<g stroke-width="0.14">${shapes.join("")}</g>`;
}

/** Runs a shot's battle, and draws its frames side by side as an SVG. */
export function drawFrames(shot: Shot): string {
  const { battle, view, seconds, columns = seconds.length } = shot;
  const [across, down] = [view.max.x - view.min.x, view.max.y - view.min.y];
  const width = (WIDTH + MARGIN) / columns - MARGIN;
  const height = (width * down) / across;
  const ground = `<rect x="${view.min.x}" y="${view.min.y}" width="${across}" height="${down}" fill="#f5f5f0"/>${walls(battle, view)}`;
  const colours = new Map<string | null, string>();
  const trails = new Map<string, string[]>();
  const frames = seconds.map((second, index) => {
    while (battle.ticks < second * battle.settings.tickRate) {
      if (shot.trails && battle.ticks % 12 === 0)
        for (const { id, position } of battle.units())
          trails.set(id, [...(trails.get(id) ?? []), point(position)]);
      shot.cues?.[battle.ticks / battle.settings.tickRate]?.();
      battle.tick();
    }
    const lines = [...trails.values()].map((points) => `M${points.join("L")}`).join("");
    const [x, y] = [(index % columns) * (width + MARGIN), Math.floor(index / columns) * (height + MARGIN)];
    return [
      `<svg x="${x}" y="${y}" width="${width}" height="${height}" viewBox="${point(view.min)} ${across} ${down}">`,
      `<use href="#ground"/><path d="${lines}" fill="none" stroke="#a8a29e" stroke-width="0.06"/>${units(shot, colours)}</svg>`,
      `<text x="${x + 8}" y="${y + 20}" font-family="sans-serif" font-size="16" stroke="#f5f5f0" stroke-width="4" paint-order="stroke">${second} s</text>`,
    ].join("");
  });
  const total = Math.ceil(Math.ceil(seconds.length / columns) * (height + MARGIN) - MARGIN);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${total}"><defs><g id="ground" shape-rendering="crispEdges">${ground}</g></defs>${frames.join("")}</svg>`;
}
