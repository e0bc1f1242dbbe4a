/** What it costs to pair each row with each column. There are no more rows than columns. */
export type Costs = {
  rows: number;
  columns: number;
  /** Every cost, row after row, with Infinity for a pair that is ruled out. Null where points give them. */
  table: Float64Array | null;
  /** With no table, a cost is the dot product of these, which hold x and y in turn. */
  rowPoints: Float64Array;
  columnPoints: Float64Array;
  /** For each row, a column that costs it `discount` less, or -1. */
  favourite: Int32Array;
  discount: number;
  /** The cost of leaving each column empty. */
  idle: Float64Array;
  /** Each column's price, which the solver raises until every row holds the column that is cheapest for it. */
  price: Float64Array;
  /** Room for a guess at the prices. */
  guess: Float64Array;
};

/** In `rowOf`: a column that is still to be decided, and one that is to be left empty. */
const FREE = -1;
const IDLE = -2;

// Making typed arrays would cost a small squad more than solving it, so they are kept between calls.
let rowOf = new Int32Array(0);
let columnOf = new Int32Array(0);
/** In a search: each column's distance, the column whose holder reached it, and the columns, open ones first. */
let reach = new Float64Array(0);
let cameFrom = new Int32Array(0);
let queue = new Int32Array(0);

function reserve(columns: number): void {
  if (rowOf.length >= columns) return;
  rowOf = new Int32Array(columns);
  columnOf = new Int32Array(columns);
  reach = new Float64Array(columns);
  cameFrom = new Int32Array(columns);
  queue = new Int32Array(columns);
}

/**
 * Offers every open column to `row`, which was reached at `distance` through the column `held` (or starts the
 * search, with -1). Returns the place in the queue of the nearest open column.
 */
function relax(costs: Costs, row: number, held: number, distance: number, open: number): number {
  const { price, columnPoints: points } = costs;
  const idle = row === IDLE;
  const table = idle ? costs.idle : costs.table;
  const first = idle ? 0 : row * costs.columns;
  const x = table ? 0 : costs.rowPoints[2 * row];
  const y = table ? 0 : costs.rowPoints[2 * row + 1];
  const favourite = table ? -1 : costs.favourite[row];
  const fullPrice = favourite < 0 ? 0 : price[favourite];
  // Marking the price down for this one pass keeps a test out of the loop.
  if (favourite >= 0) price[favourite] -= costs.discount;

  const offset =
    held < 0
      ? 0
      : distance -
        price[held] -
        (table ? table[first + held] : x * points[2 * held] + y * points[2 * held + 1]);
  const columns = queue;
  const distances = reach;
  const from = cameFrom;
  const holders = rowOf;
  let least = Infinity;
  let nearest = -1;
  for (let place = 0; place < open; place++) {
    const column = columns[place];
    const cost = table ? table[first + column] : x * points[2 * column] + y * points[2 * column + 1];
    let span = cost + price[column] + offset;
    if (span < distances[column]) {
      distances[column] = span;
      from[column] = held;
    } else span = distances[column];
    if (span <= least && (span < least || holders[column] === FREE)) {
      least = span;
      nearest = place;
    }
  }
  if (favourite >= 0) price[favourite] = fullPrice;
  if (least === Infinity) throw new Error("The costs allow no assignment.");
  return nearest;
}

/** Moves a column from the open part of the queue to the closed part, and returns how many are still open. */
function close(place: number, open: number): number {
  const column = queue[place];
  queue[place] = queue[open - 1];
  queue[open - 1] = column;
  return open - 1;
}

/** Empty columns are all as near as the first of them that a search reaches. */
function closeIdle(distance: number, open: number): number {
  for (let place = open - 1; place >= 0; place--) {
    if (rowOf[queue[place]] !== IDLE) continue;
    reach[queue[place]] = distance;
    open = close(place, open);
  }
  return open;
}

/** Assigns one more row by the cheapest chain of moves that ends in a free column (Dijkstra's search). */
function assignRow(costs: Costs, newcomer: number): void {
  const { columns, price } = costs;
  for (let column = 0; column < columns; column++) {
    queue[column] = column;
    reach[column] = Infinity;
  }
  let open = columns;
  let row = newcomer;
  let column = -1;
  let distance = 0;
  do {
    const place = relax(costs, row, column, distance, open);
    column = queue[place];
    distance = reach[column];
    row = rowOf[column];
    open = close(place, open);
    if (row === IDLE) open = closeIdle(distance, open);
  } while (row !== FREE);

  for (let place = open; place < columns; place++) price[queue[place]] += distance - reach[queue[place]];
  for (; column >= 0; column = cameFrom[column]) {
    const mover = cameFrom[column] < 0 ? newcomer : rowOf[cameFrom[column]];
    rowOf[column] = mover;
    if (mover >= 0) columnOf[mover] = column;
  }
}

