import type { World } from "../actors/world.ts";
import { move, reviewSquads, searchPaths } from "../field/movement/step.ts";

/** One step of a tick. `every` is its period in seconds. One with no `run` is a feature's or a mode's. */
type System = { name: string; every?: number; run?: (world: World) => void };

/** All that happens in a tick, in order. The actors and streams run to completion after each. */
const SYSTEMS: readonly System[] = [
  // Decide.
  {
    name: "deadlines",
    run: ({ deadlines, fireDeadlines, clock }) => deadlines.has(clock.ticks) && fireDeadlines(clock.ticks),
  },
  {
    name: "spawn",
    run: ({ battle, spawner, clock }) =>
      spawner.queue.entries.length > 0 && battle.state !== "lobby" && spawner.spawnDue(clock.ticks),
  },
  {
    name: "endSpawnPhase",
    run: ({ battle, spawner }) =>
      battle.state === "spawning" && !spawner.queue.holdsSpawnPhase && battle.tell({ type: "SPAWNED" }),
  },
  { name: "pursue", run: ({ movement }) => movement.pursueDue() },
  { name: "behaviours.watch", every: 0.2 },
  { name: "tasks.review", every: 0.5 },
  { name: "teamAi.think", every: 1 },
  { name: "captain.checkWipeOut", every: 1 },
  { name: "captain.notePositions" },
  { name: "enlisted.startFades" },
  { name: "enlisted.sendWaves" },
  { name: "enlisted.keepInRanks", every: 0.5 },

  // Plan. Paths are searched for the shape that a squad is about to have, and slots are assigned where they will lie.
  { name: "layOut", run: ({ slots }) => slots.layDue() },
  { name: "searchPaths", run: ({ field }) => searchPaths(field) },
  { name: "reviewSquads", run: ({ field, clock }) => reviewSquads(field, clock.ticks) },
  { name: "layOutAgain", run: ({ slots }) => slots.layDue() },
  { name: "assignSlots", run: ({ slots }) => slots.assignDue() },

  // Move, and answer that. A player is placed last, so as to be still on the spot when the host hears of it.
  { name: "move", run: ({ field }) => move(field) },
  { name: "combat.step", every: 0.2 },
  { name: "captain.holdAtLine" },
  { name: "captain.checkFlags", every: 0.1 },
  { name: "enlisted.placePlayers" },
  { name: "endStepping", run: ({ clock }) => (clock.isStepping = false) },

  // What drivers write is a request of its own in a replay, so a host's mode hears of the tick first.
  { name: "hostMode.hearTick" },
  { name: "drivers.apply" },
  { name: "hostMode.hearDrivers" },
];

/** Makes the function that runs one tick of a world that has its features. */
export function createTick(world: World, runUntilIdle: () => void): () => void {
  const { clock, settings } = world;
  const ofFeatures = new Map(world.features.flatMap(({ systems = {} }) => Object.entries(systems)));
  const unlisted = [...ofFeatures.keys()].find((own) => !SYSTEMS.some(({ name }) => name === own));
  if (unlisted) throw new Error(`The system ${unlisted} is not listed in the tick`);
  const systems = SYSTEMS.flatMap(({ name, every = 0, run }) => {
    const period = Math.max(1, clock.ticksIn(every));
    const work =
      run?.bind(null, world) ?? ofFeatures.get(name)?.bind(null, period / settings.tickRate, runUntilIdle);
    return work ? [{ period, work }] : [];
  });
  return () => {
    const tick = ++clock.ticks;
    clock.isStepping = true;
    for (const { period, work } of systems) {
      if (tick % period !== 0) continue;
      work();
      runUntilIdle();
    }
  };
}
