import { CommanderError } from "commander";
import { InputError } from "../../model/input-error.ts";

/** Thrown by a command whose input was sound but whose check failed. */
export class CheckFailed extends Error {}

/** Tells the user what a command threw, and gives the exit status. An internal error is thrown again, with its stack. */
export function exitStatusOf(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof InputError || error instanceof CheckFailed)) throw error;
  console.error(`error: ${error.message}`);
  return error instanceof InputError ? 2 : 1;
}
