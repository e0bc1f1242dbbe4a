import type { World } from "../actors/world.ts";

export type MatchView = object;
export const matchView: (world: World) => MatchView | undefined = () => undefined;
