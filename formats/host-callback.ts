import { catchRejection } from "../model/host-code.ts";

/** Calls a host's function. What it throws, or what a promise that it returns rejects with, goes to `onFailure`. */
export function callHost(call: () => unknown, onFailure: (error: unknown) => void): void {
  try {
    catchRejection(call(), onFailure);
  } catch (error) {
    onFailure(error);
  }
}

/** An `onFailure` that prints the error, for a fault that has no caller to go to. */
export const printFailureOf =
  (what: string) =>
  (error: unknown): void =>
    console.error(`[Musterline][Error] ${what} threw:`, error);
