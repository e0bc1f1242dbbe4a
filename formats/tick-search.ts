/** The index of the first entry at or after `tick`, in a list that is in order of tick. */
export function firstIndexAtTick(entries: readonly { tick: number }[], tick: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].tick < tick) low = middle + 1;
    else high = middle;
  }
  return low;
}