/** The column that is cheapest for a row, and of those that tie, a free one. */
function firstChoice(costs: Costs, row: number): number {
  const { columns, table, price, columnPoints: points } = costs;
  const holders = rowOf;
  const x = costs.rowPoints[2 * row];
  const y = costs.rowPoints[2 * row + 1];
  let choice = table ? -1 : costs.favourite[row];
  let least =
    choice < 0
      ? Infinity
      : x * points[2 * choice] + y * points[2 * choice + 1] + price[choice] - costs.discount;
  for (let column = 0; column < columns; column++) {
    const cost =
      (table ? table[row * columns + column] : x * points[2 * column] + y * points[2 * column + 1]) +
      price[column];
    if (cost <= least && (cost < least || holders[column] === FREE)) {
      least = cost;
      choice = column;
    }
  }
  return choice;
}

/**
 * Starts afresh, from the guessed prices or the plain ones, and assigns each row whose first choice is free.
 * Returns how many are left over, or Infinity as soon as that is more than `limit`.
 */
function assignFirstChoices(costs: Costs, guess: Float64Array | null, limit: number): number {
  const { rows, columns, price, idle } = costs;
  for (let column = 0; column < columns; column++) {
    price[column] = guess ? guess[column] : -idle[column];
    rowOf[column] = columnOf[column] = FREE;
  }
  let left = 0;
  for (let row = 0; row < rows; row++) {
    const column = firstChoice(costs, row);
    if (rowOf[column] === FREE) {
      rowOf[column] = row;
      columnOf[row] = column;
    } else if (++left > limit) return Infinity;
  }
  return left;
}

/** Starts from whichever prices leave fewer searches to do, and says whether those were the guess. */
function start(costs: Costs, guess: Float64Array | null): boolean {
  if (guess) {
    const left =
      costs.idle.lastIndexOf(Infinity, costs.columns - 1) >= 0
        ? Infinity
        : assignFirstChoices(costs, null, costs.rows / 8);
    if (left === 0) return false;
    if (assignFirstChoices(costs, guess, left - (costs.columns - costs.rows)) < Infinity) return true;
  }
  assignFirstChoices(costs, null, Infinity);
  return false;
}

/**
 * The column of each row in an assignment of least cost. The result is overwritten by the next call. Any finite
 * `guess` at the prices gives the optimum, and a good one gives it sooner. It is needed if an idle cost is Infinity.
 */
export function leastCost(costs: Costs, guess: Float64Array | null): Int32Array {
  reserve(costs.columns);
  const guessed = start(costs, guess);
  // Neighbours taken in turn each push the same long chain along again. Scattered rows find shorter ones.
  // The stride is a prime that does not divide the count, so it visits every row.
  const stride = costs.rows % 7919 === 0 ? 7907 : 7919;
  for (let turn = 0; turn < costs.rows; turn++) {
    const row = (turn * stride) % costs.rows;
    if (columnOf[row] === FREE) assignRow(costs, row);
  }
  // At plain prices the columns left free are already the best to leave empty.
  if (guessed) for (let spare = costs.rows; spare < costs.columns; spare++) assignRow(costs, IDLE);
  return columnOf;
}

/** Costs that are all zero, to be filled in. */
export const emptyCosts = (rows: number, columns: number): Costs => ({
  rows,
  columns,
  table: null,
  rowPoints: new Float64Array(2 * rows),
  columnPoints: new Float64Array(2 * columns),
  favourite: new Int32Array(rows),
  discount: 0,
  idle: new Float64Array(columns),
  price: new Float64Array(columns),
  guess: new Float64Array(columns),
});

/** A solver's answer as the slot of each unit, whichever of the two were its rows. */
export function slotOfEach(units: number, slots: number, columnOfRow: Int32Array): number[] {
  const result = new Array<number>(units).fill(-1);
  if (units <= slots) for (let unit = 0; unit < units; unit++) result[unit] = columnOfRow[unit];
  else for (let slot = 0; slot < slots; slot++) result[columnOfRow[slot]] = slot;
  return result;
}
