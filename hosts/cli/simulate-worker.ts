import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../model/input-error.ts";
import { Simulator, type ChartReport, type Failure } from "../../testkit/index.ts";
import { simulationIn } from "./simulate-setup.ts";

/** `taken` counts the seeds that any thread has begun, in shared memory. */
export type SimulationJob = { first: number; seeds: number; taken: Int32Array; setup?: string };

/** What a worker posts after each battle, and at its end. */
export type WorkerMessage =
  | { type: "played"; failure?: Failure }
  | { type: "refused"; message: string }
  | { type: "done"; ticks: number; coverage: ChartReport[] };

const { first, seeds, taken, setup } = workerData as SimulationJob;
const post = (received: WorkerMessage): void => parentPort?.postMessage(received);
const simulator = new Simulator(await simulationIn(setup));
try {
  for (let nth; (nth = Atomics.add(taken, 0, 1)) < seeds;)
    post({ type: "played", failure: simulator.play(first + nth) });
  post({ type: "done", ticks: simulator.ticks, coverage: simulator.coverage.report() });
} catch (error) {
  // An error loses its class between threads.
  if (!(error instanceof InputError)) throw error;
  post({ type: "refused", message: error.message });
}
