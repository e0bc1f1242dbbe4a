import type { Part } from "./part.ts";
import type { World } from "./world.ts";

export const combatPart: (world: World) => Part = () => ({ name: "combat" });
