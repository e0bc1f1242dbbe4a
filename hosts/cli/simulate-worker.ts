import { parentPort, workerData } from "node:worker_threads";
import type { ChartReport, Failure } from "../../testkit/index.ts";
import { simulatorFor } from "./simulate-setup.ts";

/** `taken` counts the seeds that any thread has begun, in shared memory. */
export type Job = { first: number; seeds: number; taken: Int32Array; setup?: string };

/** What a thread says after each battle, and at its end. */
export type WorkerNews =
  { type: "played"; failure?: Failure } | { type: "done"; ticks: number; coverage: ChartReport[] };

const { first, seeds, taken, setup } = workerData as Job;
const tell = (news: WorkerNews): void => parentPort?.postMessage(news);
const simulator = await simulatorFor(setup);
for (let nth; (nth = Atomics.add(taken, 0, 1)) < seeds;)
  tell({ type: "played", failure: simulator.play(first + nth) });
tell({ type: "done", ticks: simulator.ticks, coverage: simulator.coverage.report() });
