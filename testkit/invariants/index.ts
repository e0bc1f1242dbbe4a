import type { Invariant } from "../invariant.ts";
import { finiteNumbers, nobodyInAWall, speedLimits } from "./units.ts";
import { bodiesKeepApart, nobodyShakes, weightLimits } from "./bodies.ts";
import { oneEndingARound, oneOwnerABot, teamCap } from "./captain.ts";
import { churnKeepsTroops, noRefill } from "./churn.ts";
import { hitsExplainWounds, onlyEnemiesFight } from "./combat.ts";
import { controlHolds } from "./control.ts";
import { noCompanionCaptain, onePlacement, stayBacks } from "./enlisted.ts";
import { noOrderLeaks, oneEndingAnOrder } from "./orders.ts";
import { noErrorLogged, refusalChangesNothing, restoreAgrees } from "./reliability.ts";
import { keepsToDefinition, oneSergeant } from "./roles.ts";
import {
  eventsAgree,
  mirrorsAgree,
  oneActivation,
  oneReleaseAnAcquire,
  oneSquadAUnit,
  oneUnitASlot,
} from "./squads.ts";
import { stopHolds } from "./stop.ts";

/** Checked by `Referee` itself: whatever a battle throws breaks this one. */
export const NOTHING_THROWS = { name: "nothing-throws", about: "No request, tick, view or restore throws." };

/** What holds in every battle, at every moment. */
export const invariants: readonly Invariant[] = [
  noErrorLogged,
  oneSquadAUnit,
  oneUnitASlot,
  keepsToDefinition,
  oneSergeant,
  mirrorsAgree,
  eventsAgree,
  oneActivation,
  oneReleaseAnAcquire,
  noOrderLeaks,
  oneEndingAnOrder,
  stopHolds,
  controlHolds,
  churnKeepsTroops,
  noRefill,
  oneOwnerABot,
  teamCap,
  oneEndingARound,
  onePlacement,
  noCompanionCaptain,
  stayBacks,
  finiteNumbers,
  nobodyInAWall,
  speedLimits,
  weightLimits,
  bodiesKeepApart,
  nobodyShakes,
  onlyEnemiesFight,
  hitsExplainWounds,
  refusalChangesNothing,
  restoreAgrees,
];
