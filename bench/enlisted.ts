import { createBattle, type Battle } from "musterline";
import { FILES, SPACING } from "./armies.ts";
import { detourTick } from "./detour.ts";
import { best, timed, type Row } from "./row.ts";

const PLAYERS = 100;
const RETINUES = [0, 0, 0, 0, 0, 0, 20, 30, 40];

/** Ticks that are timed: the whole retry window, and the fading of those who stay back. */
const TICKS = 150;

/** An army of 10,000 that has spawned, 50 squads abreast, in the four classes. */
function army(): Battle {
  const battle = createBattle({ mode: "enlisted" });
  for (let squad = 0; squad < 400; squad++) {
    const row = Math.floor(squad / 50);
    const at = { x: ((squad % 50) - 24.5) * 10, y: -10 * row };
    const formation = Math.max(0, row - 4);
    battle.createSquad({ side: "lord", at, formation, size: 25, files: FILES, spacing: SPACING });
  }
  battle.start();
  battle.tick(200);
  return battle;
}

/** Milliseconds of each tick, once 100 players have joined in the same one. All go to the infantry. */
function placement(tierOf: (player: number) => number): { ticks: number[]; placed: number } {
  const battle = army();
  let placed = 0;
  battle.on("peer.placed", ({ outcome }) => (placed += Number(outcome === "teleported")));
  for (let player = 0; player < PLAYERS; player++) {
    const tier = tierOf(player);
    const at = { x: (player - 50) * 15, y: -250 };
    const companions = [{}, { stayBack: true }];
    battle.join({ peer: `p${player}`, side: "lord", at, tier, retinue: RETINUES[tier - 1], companions });
  }
  const ticks = Array.from({ length: TICKS }, () => timed(() => battle.tick()));
  battle.stop();
  return { ticks, placed };
}

export async function rows(): Promise<Row[]> {
  const theirs = best(3, () => detourTick(1000));
  const mixes: [string, (player: number) => number][] = [
    ["tier 1", () => 1],
    ["tiers 1 to 9", (player) => 1 + (player % 9)],
    ["tier 9", () => 9],
  ];
  return mixes.map(([mix, tierOf]) => {
    const runs = Array.from({ length: 5 }, () => placement(tierOf));
    // Every run does the same work in the same tick, so the least time of each is the one least disturbed.
    const ticks = runs[0].ticks.map((_, tick) => Math.min(...runs.map((run) => run.ticks[tick])));
    return {
      work: `${PLAYERS} players of ${mix} who arrive in one tick among 10,000 units: worst tick`,
      beside: "The Detour crowd's mean tick at 1,000 units",
      ours: Math.max(...ticks),
      theirs,
      unit: "ms",
      target: { atMost: 5 },
      fault: runs[0].placed === PLAYERS ? undefined : `only ${runs[0].placed} were placed`,
    };
  });
}
