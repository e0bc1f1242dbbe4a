/** Characters of a thrown value that are logged. */
const LONGEST_CAUSE = 300;

/** A thrown value on one short line, with no stack. It is yet to be made printable. */
export function describeCause(cause: unknown): string {
  try {
    return String(cause instanceof Error ? cause.message : cause)
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, LONGEST_CAUSE);
  } catch {
    return "a value that cannot be shown";
  }
}

export const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";

/** If the host's code returned a promise, passes its rejection on, which would otherwise end the process. */
export function catchRejection(returned: unknown, onRejected: (cause: unknown) => void): boolean {
  if (!isPromise(returned)) return false;
  Promise.resolve(returned).catch(onRejected);
  return true;
}

export const NOT_ASYNC = "a battle cannot wait for a promise, so it must not be async";

/** The answer of a host's function that the battle needs now. A promise throws, and its own rejection is dropped. */
export function syncResult<Value>(returned: Value): Value {
  if (catchRejection(returned, () => undefined)) throw new Error(`it returned a promise; ${NOT_ASYNC}`);
  return returned;
}

/** Reads the answer of a host's function. If that fails on a promise inside it, such as a forgotten `await`, the error says so. */
export function readSync<Value, Read>(returned: Value, read: (returned: Value) => Read): Read {
  try {
    return read(syncResult(returned));
  } catch (cause) {
    throw holdsPromise(returned) ? new Error(`it returned a promise; ${NOT_ASYNC}`) : cause;
  }
}

/** Whether there is a promise anywhere in a value. The rejection of each is dropped. */
export function holdsPromise(value: unknown): boolean {
  const seen = new Set([value]);
  let found = false;
  for (const part of seen) {
    if (catchRejection(part, () => undefined)) found = true;
    else if (typeof part === "object" && part !== null)
      Object.values(part).forEach((inner) => seen.add(inner));
  }
  return found;
}
