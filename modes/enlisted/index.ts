import type { Feature } from "../../actors/feature.ts";
import type { World } from "../../actors/world.ts";
import { ownUnitsPart } from "../../actors/squad/own-units.ts";
import { authorityPart } from "./authority.ts";
import type { Enlistments } from "./enlistment.ts";
import { joiningPart } from "./joining.ts";
import { stayBacksPart } from "./stay-backs.ts";
import { wavesPart } from "./waves.ts";
import { windowsPart } from "./retry-windows.ts";

/** Players serve in a lord's army, and are placed in it once it is there. */
export function enlistedMode(world: World): Feature[] {
  const enlistments: Enlistments = new Map();
  return [
    joiningPart(world, enlistments),
    windowsPart(world, enlistments),
    authorityPart(world, enlistments),
    ownUnitsPart(world),
    stayBacksPart(world),
    wavesPart(world),
  ];
}
