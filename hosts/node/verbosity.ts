/** Each prints what those before it do. `verbose` adds chat and refused orders. */
export const VERBOSITIES = ["silent", "error", "warning", "info", "verbose"] as const;

/** How much of a battle's log is printed. */
export type Verbosity = (typeof VERBOSITIES)[number];
