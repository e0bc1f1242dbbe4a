// Forty squads of 26 on public maps, beside the Detour crowd finding its own paths. MAPS names the maps' folder.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createBattle, type GridTerrain, type Vec } from "musterline";
import { loadMap } from "musterline/node";
import { Crowd, type NavMesh } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import { routesOf, type Route } from "../test/maps/routes.ts";
import { SPEED, TICKS_TIMED } from "./armies.ts";
import { meanTick } from "./crossing.ts";
import { AGENT } from "./detour.ts";
import { best, timed, type Row } from "./row.ts";

const FOLDER = process.env.MAPS ?? "../shared/maps";

/** Both have this many ticks to arrive: twice the longest route, and 20 s. */
const TICKS_ALLOWED = 60 * ((2 * 200) / SPEED + 20);

type Walk = { from: Vec; to: Vec };

const gap = (a: Vec, b: Vec): number => Math.hypot(a.x - b.x, a.y - b.y);

function ours(terrain: GridTerrain, routes: Route[]): { tick: number; arrived: number; walks: Walk[] } {
  const battle = createBattle({ terrain });
  routes.forEach(({ from }, index) =>
    battle.createSquad({ id: `s${index}`, side: "red", at: from, size: 26 }),
  );
  const starts = battle.units().map((unit) => unit.position);
  routes.forEach(({ to }, index) =>
    battle.command({ squad: `s${index}` }, { type: "move", to, speed: SPEED }),
  );
  const tick = meanTick(battle);
  battle.tick(TICKS_ALLOWED - TICKS_TIMED);
  const units = battle.units();
  const isThere = (squad: string | null): boolean => battle.squad(squad ?? "")?.order === null;
  const arrived = units.filter(
    ({ squad, position, intent }) => isThere(squad) && intent && gap(position, intent.position) < 0.5,
  ).length;
  return {
    tick,
    arrived,
    walks: units.map((unit, index) => ({ from: starts[index], to: unit.intent?.position ?? unit.position })),
  };
}

function meshOf(terrain: GridTerrain): NavMesh {
  const positions: number[] = [];
  const indices: number[] = [];
  terrain.toGrid().rows.forEach((row, z) => {
    for (const { index: x, 0: run } of row.matchAll(/\.+/g)) {
      const first = positions.length / 3;
      positions.push(x, 0, z, x, 0, z + 1, x + run.length, 0, z + 1, x + run.length, 0, z);
      indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
    }
  });
  const { navMesh } = generateSoloNavMesh(positions, indices, {
    cs: 0.25,
    ch: 0.2,
    walkableRadius: 1,
    maxEdgeLen: 48,
  });
  if (!navMesh) throw new Error("Recast could not build the map");
  return navMesh;
}

/** Each agent goes from where one of our units began to the slot where it ended. */
function theirs(terrain: GridTerrain, walks: Walk[]): { tick: number; arrived: number } {
  const navMesh = meshOf(terrain);
  const crowd = new Crowd(navMesh, { maxAgents: walks.length, maxAgentRadius: AGENT.radius });
  const agents = walks.map(({ from, to }) => {
    const agent = crowd.addAgent({ x: from.x, y: 0, z: from.y }, { ...AGENT, maxSpeed: SPEED });
    agent.requestMoveTarget({ x: to.x, y: 0, z: to.y });
    return agent;
  });
  const run = (ticks: number): void => {
    for (let tick = 0; tick < ticks; tick++) crowd.update(1 / 60);
  };
  const tick = timed(() => run(TICKS_TIMED)) / TICKS_TIMED;
  run(TICKS_ALLOWED - TICKS_TIMED);
  const arrived = agents.filter(
    (agent, index) => gap({ x: agent.position().x, y: agent.position().z }, walks[index].to) < 1,
  ).length;
  crowd.destroy();
  navMesh.destroy();
  return { tick, arrived };
}

export async function rows(): Promise<Row[]> {
  const result: Row[] = [];
  for (const map of ["den520d", "AR0046SR"]) {
    const file = join(FOLDER, `${map}.map`);
    if (!existsSync(file)) {
      console.error(
        `Skipped ${map}: set MAPS to a folder that holds ${map}.map and ${map}.map.scen, from Moving AI`,
      );
      continue;
    }
    const terrain = (await loadMap(file)) as GridTerrain;
    const routes = routesOf(file);
    const { arrived, walks } = ours(terrain, routes);
    const peer = theirs(terrain, walks);
    result.push({
      work: `1,040 units marching on ${map}: mean tick (${arrived} arrive)`,
      beside: `The Detour crowd with its own paths (${peer.arrived} arrive)`,
      ours: best(2, () => ours(terrain, routes).tick),
      theirs: peer.tick,
      unit: "ms",
      target: { atLeast: 5 },
      fault: arrived < peer.arrived ? "fewer arrive" : undefined,
    });
  }
  return result;
}
