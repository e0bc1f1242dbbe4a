import type { Part } from "../../actors/part.ts";
import type { World } from "../../actors/world.ts";
import { admissionPart } from "./admission.ts";
import { dealingPart } from "./dealing.ts";

/** Two sides of captains, each commanding their own part of their side's troops. */
export const captainMode = (world: World): Part[] => [admissionPart(world), dealingPart(world)];
