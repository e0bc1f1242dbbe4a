import type { Needs } from "../actors/world.ts";
import type { Field } from "../field/field.ts";
import type { Positions } from "../model/driver.ts";
import { wrongState, type Result } from "../model/result.ts";
import { trackChanges } from "./changed-rows.ts";
import type { RequestPath } from "./request-path.ts";

/** Who is in each row. A unit keeps its row for life; null marks a free row, which a later unit may take. */
export type Roster = {
  /** Rises whenever a unit comes or goes, or changes squad or side. */
  readonly version: number;
  readonly ids: readonly (string | null)[];
  readonly squads: readonly (string | null)[];
  readonly sides: readonly (string | null)[];
};

/** A copy of every unit's numbers, by row. Lengths are metres, and a free row holds zeros. */
export type UnitArrays = {
  /** The length of each array. */
  readonly rows: number;
  /** That of the roster to which the rows belong. */
  readonly version: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** The facing of its intent. `peek` has the one that a host's mover reported instead, if there is one. */
  readonly facingX: Float64Array;
  readonly facingY: Float64Array;
  readonly radius: Float64Array;
  /** Where it should stand. Until it has an intent, that is where it appeared. */
  readonly intentX: Float64Array;
  readonly intentY: Float64Array;
  /** Metres a second. */
  readonly speed: Float64Array;
  /** 1 or 0. */
  readonly shouldMove: Uint8Array;
  /** The point to head for: the intent's `via` where a wall hides its position, and otherwise that position. */
  readonly viaX: Float64Array;
  readonly viaY: Float64Array;
};

type Vectors = { x: ArrayLike<number>; y: ArrayLike<number> };

/** Facings have a name of their own, so that what `read` gave can be written back without reporting any. */
type Report = Vectors & { facing?: Vectors };

/** Every unit at once, with no allocation for each. */
export type Bulk = {
  /** The roster's version, which costs nothing to read. */
  readonly version: number;
  /** Who is in each row. It is the same frozen object until the version changes. */
  roster(): Roster;
  /** Copies the units into arrays that the next `read` overwrites. Writing to them changes no battle. */
  read(): UnitArrays;
  /** The same for one who only watches: it has arrays of its own, and does not count as a read for `write`. */
  peek(): UnitArrays;
  /** The share of its health that each row's unit has left, in an array that the next call overwrites. */
  health(): Float64Array;
  /**
   * Gives a function that lists the rows whose unit has come or gone, changed squad, side, role or modifiers, had
   * its first intent, or mounted or dismounted since that function's last call.
   */
  trackChanges(): () => number[];
  /**
   * Reports every position, but for rows that have a new unit, or whose unit was teleported, since the last `read`.
   * With a `version`, such as that of `read`, it is refused if the roster has changed.
   */
  write(positions: Report & { version?: number }): Result;
};

type Columns = Omit<UnitArrays, "rows" | "version">;

const COPIED = ["x", "y", "facingX", "facingY", "radius", "intentX", "intentY", "shouldMove"] as const;

const createColumns = (rows: number): Columns =>
  ({
    ...Object.fromEntries(
      [...COPIED, "speed", "viaX", "viaY"].map((column) => [column, new Float64Array(rows)]),
    ),
    shouldMove: new Uint8Array(rows),
  }) as Columns;

function copyUnits({ units }: Field, into: Columns, rows: number): void {
  for (const column of COPIED) into[column].set(units[column].subarray(0, rows));
  const { intentSpeed, speedLimit, detouring } = units;
  const { speed, viaX, viaY } = into;
  viaX.set(into.intentX);
  viaY.set(into.intentY);
  for (let row = 0; row < rows; row++) {
    speed[row] = intentSpeed[row] < speedLimit[row] ? intentSpeed[row] : speedLimit[row];
    if (detouring[row] === 0) continue;
    viaX[row] = units.viaX[row];
    viaY[row] = units.viaY[row];
  }
}

function createReader(field: Field): () => UnitArrays {
  let columns = createColumns(0);
  return () => {
    const rows = field.records.length;
    // An array that the host has transferred to a worker is left with no length.
    if (Object.values(columns).some((column) => column.length !== rows)) columns = createColumns(rows);
    copyUnits(field, columns, rows);
    return { rows, version: field.rosterVersion, ...columns };
  };
}

function buildRoster({ records, rosterVersion: version }: Field): Roster {
  const list = (key: "id" | "squad" | "side"): readonly (string | null)[] =>
    Object.freeze(records.map((record) => record?.[key] ?? null));
  return Object.freeze({ version, ids: list("id"), squads: list("squad"), sides: list("side") });
}

/** The positions to write, with each stale row's own in the place of the host's. Those of the wrong length are left to be refused. */
function withoutStaleRows(
  { staleRows, units, records }: Field,
  { x, y, facing }: Report,
  rowsRead: number,
): Positions {
  const [facingX, facingY] = [facing?.x, facing?.y];
  const fits = x?.length === y?.length && (x?.length === rowsRead || x?.length === records.length);
  if (!staleRows?.size || !fits) return { x, y, facingX, facingY };
  const merge = (given: ArrayLike<number>, own?: Float64Array): number[] =>
    records.map((_, row) => (staleRows.has(row) ? (own?.[row] ?? 0) : given[row]));
  return {
    x: merge(x, units.x),
    y: merge(y, units.y),
    facingX: facingX && merge(facingX),
    facingY: facingY && merge(facingY),
  };
}

export function createBulk({ field, features }: Needs<"field" | "features">, path: RequestPath): Bulk {
  let health = new Float64Array(0);
  let rowsRead = 0;
  let roster: Roster | undefined;
  const [read, peek] = [createReader(field), createReader(field)];
  return {
    get version() {
      return field.rosterVersion;
    },
    roster: () => (roster?.version === field.rosterVersion ? roster : (roster = buildRoster(field))),
    read() {
      rowsRead = field.records.length;
      (field.staleRows ??= new Set()).clear();
      return read();
    },
    peek() {
      const units = peek();
      for (const [row, { x, y }] of field.reportedFacings) [units.facingX[row], units.facingY[row]] = [x, y];
      return units;
    },
    trackChanges: () => trackChanges(field),
    health() {
      if (health.length !== field.records.length) health = new Float64Array(field.records.length);
      health.fill(1);
      for (const feature of features) feature.readHealth?.(health);
      return health;
    },
    write: (positions) =>
      (positions?.version ?? field.rosterVersion) === field.rosterVersion
        ? path.submit(() => ({ type: "setPositions", ...withoutStaleRows(field, positions, rowsRead) }))
        : wrongState("units have come, gone or changed squad since these rows were read; read again"),
  };
}
