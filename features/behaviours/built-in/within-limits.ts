import { LIMITS } from "../../../model/limits.ts";
import { clamp, type Vec } from "../../../model/vec.ts";

/** The nearest point that an order may name. */
export const withinLimits = ({ x, y }: Vec): Vec => ({
  x: clamp(x, -LIMITS.coordinate, LIMITS.coordinate),
  y: clamp(y, -LIMITS.coordinate, LIMITS.coordinate),
});
