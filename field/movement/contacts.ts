import { length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { WARNING } from "./collisions.ts";
import type { Contacts } from "./contact-list.ts";
import { findCrowded } from "./crowding.ts";

/** Steps for which a list holds. Deaths end one early, every 12 steps in a fight at 60 Hz, so it divides that. */
export const CONTACT_STEPS = 6;

/** The most pairs that one unit adds, so that a thousand on one spot do not make half a million. */
const MOST_NEIGHBOURS = 96;

/** The same for a body among others that are far smaller. */
const MOST_SMALLER_NEIGHBOURS = 1024;

/** Units share a grid if their reaches differ by no more than this factor, as those of foot and horse do. */
const ONE_GRID = 2.5;

/** Lists the pairs again if the list has run out. */
export function updateContacts(field: Field): void {
  const { contacts, units } = field;
  if (contacts.reach.length < units.x.length) {
    contacts.reach = new Float32Array(units.x.length);
    contacts.firstClose = new Int32Array(units.x.length);
  }
  if (contacts.stepsLeft === 0) listPairs(field);
  contacts.stepsLeft--;
}

function listPairs(field: Field): void {
  const { contacts, units } = field;
  const { radius, speedLimit } = units;
  const { reach } = contacts;
  const seconds = CONTACT_STEPS * field.seconds;
  const { awake, asleep } = findCrowded(field, seconds);
  contacts.stepsLeft = CONTACT_STEPS;
  contacts.count = 0;
  let shortest = Infinity;
  let longest = 0;
  for (const rows of [...asleep, ...awake]) {
    for (let member = 0; member < rows.length; member++) {
      const row = rows[member];
      reach[row] = radius[row] + speedLimit[row] * seconds;
      if (reach[row] < shortest) shortest = reach[row];
      if (reach[row] > longest) longest = reach[row];
    }
  }
  let [standing, moving] = [asleep, awake];
  // Cells that are wide enough for a very large body would hold too many small ones, so the smallest go first.
  for (let most = ONE_GRID * shortest; most < longest; most *= ONE_GRID) {
    const smaller = (lists: number[][]): number[][] =>
      lists.map((rows) => rows.filter((row) => reach[row] <= most));
    const larger = (lists: number[][]): number[][] =>
      lists.map((rows) => rows.filter((row) => reach[row] > most));
    const isEmpty = !pairAlike(field, smaller(standing), smaller(moving), most);
    [standing, moving] = [larger(standing), larger(moving)];
    if (!isEmpty) for (const row of [...standing, ...moving].flat()) pairWithSmaller(field, row, most);
  }
  pairAlike(field, standing, moving, longest);
  keepThoseThatMayMeet(field, seconds);
}

/** Most neighbours stand or go the same way, and their weight keeps them from meeting before the next list. */
function keepThoseThatMayMeet({ contacts, units, seconds: step }: Field, seconds: number): void {
  const { x, y, radius, strideX, strideY, acceleration } = units;
  const { pairs, count } = contacts;
  const ahead = seconds + WARNING;
  let kept = 0;
  for (let pair = 0; pair < count; pair += 2) {
    const a = pairs[pair];
    const b = pairs[pair + 1];
    const dx = x[b] - x[a];
    const dy = y[b] - y[a];
    const differs = Math.abs(strideX[a] - strideX[b]) + Math.abs(strideY[a] - strideY[b]);
    // Either may be stopped short by a wall or a third.
    const stopped = Math.max(Math.abs(strideX[a]), Math.abs(strideY[a]));
    const closes =
      (differs * ahead + (stopped * seconds) / 2) / step +
      (acceleration[a] + acceleration[b]) * seconds * (seconds / 2 + WARNING);
    const within = radius[a] + radius[b] + closes;
    pairs[kept] = a;
    pairs[kept + 1] = b;
    kept += +(dx * dx + dy * dy < within * within) << 1;
  }
  contacts.count = kept;
}

/** Puts units of at most some reach in the grid, and pairs them. Returns whether there are any. */
function pairAlike(field: Field, asleep: number[][], awake: number[][], reach: number): boolean {
  const { contacts, units } = field;
  const members = [...asleep, ...awake].reduce((sum, rows) => sum + rows.length, 0);
  if (members === 0) return false;
  contacts.grid.reset(members, units.x.length, 2 * reach);
  // Those who sleep are only there to be found: no two of them need a pair.
  for (const rows of asleep) for (const row of rows) contacts.grid.insert(row, units.x[row], units.y[row]);
  for (const rows of awake) addPairs(field, rows);
  return true;
}

/** Pairs a row with those in the grid, whose reach is at most `theirs`. */
function pairWithSmaller({ contacts, units: { x, y } }: Field, row: number, theirs: number): void {
  const { reach } = contacts;
  const pairs = makeRoom(contacts, MOST_SMALLER_NEIGHBOURS);
  const full = contacts.count + 2 * MOST_SMALLER_NEIGHBOURS;
  contacts.grid.some({ x: x[row], y: y[row] }, reach[row] + theirs, (other) => {
    if (length(x[other] - x[row], y[other] - y[row]) >= reach[row] + reach[other]) return false;
    pairs[contacts.count++] = other;
    pairs[contacts.count++] = row;
    return contacts.count === full;
  });
}

/** The list of pairs, with room for so many more. */
function makeRoom(contacts: Contacts, more: number): Int32Array {
  if (contacts.pairs.length < contacts.count + 2 * more) {
    const larger = new Int32Array(Math.ceil(1.15 * contacts.count) + 2 * more);
    larger.set(contacts.pairs);
    contacts.pairs = larger;
  }
  return contacts.pairs;
}

/** Pairs each row with those already in the grid, and then puts it there. */
function addPairs({ contacts, units }: Field, rows: number[]): void {
  const { x, y } = units;
  const { grid, reach } = contacts;
  const { found } = grid;
  let count = contacts.count;
  const pairs = makeRoom(contacts, MOST_NEIGHBOURS * rows.length);
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const atX = x[row];
    const atY = y[row];
    const own = reach[row];
    const near = grid.gather(atX, atY);
    const full = count + 2 * MOST_NEIGHBOURS;
    for (let index = 0; index < near && count < full; index++) {
      const other = found[index];
      const dx = x[other] - atX;
      const dy = y[other] - atY;
      const within = own + reach[other];
      // Written whether it is kept or not, since a branch here is mispredicted half the time.
      pairs[count] = other;
      pairs[count + 1] = row;
      count += +(dx * dx + dy * dy < within * within) << 1;
    }
    grid.insert(row, atX, atY);
  }
  contacts.count = count;
}
