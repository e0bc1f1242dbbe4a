import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Mutant, Outcome } from "./protocol.ts";
import { WorkerProcess } from "./worker-process.ts";

/** Each test's milliseconds in earlier runs. It only orders the tests, so that the slow ones are seldom run. */
const TIMES_FILE = ".cache/mutate-times.json";

/** Milliseconds that a test may take with no mutant. */
const LONGEST = 120_000;

/** A test that takes this long under a mutant is in a loop. */
const timeLimit = (usual: number): number => 5000 + 20 * usual;

/** Looks for a test that fails under a mutant, among those that reach it, and the quickest first. */
export class Search {
  private worker = new WorkerProcess();
  private tests: { test: number; name: string; milliseconds: number }[] = [];
  private readonly baselines = new Map<number, Outcome>();

  /** Times the tests that are new, and returns every mutant. */
  async start(): Promise<Mutant[]> {
    const { tests, mutants } = await this.worker.catalogue;
    const times = existsSync(TIMES_FILE) ? JSON.parse(readFileSync(TIMES_FILE, "utf8")) : {};
    for (const [test, name] of tests.entries())
      times[name] ??= (await this.baseline(test, name)).milliseconds;
    mkdirSync(dirname(TIMES_FILE), { recursive: true });
    writeFileSync(TIMES_FILE, JSON.stringify(times));
    this.tests = tests
      .map((name, test) => ({ test, name, milliseconds: times[name] }))
      .sort((a, b) => a.milliseconds - b.milliseconds);
    return mutants;
  }

  /** A test that catches the mutant, and in which form. None that takes over `slowest` milliseconds is tried. */
  async findCatch(mutant: Mutant, slowest: number): Promise<{ form: string; test: string } | undefined> {
    const counts = ({ readsStates }: Outcome): boolean =>
      !readsStates || mutant.group === "battle/watching.ts";
    for (const { test, name } of this.tests.filter(({ milliseconds }) => milliseconds <= slowest)) {
      const baseline = await this.baseline(test, name);
      if (!baseline.passed || !counts(baseline) || !baseline.reached.includes(mutant.site)) continue;
      for (const form of mutant.forms) {
        const outcome = await this.worker.run({ test, form }, timeLimit(baseline.milliseconds));
        if (!outcome) {
          this.restart();
          return { form, test: `${name} (never ends)` };
        }
        if (outcome.passed || !counts(outcome)) continue;
        // What an earlier failure left behind must not pass for a catch.
        if ((await this.worker.run({ test, form: null }, LONGEST))?.passed) return { form, test: name };
        console.error(`Not counted, since it now fails with no mutant too: ${name}`);
        this.restart();
      }
    }
  }

  stop(): void {
    this.worker.stop();
  }

  private restart(): void {
    this.worker.stop();
    this.worker = new WorkerProcess();
  }

  /** How a test goes with no mutant. It is run once. */
  private async baseline(test: number, name: string): Promise<Outcome> {
    const outcome = this.baselines.get(test) ?? (await this.worker.run({ test, form: null }, LONGEST));
    if (!outcome) throw new Error(`With no mutant, this test never ends: ${name}`);
    if (!outcome.passed && !this.baselines.has(test))
      console.error(`Left out, since it fails with no mutant: ${name}`);
    this.baselines.set(test, outcome);
    return outcome;
  }
}
