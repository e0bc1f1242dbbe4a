import type { Part } from "./part.ts";
import type { World } from "./world.ts";

export const tasksPart: (world: World) => Part = () => ({ name: "tasks" });
