import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { InputError } from "../../model/input-error.ts";
import { printable } from "../../model/text.ts";
import { describeCoverage, Simulator, type Failure } from "../../testkit/index.ts";
import { FAULTY_PREFIX } from "../../testkit/faults.ts";
import { writeUnderFreeName } from "../node/output-file.ts";
import { CheckFailed } from "./exit-status.ts";
import { showProgress } from "./progress.ts";
import { simulationIn } from "./simulate-setup.ts";
import type { SimulationJob, WorkerMessage } from "./simulate-worker.ts";

export type SimulateCommandOptions = {
  seeds?: number;
  seed?: number;
  out: string;
  setup?: string;
  json?: true;
};

/** Fewer battles than this are not worth a thread's start. */
const SEEDS_PER_THREAD = 20;

/** Failures that are printed as they are found. */
const MAX_SHOWN = 20;

/** A battle makes much short-lived garbage, and a thread's young generation is small by default. */
const resourceLimits = { maxYoungGenerationSizeMb: 128 };

type Totals = { battles: number; ticks: number; failures: Failure[] };

/** Plays the seeds on every core. What they reach is added to the simulator's coverage. */
async function playAll(job: SimulationJob, { coverage }: Simulator): Promise<Totals> {
  const totals: Totals = { battles: 0, ticks: 0, failures: [] };
  const progress = showProgress(job.seeds, "battles");
  const onMessage = (received: Exclude<WorkerMessage, { type: "refused" }>): void => {
    if (received.type === "done") {
      totals.ticks += received.ticks;
      return coverage.merge(received.coverage);
    }
    progress.update(++totals.battles);
    if (received.failure && totals.failures.push(received.failure) <= MAX_SHOWN)
      progress.print(printable(`Seed ${received.failure.seed} broke ${received.failure.message}`));
  };
  const threads = Array.from(
    { length: Math.min(availableParallelism(), Math.ceil(job.seeds / SEEDS_PER_THREAD)) },
    () => new Worker(new URL("./simulate-worker.js", import.meta.url), { workerData: job, resourceLimits }),
  );
  const finish = (thread: Worker): Promise<unknown> =>
    new Promise((resolve, reject) => {
      thread.on("message", (received: WorkerMessage) => {
        if (received.type === "refused") return reject(new InputError(received.message));
        onMessage(received);
        if (received.type === "done") resolve(received);
      });
      thread.on("error", reject);
      thread.on("exit", (status) => reject(new CheckFailed(`A thread exited early, with status ${status}`)));
    });
  try {
    await Promise.all(threads.map(finish));
  } finally {
    progress.stop();
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
  totals.failures.sort((a, b) => a.seed - b.seed);
  return totals;
}

/** Shrinks a failure and writes its scenario. `run` is the command that plays that. */
function saveFailure(
  failure: Failure,
  simulator: Simulator,
  { out, setup }: SimulateCommandOptions,
): Failure & { file: string; run: string } {
  const { scenario, message } = simulator.shrink(failure);
  let file: string;
  try {
    file = writeUnderFreeName(out, `seed-${failure.seed}`, ".yaml", scenario);
  } catch (error) {
    throw new InputError(
      printable(`${out} cannot be written to (${(error as Error).message}); choose another --out`),
    );
  }
  const faultyRegistry = fileURLToPath(new URL("../../testkit/faulty-registry.js", import.meta.url));
  const module = setup ?? (scenario.includes(FAULTY_PREFIX) ? faultyRegistry : undefined);
  return { ...failure, message, file, run: `musterline run ${file}${module ? ` --setup ${module}` : ""}` };
}

/** What `musterline simulate` does. */
export async function simulateSeeds(options: SimulateCommandOptions): Promise<void> {
  const { seed, setup } = options;
  const simulation = await simulationIn(setup);
  const simulator = new Simulator(simulation);
  const seeds = options.seeds ?? (seed === undefined ? (simulation.seeds ?? 1000) : 1);
  const first = seed ?? simulation.seed ?? 1;
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const { battles, ticks, failures } = await playAll({ first, seeds, taken, setup }, simulator);
  const shrunk = failures
    .filter((failure) => failure === failures.find(({ invariant }) => invariant === failure.invariant))
    .map((failure) => saveFailure(failure, simulator, options));
  const coverage = simulator.coverage.report();
  const violations = failures.length;
  if (options.json)
    console.log(JSON.stringify({ battles, violations, ticks, seed: first, failures, shrunk, coverage }));
  else {
    console.log(describeCoverage(coverage).split("\n").map(printable).join("\n"));
    for (const it of shrunk)
      console.log(`\nSeed ${it.seed}, shrunk: ${printable(it.message)}\n  ${printable(it.run)}`);
    console.log(`\nBattles: ${battles}, from seed ${first}. Ticks: ${ticks}. Violations: ${violations}.`);
  }
  if (violations > 0) throw new CheckFailed(`${violations} of ${battles} battles broke an invariant`);
}
