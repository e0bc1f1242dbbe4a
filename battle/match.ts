import type { World } from "../actors/world.ts";
import type { MatchView } from "../model/captain.ts";

export type { MatchView };
export const matchView: (world: World) => MatchView | undefined = () => undefined;
