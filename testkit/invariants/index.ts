import type { Invariant } from "../moment.ts";
import { finiteNumbers, nobodyInAWall, speedLimits } from "./bodies.ts";
import { oneEndingARound, oneOwnerABot, teamCap } from "./captain.ts";
import { noCompanionCaptain, onePlacement, stayBacks } from "./enlisted.ts";
import { noOrderLeaks, oneEndingAnOrder } from "./orders.ts";
import { noErrorLogged, refusalChangesNothing, restoreAgrees } from "./reliability.ts";
import {
  eventsAgree,
  mirrorsAgree,
  oneActivation,
  oneReleaseAnAcquire,
  oneSquadAUnit,
  oneUnitASlot,
} from "./squads.ts";

/** The referee's own: it is blamed for whatever a battle throws. */
export const NOTHING_THROWS = { name: "nothing-throws", about: "No request, tick, view or restore throws." };

/** What holds in every battle, at every moment. */
export const invariants: readonly Invariant[] = [
  noErrorLogged,
  oneSquadAUnit,
  oneUnitASlot,
  mirrorsAgree,
  eventsAgree,
  oneActivation,
  oneReleaseAnAcquire,
  noOrderLeaks,
  oneEndingAnOrder,
  oneOwnerABot,
  teamCap,
  oneEndingARound,
  onePlacement,
  noCompanionCaptain,
  stayBacks,
  finiteNumbers,
  nobodyInAWall,
  speedLimits,
  refusalChangesNothing,
  restoreAgrees,
];
