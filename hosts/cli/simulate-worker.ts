import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../model/input-error.ts";
import { Simulator, type ChartReport, type Failure } from "../../testkit/index.ts";
import { simulationIn } from "./simulate-setup.ts";

/** `taken` counts the seeds that any thread has begun, in shared memory. */
export type Job = { first: number; seeds: number; taken: Int32Array; setup?: string };

/** What a thread says after each battle, and at its end. */
export type WorkerNews =
  | { type: "played"; failure?: Failure }
  | { type: "refused"; message: string }
  | { type: "done"; ticks: number; coverage: ChartReport[] };

const { first, seeds, taken, setup } = workerData as Job;
const tell = (news: WorkerNews): void => parentPort?.postMessage(news);
const simulator = new Simulator(await simulationIn(setup));
try {
  for (let nth; (nth = Atomics.add(taken, 0, 1)) < seeds;)
    tell({ type: "played", failure: simulator.play(first + nth) });
  tell({ type: "done", ticks: simulator.ticks, coverage: simulator.coverage.report() });
} catch (error) {
  // An error loses its class between threads.
  if (!(error instanceof InputError)) throw error;
  tell({ type: "refused", message: error.message });
}
