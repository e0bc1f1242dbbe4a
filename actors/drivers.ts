import type { Part } from "./part.ts";
import type { World } from "./world.ts";

export const driversPart: (world: World) => Part = () => ({ name: "drivers" });
