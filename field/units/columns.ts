/** What a unit does instead of keeping to its slot. */
export const MoveOverride = {
  none: 0,
  /** Goes to (goalX, goalY) because it is steered, fetches its mount or has a modifier. */
  sent: 1,
  /** Stays wherever it is. */
  held: 2,
  /** Goes to (goalX, goalY) because combat says so. Either of the others comes first. */
  fighting: 3,
} as const;

/** Bits of `touching`. One who is no ally gives no ground, and so counts as a stander. */
export const Touching = { mover: 1, stander: 2 } as const;

/** Every unit's numbers, one row each. Lengths are metres. */
const KINDS = {
  x: Float64Array,
  y: Float64Array,
  radius: Float64Array,
  /** Its top speed, less what modifiers take off. */
  speedLimit: Float64Array,
  /** Metres a second squared, and radians a second. */
  acceleration: Float32Array,
  turnRate: Float32Array,
  /** Index into its anchor's offsets, or -1. */
  place: Int16Array,
  override: Uint8Array,
  goalX: Float64Array,
  goalY: Float64Array,
  intentX: Float64Array,
  intentY: Float64Array,
  intentSpeed: Float64Array,
  facingX: Float64Array,
  facingY: Float64Array,
  /** The facing that it is turning to. */
  lookX: Float64Array,
  lookY: Float64Array,
  shouldMove: Uint8Array,
  /** The step that it means to take. */
  stepX: Float64Array,
  stepY: Float64Array,
  /** The step that it last took, which its weight carries into the next. */
  strideX: Float32Array,
  strideY: Float32Array,
  /** Whether the built-in walker has it in motion. If not, it stands firm. */
  walking: Uint8Array,
  /** The share of its next step that it takes across its way as well, to get round someone. */
  sidestep: Float32Array,
  /** Reviews for which it will still turn sideways to pass allies. */
  squeezes: Uint8Array,
  touching: Uint8Array,
  /** The row, plus 1, of one who stood firm or came the other way at its last step; or 0. */
  blockedBy: Int32Array,
  /** Whether it heads for (viaX, viaY), because a wall hides its slot. */
  detouring: Uint8Array,
  viaX: Float32Array,
  viaY: Float32Array,
  /** How far it can go before it must look for walls again. */
  room: Float32Array,
  /** How far it has come along its squad's corridor. */
  along: Float32Array,
  /** Where it stood at the last review. */
  markX: Float32Array,
  markY: Float32Array,
  /** Seconds for which it has got nowhere. */
  stalled: Float32Array,
  /** How far from its place a host's mover left it, when it was allowed to stand. */
  shortfall: Float32Array,
};

export type Units = { [Column in keyof typeof KINDS]: (typeof KINDS)[Column]["prototype"] };

export const COLUMNS = Object.keys(KINDS) as (keyof Units)[];

export const createUnits = (rows: number): Units =>
  Object.fromEntries(COLUMNS.map((column) => [column, new KINDS[column](rows)])) as Units;

/** A copy with more rows. */
export function enlarge(units: Units, rows: number): Units {
  const larger = createUnits(rows);
  for (const column of COLUMNS) larger[column].set(units[column]);
  return larger;
}
