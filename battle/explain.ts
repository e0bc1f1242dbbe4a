import type { World } from "../actors/world.ts";

export const explain = (world: World, unit: string): string =>
  world.parts.flatMap((part) => part.explain?.(unit) ?? []).join("\n");
