import { firstValueFrom, from, throwError, timeout } from "rxjs";
import { catchRejection, isPromise } from "../../../model/host-code.ts";
import { InputError } from "../../../model/input-error.ts";
import { refuse, type Refusal } from "../../../model/result.ts";

/** Seconds for which a room waits for a hook's promise. */
const HOOK_TIMEOUT = 10;

/** What a client is told. The error itself may hold a path or a secret. */
export const hookFailed = (hook: string): Refusal =>
  refuse("wrongState", `the host's ${hook} failed; the server's log says why`);

/** Waits for what a hook returned. A promise that never settles fails with the hook's name. */
export async function awaitHook<Value>(hook: string, value: Value): Promise<Awaited<Value>> {
  if (!isPromise(value)) return await value;
  const late = (): Error => new Error(`${hook} did not finish within ${HOOK_TIMEOUT} s`);
  return await firstValueFrom(
    from(Promise.resolve(value)).pipe(timeout({ first: 1000 * HOOK_TIMEOUT, with: () => throwError(late) })),
  );
}

/** For a hook that runs inside a tick, where nothing can be awaited. */
export function refusePromise<Value>(hook: string, value: Value, advice: string): Value {
  // The promise is the fault that is reported. Its rejection must not end the process as well.
  if (!catchRejection(value, () => undefined)) return value;
  throw new InputError(`${hook} returned a promise, which the room cannot wait for; ${advice}`);
}
