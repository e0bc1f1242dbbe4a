// Movers as a host might write them. Each takes a battle, and gives the function to call after every tick.
import { Crowd, init } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";

await init();

/** Calls `velocityOf(unit, own)` for each row, where `own` is that row's memory, and moves the unit so. */
const steered = (velocityOf) => (battle) => {
  const seconds = 1 / battle.settings.tickRate;
  const memory = [];
  return () => {
    const units = battle.bulk.read();
    for (let row = 0; row < units.rows; row++) {
      const [dx, dy] = [units.viaX[row] - units.x[row], units.viaY[row] - units.y[row]];
      const gap = Math.hypot(dx, dy);
      const share = units.shouldMove[row] && gap > 0 ? Math.min(units.speed[row], gap / seconds) / gap : 0;
      const own = (memory[row] ??= { x: 0, y: 0, past: [] });
      const { x, y } = velocityOf({ wanted: { x: dx * share, y: dy * share }, gap, seconds }, own);
      units.x[row] += x * seconds;
      units.y[row] += y * seconds;
    }
    battle.bulk.write(units);
  };
};

export const exact = steered(({ wanted }) => wanted);

export const stopsShort = (metres) => steered(({ wanted, gap }) => (gap > metres ? wanted : { x: 0, y: 0 }));

/** Does what it was asked some seconds ago. */
export const lags = (delay) =>
  steered(({ wanted, seconds }, { past }) =>
    past.push(wanted) * seconds > delay ? past.shift() : { x: 0, y: 0 },
  );

/** Changes its velocity by at most so many m/s², and so overshoots. */
export const heavy = (acceleration) =>
  steered(({ wanted, seconds }, own) => {
    const share = Math.min(1, (acceleration * seconds) / Math.hypot(wanted.x - own.x, wanted.y - own.y));
    own.x += (wanted.x - own.x) * share;
    own.y += (wanted.y - own.y) * share;
    return own;
  });

const corners = [-150, 0, -150, -150, 0, 150, 150, 0, 150, 150, 0, -150];
const { navMesh } = generateSoloNavMesh(corners, [0, 1, 2, 0, 2, 3], { cs: 2, ch: 0.2, walkableRadius: 0 });

/** The Detour crowd on a plain, with avoidance and separation on. Unless it `rests`, it ignores `shouldMove`. */
export const detourCrowd =
  ({ separationWeight, rests = true }) =>
  (battle) => {
    const { rows, x, y, radius } = battle.bulk.read();
    const crowd = new Crowd(navMesh, { maxAgents: rows, maxAgentRadius: 1 });
    const agents = Array.from({ length: rows }, (_, row) =>
      crowd.addAgent({ x: x[row], y: 0, z: y[row] }, { radius: radius[row], separationWeight }),
    );
    return () => {
      const units = battle.bulk.read();
      agents.forEach((agent, row) => {
        if (rests && !units.shouldMove[row]) return agent.requestMoveVelocity({ x: 0, y: 0, z: 0 });
        if (rests) agent.maxSpeed = units.speed[row];
        agent.requestMoveTarget({ x: units.intentX[row], y: 0, z: units.intentY[row] });
      });
      crowd.update(1 / battle.settings.tickRate);
      agents.forEach((agent, row) => ({ x: units.x[row], z: units.y[row] } = agent.position()));
      battle.bulk.write(units);
    };
  };
