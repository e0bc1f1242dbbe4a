import { describeCause } from "../../model/host-code.ts";
import { printable, quote } from "../../model/text.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** A host's machine at work. `id` is its squad's, for a behaviour or an order. */
export type HostName = { kind: "behaviour" | "order" | "mode"; name: string; id: string };

/** A machine that failed. Its cause is not saved: engines word their errors differently, and the hash must not. */
export type Fault = HostName & { tick: number; cause?: string };

/** How a sentence about a machine begins. */
export const labelOf = ({ kind, name, id }: HostName): string =>
  `The ${kind} ${quote(name)}${kind === "mode" ? "" : ` of squad ${quote(id)}`}`;

/** Logs that a machine has failed. */
export function reportFault(
  { log, clock }: Pick<Runtime, "log" | "clock">,
  { kind, name, id }: HostName,
  cause: unknown,
): Fault {
  log.error(`${labelOf({ kind, name, id })} failed and was stopped`, cause);
  return { kind, name, id, tick: clock.ticks, cause: describeCause(cause) };
}

export const savedFault = (fault: Fault): Fault => ({ ...fault, cause: undefined });

const HEADINGS = { behaviour: "Behaviour", order: "Order", mode: "Mode" };

/** A line of `explain` about a machine. */
export const explainLine = ({ kind, name }: HostName, words: string): string =>
  `${HEADINGS[kind]}: ${quote(name)} ${words.replace(/\.?$/, ".")}`;

export const explainFault = (fault: Fault): string =>
  explainLine(
    fault,
    `failed and was stopped at tick ${fault.tick}: ${printable(fault.cause ?? "the log of that tick says why")}`,
  );
