/// <reference types="vite/client" />
// Vitest runs this as a test file. It collects the real tests, and then runs whichever main.ts asks for.
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { describe, test, TestRunner, vi, type RunnerTask, type RunnerTestCase } from "vitest";
import { StateMachine } from "xstate";
import { current, mutants } from "./mutants.ts";
import { CHANNEL, type Catalogue, type Outcome, type Trial } from "./protocol.ts";
import { mutateChart } from "./transitions.ts";

const CHARTS = import.meta.glob<object>(["/machines/*.ts", "/features/behaviours/built-in/*.ts"], {
  eager: true,
});

const TESTS = import.meta.glob([
  "/test/{battle,captain,enlisted,lifecycles,movement,squads}/*.test.ts",
  "/test/server/*-chart.test.ts",
  // It checks golden hashes, and loads other copies of the library.
  "!/test/battle/features.test.ts",
]);

vi.mock("../../battle/create-battle.ts", async (original) => {
  const { hideStates } = await import("./hide-states.ts");
  const real = await original<typeof import("../../battle/create-battle.ts")>();
  return {
    ...real,
    createBattle: hideStates(real.createBattle),
    restoreBattle: hideStates(real.restoreBattle),
  };
});

for (const value of new Set(Object.values(CHARTS).flatMap(Object.values)))
  if (value instanceof StateMachine) mutateChart(value);

const testsIn = (task: RunnerTask): RunnerTestCase[] =>
  task.mode !== "run" ? [] : task.type === "test" ? [task] : task.tasks.flatMap(testsIn);

const suitesOf = ({ suite }: RunnerTask): NonNullable<RunnerTask["suite"]>[] =>
  suite ? [...suitesOf(suite), suite] : [];

async function passes(task: RunnerTestCase): Promise<boolean> {
  const hooks = suitesOf(task).map((suite) => TestRunner.getSuiteHooks(suite));
  const before = hooks.flatMap(({ beforeEach }) => beforeEach);
  const after = hooks.flatMap(({ afterEach }) => afterEach).reverse();
  try {
    for (const hook of before) await hook(task.context, task.file);
    await TestRunner.getTestFn(task)();
    return true;
  } catch {
    return false;
  } finally {
    for (const hook of after) await hook(task.context, task.file);
  }
}

// It is the first in the file and never returns, so Vitest itself runs none of the others.
test("answers trials", async ({ task }) => {
  const tests = testsIn(task.file).filter((other) => other !== task);
  const channel = new Socket({ fd: CHANNEL });
  const say = (message: Catalogue | Outcome): boolean => channel.write(`${JSON.stringify(message)}\n`);
  say({ tests: tests.map(({ fullTestName }) => fullTestName), mutants: [...mutants.values()] });
  for await (const line of createInterface(channel)) {
    const trial: Trial = JSON.parse(line);
    Object.assign(current, { form: trial.form, reached: new Set(), readsStates: false });
    const start = performance.now();
    const passed = await passes(tests[trial.test]);
    const { reached, readsStates } = current;
    say({ passed, milliseconds: performance.now() - start, reached: [...reached], readsStates });
  }
  process.kill(process.pid);
});

for (const [file, load] of Object.entries(TESTS)) describe(file.slice(1), async () => void (await load()));
