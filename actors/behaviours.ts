import type { Part } from "./part.ts";
import type { World } from "./world.ts";

export const behavioursPart: (world: World) => Part = () => ({ name: "behaviours" });

export const checkBehaviour: (value: unknown, where: string) => import("xstate").AnyStateMachine = (value) =>
  value as never;
