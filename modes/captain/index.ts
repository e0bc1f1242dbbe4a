import type { Feature } from "../../actors/feature.ts";
import type { World } from "../../actors/world.ts";
import { ownUnitsPart } from "../../actors/squad/own-units.ts";
import { admissionPart } from "./admission.ts";
import { aiCaptainsPart, type AiCaptains } from "./ai-captains.ts";
import { dealingPart } from "./dealing.ts";
import { deploymentPart } from "./deployment.ts";
import { flagsPart } from "./flags.ts";
import { roundsPart } from "./rounds.ts";
import { takeoverPart } from "./takeover.ts";

/** Two sides of captains, each commanding their own part of their side's troops. */
export function captainMode(world: World): Feature[] {
  const ai: AiCaptains = new Set();
  // A round's places are filled before its troops muster, so `rounds` comes before `deployment`.
  return [
    dealingPart(world),
    admissionPart(world, ai),
    roundsPart(world, ai),
    deploymentPart(world),
    flagsPart(world),
    takeoverPart(world),
    aiCaptainsPart(world, ai),
    ownUnitsPart(world),
  ];
}
