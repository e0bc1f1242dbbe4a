import type { Invariant } from "./invariant.ts";

type Rejection = { error: Error; handlers: ((error: Error) => unknown)[] };

/** Those made since the last request or tick. Undefined while no trial is being played. */
let pending: Rejection[] | undefined;

/**
 * A promise that rejects. A simulation never waits, so a real one would reject only after the last battle, and would
 * keep every battle in memory until then. In a trial, this one rejects as soon as its request or tick has ended.
 */
export function rejected(error: Error): Promise<never> {
  if (!pending) return Promise.reject(error);
  const handlers: Rejection["handlers"] = [];
  pending.push({ error, handlers });
  const promise = new Promise<never>(() => undefined);
  const then = (_: unknown, onRejected?: Rejection["handlers"][number] | null): Promise<never> => {
    if (onRejected) handlers.push(onRejected);
    return promise;
  };
  return Object.assign(promise, { then });
}

const rejectionsHandled: Invariant = {
  name: "rejections-handled",
  check({ cause }) {
    for (const { error, handlers } of pending?.splice(0) ?? []) {
      if (handlers.length === 0)
        return `nothing handles a rejection, which would end the process: ${error.message}`;
      // At other times a battle or its copy has just stopped, and would print the error.
      if (cause.type === "request" || cause.type === "tick") for (const handle of handlers) handle(error);
    }
  },
};

/** Runs a trial, which must check the invariant that it is given after all others. */
export function withRejections<Value>(play: (last: Invariant) => Value): Value {
  const outer = pending;
  pending = [];
  try {
    return play(rejectionsHandled);
  } finally {
    pending = outer;
  }
}
