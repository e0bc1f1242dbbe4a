import type { Part } from "../../actors/part.ts";
import type { World } from "../../actors/world.ts";

export const enlistedMode: (world: World) => Part[] = () => [];
