import { move, plan } from "../field/movement/step.ts";
import { assign, assignDue, reshapeDue } from "./squad/assignment.ts";
import type { Feature } from "./feature.ts";
import type { World } from "./world.ts";

/** Runs actors and streams until they, and the field's reports, have nothing more to say. */
export function settle({ field, signals, sequence }: World): void {
  do {
    if (field.reports.length > 0) field.reports.splice(0).forEach(signals.reports.post);
    sequence.drain();
  } while (field.reports.length > 0);
}

/** One tick. */
export function runTick(world: World): void {
  const { field, signals, clock } = world;
  signals.ticks.post(++clock.ticks);
  settle(world);
  // Paths are planned for the shape that a squad is about to have, and slots are assigned where they will lie.
  reshapeDue(world);
  settle(world);
  plan(field, clock.ticks);
  settle(world);
  reshapeDue(world);
  settle(world);
  assignDue(world);
  settle(world);
  move(field);
  settle(world);
  signals.moved.post(clock.ticks);
  settle(world);
  signals.settled.post(clock.ticks);
  settle(world);
}

/** Assigns a new squad's slots at once. Later changes wait for the tick, so that many cost no more than one. */
export function firstAssignmentPart(world: World): Feature {
  world.subFormations.on("laidOut", (squad) => {
    if (world.squads.get(squad)?.hasTag("firstTime")) assign(world, squad);
  });
  return { name: "firstAssignment" };
}
