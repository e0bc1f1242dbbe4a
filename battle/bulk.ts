import type { World } from "../actors/world.ts";
import type { RequestPath } from "./request-path.ts";

export type Bulk = object;
export const createBulk: (world: World, path: RequestPath) => Bulk = () => ({});
