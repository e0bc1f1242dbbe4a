import { gate, passGate } from "../test/movement/scenes.ts";
import { SMOOTH } from "../testkit/motion.ts";
import type { Row } from "./row.ts";

/** How twelve squads of 25 pass a gate 4 m wide. These figures are of battle time, and the same on every machine. */
export async function rows(): Promise<Row[]> {
  const { reversals, jolts, nearest, mixing, through, arrived } = passGate(gate(), 120);
  const figures: [string, number, number, Row["unit"]][] = [
    ["moves that reverse the one before", 100 * reversals, 100 * SMOOTH.reversals, "%"],
    ["moves that jolt", 100 * jolts, 100 * SMOOTH.jolts, "%"],
    ["deepest overlap, of two radii", 100 * (1 - nearest), 100 * (1 - SMOOTH.nearest), "%"],
    ["most that are partly through at once", mixing, 2, "squads"],
    ["until all are through", through, 45, "s"],
    ["until all have arrived", arrived, 60, "s"],
  ];
  return figures.map(([measure, ours, theirs, unit]) => ({
    work: `Twelve squads at a gate: ${measure}`,
    beside: "The limit",
    ours,
    theirs,
    unit,
    target: { atMost: 1 },
  }));
}
