import type { Handlers } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { addObstacle, removeObstacle } from "../../field/movement/obstacles.ts";
import { LIMITS } from "../../model/limits.ts";
import { accept, alreadyTaken, invalid, noSuch, overLimit } from "../../model/result.ts";

type Deps = Needs<"field" | "ids">;

/** Requests that block and clear ground. */
export function obstacleHandlers(deps: Deps): Handlers {
  const { field } = deps;
  const { obstacles } = field;
  return {
    addObstacle({ id, min, max }) {
      if (id !== undefined && obstacles.has(id)) return alreadyTaken("obstacle", id);
      if (!(min.x < max.x && min.y < max.y)) return invalid("max must be above min in both x and y");
      if (obstacles.size >= LIMITS.obstacles)
        return overLimit(`the battle is at the limit of ${LIMITS.obstacles} obstacles`);
      const obstacle = id ?? deps.ids.generate("obstacle", (taken) => obstacles.has(taken));
      addObstacle(field, { id: obstacle, min, max });
      return { ok: true, obstacle };
    },
    removeObstacle({ obstacle: id }) {
      const obstacle = obstacles.get(id);
      if (!obstacle) return noSuch("obstacle", id);
      removeObstacle(field, obstacle);
      return accept();
    },
  };
}
