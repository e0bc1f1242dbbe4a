import type { Destination } from "../../model/orders.ts";
import type { SlotTerms } from "../../model/shape.ts";
import type { Obstacle } from "../../model/terrain.ts";
import type { Pose, Vec } from "../../model/vec.ts";
import type { Footprint } from "../../rules/footprint.ts";
import { extentOf, type Extent, type Offsets } from "../../rules/offsets.ts";
import type { Corridor } from "./corridor.ts";
import type { Narrows } from "./narrows.ts";

/** Where an anchor is to end up, and how it gets there. */
export type Route = {
  ordered: Destination;
  /** The nearest ground to what was ordered, or null until that has been searched for. */
  wanted: Vec | null;
  /** Where the squad goes, which is beside `wanted` if allies hold that. */
  to: Vec;
  facing: Vec | null;
  path: Vec[];
  /** Whether the path ends short of what was ordered. */
  fallsShort: boolean;
  bystanders: Bystander[];
  /** The neutrals that it has found on its goal, whom it heeds from then on at any distance. */
  noticed?: string[];
  /** Where `path` is only a leg: a sketch of the rest, and the metres before its end at which the next is searched for. */
  beyond?: { points: Vec[]; lead: number };
  /** Obstacles whose going has caused this search. */
  cleared?: Obstacle[];
};

/** A squad that stood near a route when it was planned, and is no enemy. `isWall` is false if the route must cross it. */
export type Bystander = { squad: string; print: Footprint; isWall: boolean };

/** How far an anchor has come along its route. */
export type March = {
  /** Null where the whole shape can go straight there. */
  corridor: Corridor | null;
  /** Metres come, and metres at which the anchor halts. */
  along: number;
  end: number;
  pace: number;
  /** Seconds for which it has waited for its members in vain. */
  waited: number;
  narrows: Narrows[];
  /** Metres to its right that it keeps for those who come the other way: now, and as soon as it can. */
  shift: number;
  wantedShift: number;
  /** The squad whose turn comes first, and the metres at which that has the anchor stop. */
  waitsFor: string | null;
  stopAt: number;
  /** Whether it does stop there. Only the effects of the `march` region set this. */
  isWaiting: boolean;
  passing?: Passing;
};

/** How a squad on a straight march draws aside for allies who come the other way. */
export type Passing = {
  /** Metres across that its slots move, the share of their width that they keep, and the seconds that this takes. */
  shift: number;
  scale: number;
  seconds: number;
  isWanted: boolean;
  /** From 0 to 1: how much of that time has gone, how much of the move is made, and how much the last step added. */
  phase: number;
  share: number;
  change: number;
};

/** A squad's place in the queue for a narrows. */
export type Turn = {
  /** The lower goes first. */
  ticket: number;
  /** Where it last made headway, and the seconds since then: free to go, and behind others who make none. */
  at: Vec;
  idled: number;
  locked: number;
};

/** How near the members are to slots that lie at the goal. */
export type Arrival = {
  /** The march that brought the slots there. Members who lag still follow its corridor. */
  after: March;
  /** The least that members' distances from their slots have added up to, and the seconds since then. */
  leastGap: number;
  waited: number;
  /** Seconds for which no member has had cause to move. */
  stood: number;
};

/** What a squad knows of the unit that it follows, its captain, as of its last look. */
export type Following = {
  unit: string;
  /** Metres wanted between the captain and the front rank. */
  gap: number;
  at: Vec;
  velocity: Vec;
  /** The spot that the captain has kept to, and for how many seconds. */
  spot: Vec;
  stood: number;
  /** Where the captain was when the squad last set off or was keeping up. */
  leftAt: Vec;
  /** How far the squad is from the captain, which gives it its place among other followers. */
  metres: number;
  /** The unit vector along which the captain comes, while the squad opens its files for them. */
  way: Vec | null;
};

const NO_SLOTS = new Float64Array(0);

/** A sub-formation on the field: a point that follows a path, with slots as offsets from it. */
export class Anchor {
  /** Its squad's. */
  id = "";
  /** Rises with each new anchor, and breaks ties. */
  serial = 0;
  side = "";
  /** Its members' rows, in the order of its squad's list of them. */
  rows: number[] = [];
  x = 0;
  y = 0;
  facingX = 0;
  facingY = 0;
  /** Metres a second, and the unit vector along which it goes. */
  speed = 0;
  travelX = 0;
  travelY = 0;
  /** The speed that it is changing to, and the metres a second squared at which it does. */
  wantedSpeed = 0;
  acceleration = 1;
  /** The work that its chart has started. Only the effects of the `march` region set and clear these. */
  route: Route | null = null;
  march: March | null = null;
  arrival: Arrival | null = null;
  /** It outlasts a march, so that a new order does not buy a new turn. */
  turn: Turn | null = null;
  /** The squad that blocked its last march, if one did. */
  stoppedBy: string | undefined = undefined;
  /** Whether its slots lie away from its centre, so that allies can use the narrows in which it stands. */
  standsAside: boolean | undefined = undefined;
  following: Following | null = null;

