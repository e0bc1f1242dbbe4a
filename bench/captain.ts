import { createBattle, type Battle } from "musterline";
import { detourTick } from "./detour.ts";
import { best, timed, type Row } from "./row.ts";

/** Twenty captains a side with 25 bots each, as the fight begins. */
function twentyASide(aiCaptains: boolean): Battle {
  const battle = createBattle({ mode: "captain", combat: "builtin", captain: { teamCap: 20, aiCaptains } });
  for (let place = 0; place < (aiCaptains ? 0 : 20); place++)
    for (const side of ["attacker", "defender"]) battle.join({ peer: `${side}-${place}`, side });
  battle.start();
  while (battle.state !== "fighting") battle.tick();
  return battle;
}

/** Milliseconds of a mean tick from the first death until a third have fallen, while the melee is at its thickest. */
function meleeTick(): number {
  const battle = twentyASide(true);
  let dead = 0;
  battle.on("unit.died", () => dead++);
  while (dead === 0) battle.tick();
  const first = battle.ticks;
  const total = timed(() => {
    while (dead < 1040 / 3) battle.tick();
  });
  return total / (battle.ticks - first);
}

/** For each of many volleys: milliseconds of forty captains' orders to turn and march, and of the worst tick after. */
function volleys(): number[] {
  const battle = twentyASide(false);
  battle.tick(60);
  const squads = battle.squads();
  return Array.from({ length: 400 }, (_, volley) => {
    const orders = squads.map(({ owner, centre, facing }) => ({
      peer: owner ?? "",
      order: { type: "move", to: { x: centre.x + (volley % 2 ? -30 : 30), y: centre.y - 20 * facing.y } },
    }));
    const calls = timed(() => {
      for (const { peer, order } of orders)
        if (!battle.order(peer, order).ok) throw new Error("An order was refused");
    });
    return calls + Math.max(...Array.from({ length: 60 }, () => timed(() => battle.tick())));
  });
}

export async function rows(): Promise<Row[]> {
  const beside = {
    beside: "The Detour crowd's mean tick at 1,000",
    theirs: best(3, () => detourTick(1000)),
    unit: "ms",
  } as const;
  const all = volleys();
  const median = (figures: number[]): number => figures.toSorted((a, b) => a - b)[figures.length >> 1];
  return [
    {
      work: "A melee of 1,040, with AI captains: mean tick",
      ours: best(10, meleeTick),
      target: { atLeast: 3 },
      ...beside,
    },
    {
      work: "40 captains order at once: the calls and the worst tick, median of volleys 201 to 400",
      ours: median(all.slice(200)),
      target: { atMost: 5 },
      ...beside,
    },
    {
      work: "The same, volleys 1 to 100, while the code is being compiled",
      ours: median(all.slice(0, 100)),
      ...beside,
    },
    { work: "The same, the first volley in the process", ours: all[0], ...beside },
  ];
}
