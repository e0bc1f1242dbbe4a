import type Flatbush from "flatbush";
import RBush from "rbush";
import type { Settings } from "../model/settings.ts";
import type { Obstacle } from "../model/terrain.ts";
import type { Vec } from "../model/vec.ts";
import type { Anchor } from "./movement/anchor.ts";
import { Claims } from "./movement/claims.ts";
import { createContacts, type Contacts } from "./movement/contact-list.ts";
import type { FoundPath, Ground } from "./navigation/ground.ts";
import { PathQueue } from "./navigation/path-queue.ts";
import { createUnits, type Units } from "./units/columns.ts";
import { Modifiers, type Adjustment } from "./units/modifier-table.ts";
import type { NeighbourGrid } from "./units/neighbour-grid.ts";
import type { UnitRecord } from "./units/record.ts";

/** What the field has to tell the actors. */
export type FieldReport =
  | { type: "pathFound" | "routeOutdated" | "reachedEnd" | "settled" | "turned" | "remounted"; squad: string }
  /** Metres of width that a squad in a corridor has, from its rear to just ahead of it. */
  | { type: "roomAhead"; squad: string; width: number }
  | { type: "teleported"; unit: string; from: Vec; to: Vec };

/** Each side's squads, by where their centres are. */
export type SquadsBySide = Map<string, { anchors: Anchor[]; tree: Flatbush }>;

/** A cut-off member's own path. One that does not reach its goal is kept, so that it is not searched for again. */
export type DetourPath = FoundPath & { isCutOff: boolean };

/** Everything that has a place on the ground. */
export type Field = {
  readonly ground: Ground;
  readonly settings: Settings;
  /** Steps in a tick, and seconds in a step. The walker takes short steps, so that nobody passes through another. */
  readonly stepsPerTick: number;
  readonly seconds: number;

  units: Units;
  /** By row; null where a row is free. */
  records: (UnitRecord | null)[];
  freeRows: number[];
  readonly rows: Map<string, number>;
  /** Rises whenever a unit comes or goes, or changes squad or side. */
  rosterVersion: number;
  /** Rows whose unit has been replaced, or put somewhere else, since a host last read them all. Null until one has. */
  staleRows: Set<number> | null;
  /** Every unit, by where it stands. Null once anyone has moved. */
  unitGrid: NeighbourGrid | null;

  readonly anchors: Map<string, Anchor>;
  nextSerial: number;
  /** Null once any anchor has moved, changed side, or gained or lost members. */
  squadsBySide: SquadsBySide | null;
  /** Only these cost anything in a tick. */
  readonly awake: Set<Anchor>;
  readonly asleep: RBush<Anchor>;
  readonly claims: Claims;
  readonly contacts: Contacts;

  /** By squad, and by row: a long search for a squad does not hold up a member's short one. */
  readonly squadSearches: PathQueue<string>;
  readonly memberSearches: PathQueue<number>;
  readonly detours: Map<number, DetourPath>;

  readonly obstacles: Map<string, Obstacle>;
  readonly modifiers: Modifiers;
  readonly adjustments: Map<number, Adjustment>;
  readonly reports: FieldReport[];
};

export function createField(ground: Ground, settings: Settings): Field {
  const stepsPerTick = settings.movement === "builtin" ? Math.ceil(50 / settings.tickRate) : 1;
  return {
    ground,
    settings,
    stepsPerTick,
    seconds: 1 / (settings.tickRate * stepsPerTick),
    units: createUnits(64),
    records: [],
    freeRows: [],
    rows: new Map(),
    rosterVersion: 0,
    staleRows: null,
    unitGrid: null,
    anchors: new Map(),
    nextSerial: 0,
    squadsBySide: null,
    awake: new Set(),
    asleep: new RBush(),
    claims: new Claims(),
    contacts: createContacts(),
    squadSearches: new PathQueue(ground),
    memberSearches: new PathQueue(ground),
    detours: new Map(),
    obstacles: new Map(),
    modifiers: new Modifiers(),
    adjustments: new Map(),
    reports: [],
  };
}
