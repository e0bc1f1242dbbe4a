import type { Field } from "../field.ts";
import { findCrowded } from "./crowding.ts";

/** Steps for which a list holds. Deaths end one early, every 12 steps in a fight at 60 Hz, so it divides that. */
export const CONTACT_STEPS = 6;

/** The most pairs that one unit adds, so that a thousand on one spot do not make half a million. */
const MOST_NEIGHBOURS = 96;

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
  let members = 0;
  let longestReach = 0;
  for (const { rows } of [...asleep, ...awake]) {
    members += rows.length;
    for (let member = 0; member < rows.length; member++) {
      const row = rows[member];
      reach[row] = radius[row] + speedLimit[row] * seconds;
      if (reach[row] > longestReach) longestReach = reach[row];
    }
  }
  if (members === 0) return;
  contacts.grid.reset(members, units.x.length, 2 * longestReach);
  // Those who sleep are only there to be found: no two of them need a pair.
  for (const { rows } of asleep)
    for (const row of rows) contacts.grid.insert(row, units.x[row], units.y[row]);
  for (const { rows } of awake) addPairs(field, rows);
}

/** Pairs each row with those already in the grid, and then puts it there. */
function addPairs({ contacts, units }: Field, rows: number[]): void {
  const { x, y } = units;
  const { grid, reach } = contacts;
  const { found } = grid;
  let count = contacts.count;
  if (contacts.pairs.length < count + 2 * MOST_NEIGHBOURS * rows.length) {
    const larger = new Int32Array(Math.ceil(1.15 * count) + 2 * MOST_NEIGHBOURS * rows.length);
    larger.set(contacts.pairs);
    contacts.pairs = larger;
  }
  const { pairs } = contacts;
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
