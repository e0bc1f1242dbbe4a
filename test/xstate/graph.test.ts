import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { createActor } from "xstate";
import { createTestModel } from "xstate/graph";
import { statesOf } from "../../actors/host/chart.ts";
import * as machines from "../../machines/index.ts";
import { builtInCharts, chartPaths, graphOptions } from "../../testkit/index.ts";

/** States that are left in the step in which they are entered. */
const PASSED_THROUGH = ["squad.serving.control.choosing", "formation.mustered.counting"];

it.each(Object.entries(builtInCharts))(
  "every state of %s has a path, with no set-up, that a real actor follows",
  (_, machine) => {
    const reached = new Set(PASSED_THROUGH);
    for (const { state, events } of chartPaths(machine)) {
      const actor = createActor(machine, { input: graphOptions(machine).input }).start();
      for (const event of events) actor.send(event);
      expect(actor.getSnapshot().value).toEqual(state);
      for (const { id } of actor.getSnapshot()._nodes) reached.add(id);
    }
    expect(
      statesOf(machine.root)
        .filter(({ id }) => !reached.has(id))
        .map(({ id }) => id),
    ).toEqual([]);
  },
);

it("graphOptions serves XState's test model", () => {
  const { battleMachine } = machines;
  const paths = createTestModel(battleMachine, graphOptions(battleMachine)).getShortestPaths();
  expect(paths.map(({ state }) => state.value)).toContain("ended");
});

it.each(Object.entries(machines))("the manual names every event of %s", (_, machine) => {
  const page = readFileSync("docs/machines.md", "utf8");
  expect(machine.events.filter((type) => !page.includes(`\`${type}\``))).toEqual([]);
});
