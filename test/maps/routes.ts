import { readFileSync } from "node:fs";

const SQUADS = 40;

type Vec = { x: number; y: number };
export type Route = { from: Vec; to: Vec };

const gap = (a: Vec, b: Vec): number => Math.hypot(a.x - b.x, a.y - b.y);

/** Routes of 100 to 200 m from the map's own list, so that all are on the march while they are timed. */
export function routesOf(file: string): Route[] {
  const routes: Route[] = [];
  for (const line of readFileSync(`${file}.scen`, "utf8").trim().split("\n").slice(1)) {
    const [fromX, fromY, toX, toY, metres] = line.split("\t").slice(4).map(Number);
    const ends = [
      { x: fromX + 0.5, y: fromY + 0.5 },
      { x: toX + 0.5, y: toY + 0.5 },
    ];
    // The list's starts are bunched together, so every other route is marched backward.
    const route = { from: ends[routes.length % 2], to: ends[1 - (routes.length % 2)] };
    const isApart = routes.every(({ from, to }) => gap(from, route.from) > 5 && gap(to, route.to) > 5);
    if (metres >= 100 && metres <= 200 && isApart && routes.length < SQUADS) routes.push(route);
  }
  if (routes.length < SQUADS) throw new Error(`${file} has only ${routes.length} routes that suit`);
  return routes;
}
