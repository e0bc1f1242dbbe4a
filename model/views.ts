import type { Json } from "./data.ts";
import type { Order } from "./orders.ts";
import type { TroopName } from "./troops.ts";
import type { Vec } from "./vec.ts";

/** Where a unit should stand, how fast to go, which way to face, and whether to move. */
export type IntentView = {
  /** Its slot on the ground, or where a modifier or its player has sent it. */
  position: Vec;
  /** Metres a second. */
  speed: number;
  /** A unit vector. */
  facing: Vec;
  /** False once it has arrived, and until it is well off its place again. */
  shouldMove: boolean;
  /** The point to head for first, where a wall hides `position`. */
  via?: Vec;
  /** From its squad's definition and its modifiers. */
  tags?: string[];
};

/** One soldier. */
export type UnitView = {
  id: string;
  side: string;
  /** Its side, a colon and an index from 0 to 7. */
  formation: string;
  /** Null once it is detached, or while it waits to be dealt. */
  squad: string | null;
  /** The player whose own body this is. */
  peer: string | null;
  role: string;
  /** Its squad's id, a slash and an index. Null if it holds none. */
  slot: string | null;
  position: Vec;
  facing: Vec;
  /** Null until its squad has slots. */
  intent: IntentView | null;
  troop: TroopName;
  /** Its own and its role's. */
  tags: string[];
  /** Metres; its mount's while it rides. */
  radius: number;
  /** Metres a second; its mount's while it rides. A modifier that speeds it up raises this. */
  topSpeed: number;
  /** A mount that is not ridden stays where it was left. */
  mount: { id: string; position: Vec; ridden: boolean } | null;
  /** Metres above the plane, on terrain that has heights. */
  height?: number;
  /** From 0 to 1, with built-in combat or once the host has called `damage`. */
  health?: number;
  /** From 1 down to 0, while a companion who stays back fades out. */
  opacity?: number;
  /** The host's own. */
  data?: Json;
};

/** A squad, with its sub-formation. */
export type SquadView = {
  id: string;
  side: string;
  formation: string;
  /** The peer who commands it. */
  owner: string | null;
  /** Ids of units. */
  members: string[];
  /** Whether its members have slots. */
  state: "waitingForFormation" | "assigningSlots" | "active";
  /** Where its companions who stay back are on their way off the field. */
  stayBacks: "none" | "queued" | "removing";
  definition: string | null;
  troop: TroopName;
  tags: string[];
  shape: string;
  /** The mean of its slots as its shape laid them out. */
  centre: Vec;
  facing: Vec;
  /** The movement order in force, or the host's own order that it carries out. */
  order: Order | null;
  /** Orders that have not begun, first to last. */
  queue: Order[];
  /** False while it holds fire. */
  mayFire: boolean;
  /** Metres that its troop shoots, or null if it has no missiles. */
  missileRange: number | null;
  /** Whether the team AI leads it. */
  delegated: boolean;
  /** The way still to go. */
  path: Vec[];
  /** The first of `behaviours`. */
  behaviour?: string;
  /** Oldest first. */
  behaviours?: string[];
  /** The behaviour, or the host's order, that has taken control. Meanwhile, others' orders are refused. */
  controlledBy?: string;
  driver?: string;
  task?: string;
  /** The host's own. */
  data?: Json;
};

/** One of a side's eight bodies of troops. */
export type FormationView = {
  id: string;
  side: string;
  /** 0 to 3 are infantry, ranged, cavalry and horse archers. */
  index: number;
  /** Oldest first. */
  squads: string[];
  /** The unit that was appointed, or that of the one peer who owns every squad. */
  captain: string | null;
};

/** A player. */
export type PeerView = {
  id: string;
  side: string;
  /** The player's own body. */
  unit: string | null;
  /** Those that the player commands. */
  squads: string[];
  state: "admitted" | "spectating" | "placing" | "inRanks" | "commanding" | "fallen" | "disconnected";
  /** A captain that the battle plays itself. */
  ai?: boolean;
};

/** Narrows `squads()` and `units()`. Every field given must match. */
export type Query = {
  side?: string;
  /** Null matches what no peer owns. */
  owner?: string | null;
  /** On the squad, its definition or a member. */
  tag?: string;
  /** For a squad: any member has it. */
  role?: string;
  /** Within this many metres of a point; the nearest comes first. */
  near?: { at: Vec; within: number };
};

/** Where an order would leave one squad. */
export type Preview = {
  squad: string;
  centre: Vec;
  facing: Vec;
  slots: Vec[];
  path: Vec[];
  /** How many of the first points of `path` can be walked as they are. The rest are a sketch, but for the last. */
  exactPoints: number;
};
