import fc from "fast-check";
import { expect, it } from "vitest";
import { createMachine } from "xstate";
import { simulationIn } from "../../hosts/cli/simulate-setup.ts";
import { InputError } from "../../index.ts";
import * as kit from "../../testkit/index.ts";
import { scratch } from "../scratch.ts";

const { ChartCoverage, chartPaths, checkBattles, describeCoverage, Referee, simulate, Simulator } = kit;

const fail = () => {
  throw new Error("broken");
};
const idle = createMachine({ initial: "here", states: { here: {}, nowhere: {} } });
const pikes = { roles: { pike: {} }, members: [{ role: "pike", count: 3 }], leader: "pike" };
const file = ({ count }) => Array.from({ length: count }, (_, slot) => ({ x: 0, y: -slot }));

it.each([
  ["definition", { registry: { definitions: { own: pikes } } }],
  ["shape", { registry: { shapes: { own: file } } }],
  ["driver", { registry: { drivers: { own: { apply() {} } } } }],
  ["behaviour", { registry: { behaviours: { own: idle } } }],
  ["behaviour", { registry: { behaviours: { own: idle } }, inputs: { own: fc.constant(1) } }],
])("opens most battles with the host's %s (%#)", (field, options) => {
  const simulator = new Simulator(options);
  let used = 0;
  for (let seed = 1; seed <= 20; seed++) {
    const { settings, steps } = simulator.trialOf(seed);
    const referee = new Referee({ ...settings, registry: options.registry }, []);
    for (const { request } of steps.slice(0, 14)) if (request) referee.request(kit.aim(request, referee));
    if (referee.battle.squads().some((squad) => squad[field] === "own")) used++;
  }
  expect(used).toBeGreaterThan(14);
});

it.each([
  ["a shape", { shapes: { own: fail } }],
  ["a guard on deaths", { behaviours: { own: createMachine({ on: { "unit.died": { guard: fail } } }) } }],
])("finds %s that throws within a few seeds", (_, registry) => {
  const simulator = new Simulator({ registry });
  const failures = Array.from({ length: 10 }, (_, seed) => simulator.play(seed + 1));
  expect(failures.filter((it) => it?.message.includes("broken")).length).toBeGreaterThan(2);
});

it("never starts a behaviour without the input that the host gives for it", () => {
  const { createSquad } = kit.requestArbitraries({
    registry: { behaviours: { idle } },
    inputs: { idle: fc.constant(1) },
  });
  expect(fc.sample(createSquad, { seed: 1, numRuns: 500 }).map((it) => it.behaviour)).not.toContain("idle");
});

it.each([
  [() => true, /"vague" returned true: return what is wrong as text/],
  [() => [], /a list/],
  [async () => fail(), /a promise: it must not be async/],
])("refuses a check whose result is no verdict (%#)", (check, message) => {
  const run = () => simulate({ seeds: 1, invariants: [{ name: "vague", check }] });
  expect(run).toThrow(InputError);
  expect(run).toThrow(message);
});

it("asks for `events` when a guard reads an event's fields, and finds the path once it has them", () => {
  const guard = ({ event }) => event.view.members.length < 2;
  const chart = createMachine({
    initial: "calm",
    states: { calm: { on: { "unit.died": { guard, target: "fleeing" } } }, fleeing: {} },
  });
  expect(() => chartPaths(chart)).toThrow(/as `events`[^]*'unit.died'/);
  const events = [{ type: "unit.died", view: { members: [] } }];
  expect(chartPaths(chart, { events }).map(({ state }) => state)).toEqual(["calm", "fleeing"]);
  expect(() => chartPaths(createMachine({ context: ({ input }) => ({ at: input.at }) }))).toThrow("`input`");
});

it.each([
  [{ shapes: { file } }, /give it as { registry }/],
  ["open", /vocabulary: must be an object/],
  [{ mode: "captian" }, /"captain"/],
  [{ registry: { shape: {} } }, /"shapes"/],
  [{ registry: { behaviours: { sentry: idle } }, inputs: { sentri: fc.nat() } }, /inputs.sentri.*"sentry"/],
])("refuses a vocabulary that is wrong (%#)", (vocabulary, message) => {
  for (const make of [kit.requestArbitraries, kit.orderArbitraries, kit.anyRequest, kit.battleCommands])
    expect(() => make(vocabulary)).toThrow(message);
});

it("refuses an input for no behaviour, and coverage of what is no machine", () => {
  expect(() => simulate({ inputs: { patroll: fc.nat() } })).toThrow('did you mean "patrol"?');
  expect(() => new ChartCoverage({ behaviours: { idle } })).toThrow("give machines by name");
});

it.each([
  ["export default {}; export const invariants = [];", "simulation = { invariants }"],
  ["export default () => ({});", "simulation.registry"],
])("says where an export belongs in the setup module `%s`", async (text, message) => {
  await expect(simulationIn(scratch("setup.mjs", text))).rejects.toThrow(message);
});

it("names the driver of a squad that does not settle, and how far off it has left a unit", () => {
  const apply = (units) =>
    units.map(({ id, intent }) => ({ unit: id, at: { x: intent.position.x + 2, y: intent.position.y } }));
  const opening = [
    { type: "createSquad", id: "a", side: "attacker", at: { x: 0, y: 0 }, size: 1, driver: "lame" },
    { type: "command", squad: "a", order: { type: "move", to: { x: 0, y: 9 } } },
  ];
  const { violation } = kit.playTrial(
    { settings: { tickRate: 5 }, steps: [] },
    { opening, registry: { drivers: { lame: { apply } } } },
  );
  expect(violation.message).toMatch(/^settles.*driver "lame", which has left "unit-1" 2\.00 m from its slot/);
});

it("reports the host's charts first, and lists only what they missed", () => {
  const { coverage } = checkBattles({ seeds: 1, registry: { behaviours: { idle } } });
  const lines = describeCoverage(coverage).split("\n");
  expect(lines[0]).toMatch(/^idle: /);
  expect(lines.filter((line) => line.includes("not reached"))).toEqual(["  not reached: nowhere"]);
  expect(lines).toHaveLength(coverage.length + 1);
});
