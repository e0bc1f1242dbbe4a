import type { Battle } from "../index.ts";

/** Keeps a battle from printing the errors of host code. The invariants read them from `events$`. */
export const silenceErrors = (battle: Battle): void => void battle.on("log", () => undefined);
