/**
 * The index of the captain that each of `bots` goes to, or -1 where all squads are full. Those that hold
 * fewest are served first, so that counts come to differ by at most one.
 */
export function deal(
  held: readonly number[],
  bots: number,
  method: "roundRobin" | "blocks",
  most: number,
): number[] {
  const counts = [...held];
  const receivers: number[] = [];
  for (let level = Math.min(...counts); level < most && receivers.length < bots; level++) {
    for (let receiver = 0; receiver < counts.length && receivers.length < bots; receiver++) {
      if (counts[receiver] > level) continue;
      counts[receiver]++;
      receivers.push(receiver);
    }
  }
  if (method === "blocks") receivers.sort((a, b) => a - b);
  return receivers.concat(new Array<number>(bots - receivers.length).fill(-1));
}
