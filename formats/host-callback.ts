/** Calls a host's function. What it throws, or what a promise that it returns rejects with, goes to `onFailure`. */
export function callHost(call: () => unknown, onFailure: (error: unknown) => void): void {
  try {
    const result = call();
    if (isPromise(result)) result.then(undefined, onFailure);
  } catch (error) {
    onFailure(error);
  }
}

export const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";

/** An `onFailure` that prints the error, for a fault that has no caller to go to. */
export const printFailureOf =
  (what: string) =>
  (error: unknown): void =>
    console.error(`[Musterline][Error] ${what} threw:`, error);
