import type { Order } from "./orders.ts";
import type { TroopClass } from "./troops.ts";
import type { Vec } from "./vec.ts";

/** Where a unit should stand, how fast to go, which way to face, and whether to move. */
export type IntentView = {
  position: Vec;
  /** Metres a second. */
  speed: number;
  facing: Vec;
  shouldMove: boolean;
  /** The point to head for first, where a wall hides `position`. */
  via?: Vec;
  tags?: string[];
};

/** One soldier. */
export type UnitView = {
  id: string;
  side: string;
  formation: string;
  squad: string | null;
  /** The player whose own body this is. */
  peer: string | null;
  role: string;
  slot: string | null;
  position: Vec;
  facing: Vec;
  intent: IntentView | null;
  troop: TroopClass;
  tags: string[];
  radius: number;
  topSpeed: number;
  mount: { id: string; position: Vec; ridden: boolean } | null;
  /** Metres above the plane, on terrain that has heights. */
  height?: number;
  /** From 0 to 1, with built-in combat. */
  health?: number;
  /** From 1 down to 0, while a companion who stays back fades out. */
  opacity?: number;
};

/** A squad, with its sub-formation. */
export type SquadView = {
  id: string;
  side: string;
  formation: string;
  owner: string | null;
  members: string[];
  state: "waitingForFormation" | "assigningSlots" | "active";
  stayBacks: "none" | "queued" | "removing";
  definition: string | null;
  troop: TroopClass;
  tags: string[];
  shape: string;
  centre: Vec;
  facing: Vec;
  /** The movement order in force. */
  order: Order | null;
  queue: Order[];
  mayFire: boolean;
  delegated: boolean;
  /** The way still to go. */
  path: Vec[];
  behaviour?: string;
  driver?: string;
  task?: string;
};

/** One of a side's eight bodies of troops. `captain` is a unit. */
export type FormationView = {
  id: string;
  side: string;
  index: number;
  squads: string[];
  captain: string | null;
};

/** A player. */
export type PeerView = {
  id: string;
  side: string;
  unit: string | null;
  squads: string[];
  state: "admitted" | "spectating" | "placing" | "inRanks" | "commanding" | "fallen" | "disconnected";
  /** A captain that the battle plays itself. */
  ai?: boolean;
};

/** Narrows `squads()` and `units()`. Every field given must match. */
export type Query = {
  side?: string;
  owner?: string | null;
  tag?: string;
  role?: string;
  /** Within this many metres of a point; the nearest comes first. */
  near?: { at: Vec; within: number };
};

/** Where an order would leave one squad. */
export type Preview = { squad: string; centre: Vec; facing: Vec; slots: Vec[]; path: Vec[] };
