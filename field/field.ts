import type Flatbush from "flatbush";
import RBush from "rbush";
import type { Settings } from "../model/settings.ts";
import type { Obstacle } from "../model/terrain.ts";
import type { Troops } from "../model/troops.ts";
import type { Pose, Vec } from "../model/vec.ts";
import type { Anchor } from "./movement/anchor.ts";
import { Claims } from "./movement/claims.ts";
import { Contacts } from "./movement/contact-list.ts";
import type { FoundPath, Ground } from "./navigation/ground.ts";
import { PathQueue } from "./navigation/path-queue.ts";
import { Relations } from "./relations.ts";
import { createUnits, type Units } from "./units/columns.ts";
import { Modifiers, type Adjustment } from "./units/modifier-table.ts";
import type { NeighbourGrid } from "./units/neighbour-grid.ts";
import type { UnitRecord } from "./units/record.ts";

/** What the field has to tell the actors. */
export type FieldReport =
  | { type: "pathFound" | "routeOutdated" | "reachedEnd" | "settled" | "turned" | "remounted"; squad: string }
  | { type: "blocked" | "mustWait" | "mayGo"; squad: string }
  /** Metres of width that a squad in a corridor has, from its rear to just ahead of it. */
  | { type: "roomAhead"; squad: string; width: number }
  | { type: "rerouted"; squad: string; obstacle: string }
  | { type: "teleported"; unit: string; from: Vec; to: Vec };

/** Each side's squads, by where their centres are. */
export type SquadsBySide = Map<string, { anchors: Anchor[]; tree: Flatbush }>;

/** A cut-off member's own path. One that does not reach its goal is kept, so that it is not searched for again. */
export type DetourPath = FoundPath & {
  isCutOff: boolean;
  /** Only on a way round other units: where the leg to its first point began. */
  from?: Vec;
};

/** Everything that has a place on the ground. */
export class Field {
  /** Steps in a tick, and seconds in a step. The walker takes short steps, so that nobody passes through another. */
  readonly stepsPerTick: number;
  readonly seconds: number;
  /** The largest radius that any unit can have. */
  readonly widest: number;

  units: Units = createUnits(64);
  /** By row; null where a row is free. */
  records: (UnitRecord | null)[] = [];
  freeRows: number[] = [];
  readonly rows = new Map<string, number>();
  /** Rises whenever a unit comes or goes, or changes squad or side. */
  rosterVersion = 0;
  /** Rows whose unit has been replaced, or put somewhere else, since a host last read them all. Null until one has. */
  staleRows: Set<number> | null = null;
  /** Every unit, by where it stands. Null once anyone has moved. */
  unitGrid: NeighbourGrid | null = null;

  readonly anchors = new Map<string, Anchor>();
  nextSerial = 0;
  /** Null once any anchor has moved, changed side, or gained or lost members. */
  squadsBySide: SquadsBySide | null = null;
  /** Only these cost anything in a tick. */
  readonly awake = new Set<Anchor>();
  readonly asleep = new RBush<Anchor>();
  readonly relations = new Relations();
  readonly claims = new Claims(this.relations);
  readonly contacts = new Contacts();

  /** By squad, and by row: a long search for a squad does not hold up a member's short one. */
  readonly squadSearches: PathQueue<string>;
  readonly memberSearches: PathQueue<number>;
  readonly detours = new Map<number, DetourPath>();

  /** By row: the facings that a host's mover has reported. */
  readonly reportedFacings = new Map<number, Vec>();

  /** By side: a line through `at`, across `facing`, that its units do not walk over. A mode sets it anew before each move. */
  readonly edges = new Map<string, Pose>();

  readonly obstacles = new Map<string, Obstacle>();
  /** By row: the speed of the ground for which its speed limit was last worked out. It only saves work. */
  readonly groundSpeeds: number[] = [];
  readonly modifiers = new Modifiers();
  readonly adjustments = new Map<number, Adjustment>();
  readonly reports: FieldReport[] = [];

  constructor(
    readonly ground: Ground,
    readonly settings: Settings,
    readonly troops: Troops,
  ) {
    this.stepsPerTick = settings.movement === "builtin" ? Math.ceil(50 / settings.tickRate) : 1;
    this.seconds = 1 / (settings.tickRate * this.stepsPerTick);
    this.widest = Math.max(
      ...[...troops.values()].flatMap(({ onFoot, riding }) => [onFoot.radius, riding.radius]),
    );
    this.squadSearches = new PathQueue(ground);
    this.memberSearches = new PathQueue(ground);
  }
}
