/**
 * Which hand each of `bots` goes to, or -1 where every hand is full. Those that hold fewest are served first, so
 * that counts come to differ by at most one.
 */
export function deal(
  held: readonly number[],
  bots: number,
  method: "roundRobin" | "blocks",
  most: number,
): number[] {
  const counts = [...held];
  const hands: number[] = [];
  for (let level = Math.min(...counts); level < most && hands.length < bots; level++) {
    for (let hand = 0; hand < counts.length && hands.length < bots; hand++) {
      if (counts[hand] > level) continue;
      counts[hand]++;
      hands.push(hand);
    }
  }
  if (method === "blocks") hands.sort((a, b) => a - b);
  return hands.concat(new Array<number>(bots - hands.length).fill(-1));
}
