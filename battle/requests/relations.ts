import type { Handlers } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { LIMITS } from "../../model/limits.ts";
import { accept, invalid, overLimit } from "../../model/result.ts";
import { quote } from "../../model/text.ts";

/** The request that makes two sides allies, neutrals or enemies. */
export const relationHandlers = ({ field, publish }: Needs<"field" | "publish">): Handlers => ({
  setRelation({ a, b, relation }) {
    const { relations } = field;
    if (relations.between(a, b) === relation) return accept();
    if (a === b) return invalid(`the side ${quote(a)} is always its own ally; name two sides`);
    if (relations.areEnemies(a, b) && relations.size >= LIMITS.relations)
      return overLimit(`the battle is at the limit of ${LIMITS.relations} pairs of allies and neutrals`);
    relations.set(a, b, relation);
    publish({ type: "relation.changed", a, b, relation });
    return accept();
  },
});
