import { InvalidArgumentError, Option } from "commander";
import { VERBOSITIES } from "../node/verbosity.ts";

/** Parses an option's value as a whole number in a range. */
export const wholeNumber =
  (least = -Number.MAX_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    const value = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    const from = least > -Number.MAX_SAFE_INTEGER ? ` from ${least}` : "";
    throw new InvalidArgumentError(
      `Give a whole number${from}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ""}.`,
    );
  };

/** `--setup`; pass its value to `loadSetup`. */
export const setupOption = (): Option =>
  new Option("--setup <file>", "a module whose default export is your registry");

export const portOption = (fallback?: number): Option =>
  new Option("--port <n>", "the port to listen on; 0 takes any that is free")
    .argParser(wholeNumber(0, 65535))
    .default(fallback);

export const seedOption = (description = "in place of the scenario's seed"): Option =>
  new Option("--seed <n>", description).argParser(wholeNumber());

export const jsonOption = (): Option => new Option("--json", "print one JSON object instead of the summary");

/** `--log`; pass its value to `logToConsole`. */
export const logOption = (): Option =>
  new Option("--log <level>", "how much of the battle's log goes to standard error")
    .choices(VERBOSITIES)
    .default("warning");
