import type { Part } from "../actors/part.ts";
import type { World } from "../actors/world.ts";

export const teamAiPart: (world: World) => Part = () => ({ name: "teamAi" });
