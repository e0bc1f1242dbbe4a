import { dequal } from "dequal";
import type { Handlers } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { addObstacle, removeObstacle } from "../../field/movement/obstacles.ts";
import { LIMITS } from "../../model/limits.ts";
import { boxAround, polygonFault, withoutRepeats } from "../../model/outline.ts";
import { accept, alreadyTaken, invalid, noSuch, overLimit } from "../../model/result.ts";
import type { Outline } from "../../model/terrain.ts";

type Deps = Needs<"field" | "ids" | "publish" | "movement">;

/** A box or a polygon, or else what is wrong. A polygon may come with its box, as `battle.obstacles()` gives it. */
function readOutline({ min, max, points }: Partial<Outline>): Outline | string {
  if (!points) {
    if (!min || !max) return "give min and max for a box, or points for a polygon";
    return min.x < max.x && min.y < max.y ? { min, max } : "max must be above min in both x and y";
  }
  const corners = withoutRepeats(points);
  const fault = polygonFault(corners);
  if (fault) return `points ${fault}`;
  const box = boxAround(corners);
  if ((min || max) && !dequal({ min, max }, box)) return "give either min and max, or points";
  return { ...box, points: corners };
}

/** Requests that block and clear ground. */
export function obstacleHandlers(deps: Deps): Handlers {
  const { field } = deps;
  const { obstacles } = field;
  return {
    addObstacle({ id, ...given }) {
      if (id !== undefined && obstacles.has(id)) return alreadyTaken("obstacle", id);
      const outline = readOutline(given);
      if (typeof outline === "string") return invalid(outline);
      if (obstacles.size >= LIMITS.obstacles)
        return overLimit(`the battle is at the limit of ${LIMITS.obstacles} obstacles`);
      const obstacle = id ?? deps.ids.generate("obstacle", (taken) => obstacles.has(taken));
      deps.publish({ type: "obstacle.added", obstacle });
      addObstacle(field, { id: obstacle, ...outline });
      return { ok: true, obstacle };
    },
    removeObstacle({ obstacle: id }) {
      const obstacle = obstacles.get(id);
      if (!obstacle) return noSuch("obstacle", id);
      deps.publish({ type: "obstacle.removed", obstacle: id });
      removeObstacle(field, obstacle);
      deps.movement.retry();
      return accept();
    },
  };
}
