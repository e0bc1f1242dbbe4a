import { NeighbourGrid } from "../units/neighbour-grid.ts";

/** Pairs of units that are near enough to touch before they are listed again. */
export type Contacts = {
  /** Rows, two by two. */
  pairs: Int32Array;
  count: number;
  /** Steps for which the list holds. Set it to 0 after moving anyone by other means than a step. */
  stepsLeft: number;
  readonly grid: NeighbourGrid;
  /** While listing, by row: a unit's radius and how far it can go before the next list. */
  reach: Float32Array;
  /** For one step, by row: how far others push a unit, and the share of its own step that it gives up. */
  pushX: Float32Array;
  pushY: Float32Array;
  brake: Float32Array;
  /** The share of its step that it takes to its right as well. */
  sidestep: Float32Array;
  /** For one step: chains of those who are very near a unit, as (row, index of the next or -1), and each chain's head. */
  readonly close: number[];
  firstClose: Int32Array;
};

export function createContacts(): Contacts {
  const none = new Float32Array(0);
  return {
    pairs: new Int32Array(256),
    count: 0,
    stepsLeft: 0,
    grid: new NeighbourGrid(),
    reach: none,
    pushX: none,
    pushY: none,
    brake: none,
    sidestep: none,
    close: [],
    firstClose: new Int32Array(0),
  };
}
