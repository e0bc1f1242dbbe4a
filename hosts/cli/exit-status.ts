import { CommanderError } from "commander";
import { InputError } from "../../model/input-error.ts";

/** Thrown by a command whose input was sound but whose check failed. */
export class CheckFailed extends Error {}

/** How the battle and a scenario word a name that the registry lacks. */
const UNREGISTERED =
  /there is no (troop|shape|behaviour|driver|definition) |(mode|order\.type): .* is not known/;

/** Tells the user what a command threw, and gives the exit status. An internal error is thrown again, with its stack. */
export function exitStatusOf(error: unknown, hasSetup: boolean): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof InputError || error instanceof CheckFailed)) throw error;
  const mayBeOwn = !hasSetup && UNREGISTERED.test(error.message) && !error.message.includes("--setup");
  console.error(
    `error: ${error.message}${mayBeOwn ? " (if it is your own, give its registry with --setup)" : ""}`,
  );
  return error instanceof InputError ? 2 : 1;
}
