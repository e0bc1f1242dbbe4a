import { roomAt, type Corridor } from "./corridor.ts";

/** A stretch of a corridor that is too narrow for two squads abreast. Places are metres along the corridor. */
export type Narrows = {
  /** Where the funnel before it begins, where the gap itself does, and where the funnel after it ends. */
  from: number;
  mouth: number;
  to: number;
  /** The least, from one outermost member's centre to the other's. */
  width: number;
  /** Whether the squad has the right of way over those who come from the far side. */
  hasRight: boolean;
  /** How many squads have come through from the far side since one last went from this side. */
  passedOver: number;
  /** Whether it has yet to get past some who wait on the far side, and so keeps its files closed. */
  isContested: boolean;
  /** Set once the squad has closed its files for it. */
  hasClosed?: boolean;
};

/** The narrows of a corridor, first to last, for a squad of this half-width and with members of this radius. */
export function findNarrows(corridor: Corridor, halfWidth: number, radius: number): Narrows[] {
  const { step, start, goal } = corridor;
  const twoAbreast = 4 * halfWidth + 2 * radius + 0.3;
  const widths = Array.from({ length: Math.round(goal / step) + 1 }, (_, station) =>
    roomAt(corridor, station, halfWidth),
  );
  const tight = [...widths.keys()].filter((station) => widths[station] < twoAbreast);
  const isSeen = new Uint8Array(widths.length);
  const found: Narrows[] = [];
  for (const narrowest of tight.sort((a, b) => widths[a] - widths[b] || a - b)) {
    if (isSeen[narrowest]) continue;
    const width = widths[narrowest];
    const widest = Math.min(twoAbreast, width + 2 * (halfWidth + radius));
    let [first, last] = [narrowest, narrowest];
    while (widths[first - 1] < widest && !isSeen[first - 1]) first--;
    while (widths[last + 1] < widest && !isSeen[last + 1]) last++;
    // What runs on from a narrower stretch is only the way to that.
    const isApproach = isSeen[first - 1] === 1 || isSeen[last + 1] === 1;
    isSeen.fill(1, first, last + 1);
    if (isApproach || last * step < start) continue;
    const mouth = widths.findIndex((room, station) => station >= first && room < width + radius);
    found.push({
      from: first * step,
      mouth: mouth * step,
      to: last * step,
      width,
      hasRight: false,
      passedOver: 0,
      isContested: false,
    });
  }
  return found.sort((a, b) => a.from - b.from);
}