  /** The enemy squad that it chose for an order with no target. */
  quarry: string | null = null;
  /** Whether its order is a charge or an advance. */
  isAttacking = false;

  /** The slots as the shape laid them out, then any places where members without a slot trail. */
  layout: Offsets = NO_SLOTS;
  slotCount = 0;
  /** Null where the shape asks nothing of its members. */
  terms: SlotTerms[] | null = null;
  /** The layout as it lies on the ground or goes through a narrows. Often it is the same array: see `ownOffsets`. */
  offsets: Offsets = NO_SLOTS;
  extent: Extent = extentOf(NO_SLOTS);
  /** How many members the shape was laid out for, or 0 once they have changed. */
  laidOutFor = 0;
  spacing = 0;
  /** Of its widest member. */
  radius = 0;
  paceShare = 1;
  facesOut = false;
  /** The ground where it stands or will stand, which allies keep off. */
  claim: Footprint | null = null;

  arrivalRadius = 0;
  catchUpSpeed = Infinity;
  facesTravel = true;
  /** Whether the built-in walker moves its members. */
  walks = true;

  /** Steps since any member had cause to move. */
  quiet = 0;
  /** Seconds for which members who stand have been shoved, since it was last given anything to do. */
  shovedFor = 0;
  /** The same for members who have tried to get past others to their slots. */
  pressedFor = 0;
  /** Whether every member is exactly on its slot, so that none can touch another. */
  inStep = false;
  /** Whether any member has yet to face as it should. */
  isTurning = false;
  /** Whether its members, or their speeds, may have changed since its pace was set. */
  isPaceStale = true;
  /** Its speed when intents were last worked out in full. */
  aimedAt = 0;
  /** Whether its members are in the present list of contacts. */
  crowded = false;
  /** The box that its members cannot leave before contacts are listed again. */
  minX = 0;
  minY = 0;
  maxX = 0;
  maxY = 0;

  constructor(id: string, serial: number, side: string, { at, facing }: Pose) {
    Object.assign(this, { id, serial, side, x: at.x, y: at.y, facingX: facing.x, facingY: facing.y });
  }
}

/** Metres a second squared, and seconds to react, that a host's mover is counted on for. It may be far from nimble. */
const HOST_BRAKING = 0.8;
const HOST_REACTION = 0.3;

/** The speed from which a host's mover can stop within some metres. */
export function stoppingSpeed(metres: number): number {
  const lag = HOST_BRAKING * HOST_REACTION;
  return Math.sqrt(lag * lag + 2 * HOST_BRAKING * metres) - lag;
}

/** The share of its least nimble member's acceleration that a squad uses. Members keep the rest to dress their ranks. */
export const SQUAD_ACCELERATION = 0.6;

/** Metres in which an anchor can stop. */
export const brakingDistance = ({ speed, acceleration }: Anchor): number =>
  (speed * speed) / (2 * acceleration);

/** Metres by which a member must be ahead of its slot to wait for it. */
const FALLING_IN = 1;

/** Whether a member of a narrowed squad, at some metres along the corridor, is still ahead of its place in the column. */
export const isYetToFallIn = (
  { offsets, layout }: Anchor,
  march: March,
  along: number,
  place: number,
): boolean =>
  offsets[2 * place + 1] < layout[2 * place + 1] && along > march.along + offsets[2 * place + 1] + FALLING_IN;

/** Metres from its middle line to the outside of its flanks. */
export const halfWidthOf = ({ layout, radius }: Anchor): number => extentOf(layout).halfWidth + radius;

export const centreOf = (anchor: Anchor): Vec => ({ x: anchor.x, y: anchor.y });
export const facingOf = (anchor: Anchor): Vec => ({ x: anchor.facingX, y: anchor.facingY });
export const poseOf = (anchor: Anchor): Pose => ({ at: centreOf(anchor), facing: facingOf(anchor) });

export function setOffsets(anchor: Anchor, offsets: Offsets): void {
  anchor.offsets = offsets;
  anchor.extent = extentOf(offsets);
}

/** Its offsets, to be changed in place. */
export function ownOffsets(anchor: Anchor): Offsets {
  if (anchor.offsets === anchor.layout) anchor.offsets = anchor.layout.slice();
  return anchor.offsets;
}
