// The peer: the Detour crowd of recast-navigation, in its fastest set-up that keeps units apart.
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { Crowd, init, type NavMesh } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import { crossingBlocks, FILES, SPACING, SPEED, TICKS_TIMED } from "./armies.ts";
import { timed } from "./row.ts";

await init();

export const AGENT = { radius: 0.38, height: 2, maxAcceleration: 20, collisionQueryRange: 1, updateFlags: 0 };

function plain(half: number): NavMesh {
  const corners = [-half, 0, -half, -half, 0, half, half, 0, half, half, 0, -half];
  const { navMesh } = generateSoloNavMesh(corners, [0, 1, 2, 0, 2, 3], { cs: 2, ch: 0.2, walkableRadius: 0 });
  if (!navMesh) throw new Error("Recast could not build the plain");
  return navMesh;
}

/** Milliseconds of the Detour crowd's mean tick in the crossing. */
export function detourTick(units: number): number {
  const navMesh = plain(300);
  const crowd = new Crowd(navMesh, { maxAgents: units, maxAgentRadius: AGENT.radius });
  const random = xoroshiro128plus(1);
  random.jump();
  for (const { at, heading } of crossingBlocks(units)) {
    for (let member = 0; member < 25; member++) {
      // Agents that are exactly aligned jam head-on.
      const x = at.x + ((member % FILES) - 2) * SPACING + (uniformFloat64(random) - 0.5) * 0.1;
      const z = at.y + (Math.floor(member / FILES) - 2) * SPACING;
      crowd
        .addAgent({ x, y: 0, z }, { ...AGENT, maxSpeed: SPEED })
        .requestMoveVelocity({ x: 0, y: 0, z: heading * SPEED });
    }
  }
  const total = timed(() => {
    for (let tick = 0; tick < TICKS_TIMED; tick++) crowd.update(1 / 60);
  });
  crowd.destroy();
  navMesh.destroy();
  return total / TICKS_TIMED;
}
