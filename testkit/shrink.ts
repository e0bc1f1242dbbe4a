import { InputError } from "../index.ts";
import { playTrial, type Played } from "./play.ts";
import type { Trial, TrialOptions } from "./random-battle.ts";

/** Battles that may be played to shrink one. */
const BUDGET = 1500;

/** Fields whose numbers are worth lowering. */
const COUNTS = new Set(["ticks", "times", "size", "retinue", "botsPerSide", "bots", "delay"]);

/** Fields that are kept or dropped whole. */
const WHOLE = new Set(["at", "to", "facing", "min", "max", "x", "y", "grounds"]);

/** A list without a half, then without a quarter, and so on to each single item. */
function* shorter<Item>(list: Item[]): Generator<Item[]> {
  for (let size = list.length >> 1 || list.length; size > 0; size >>= 1)
    for (let from = 0; from < list.length; from += size) yield list.toSpliced(from, size);
}

/** Every way to make plain data one step simpler. */
function* simpler(value: unknown, key = ""): Generator<unknown> {
  if (typeof value === "number" && COUNTS.has(key) && value > 1) yield* new Set([1, value >> 1, value - 1]);
  if (key === "kind" && (value === "heights" || value === "host")) yield "grid";
  if (typeof value !== "object" || value === null || WHOLE.has(key)) return;
  if (Array.isArray(value)) {
    yield* shorter(value);
    for (const [at, item] of value.entries()) for (const less of simpler(item)) yield value.with(at, less);
    return;
  }
  for (const [field, inner] of Object.entries(value)) {
    if (!NEEDED.has(field))
      yield Object.fromEntries(Object.entries(value).filter(([other]) => other !== field));
    for (const less of simpler(inner, field)) yield { ...value, [field]: less };
  }
}

/** Fields without which a trial makes no sense, or only runs longer. */
// prettier-ignore
const NEEDED = new Set([
  "settings", "steps", "request", "ticks", "restore", "type", "kind", "walls", "min", "max", "tickRate", "botsPerSide",
  "attacker", "defender",
]);

/**
 * The simplest trial found that breaks the same invariant. fast-check's own shrinking replays a battle for every
 * digit of every coordinate, so this drops steps and fields instead: first with picks, then with the ids they took.
 */
export function shrinkTrial(trial: Trial, options: TrialOptions = {}): { trial: Trial; played: Played } {
  let best = { trial, played: playTrial(trial, options) };
  const invariant = best.played.violation?.invariant;
  let spent = 0;
  const adopt = (candidate: Trial): boolean => {
    spent++;
    try {
      const played = playTrial(candidate, options);
      if (played.violation?.invariant !== invariant) return false;
      best = { trial: candidate, played };
      return true;
    } catch (error) {
      // Simpler settings may be no settings at all.
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  /** Goes on from the same place after each success, and round again until a whole round has none. */
  const descend = (candidates: (from: Trial) => Iterable<unknown>): void => {
    let list = [...candidates(best.trial)] as Trial[];
    for (let at = 0, failures = 0; failures < list.length && spent < BUDGET;) {
      if (adopt(list[at % list.length])) [list, failures] = [[...candidates(best.trial)] as Trial[], 0];
      else [at, failures] = [(at + 1) % list.length, failures + 1];
    }
  };
  if (invariant === undefined) return best;
  descend((from) => [...shorter(from.steps)].map((steps) => ({ ...from, steps })));
  adopt({ ...best.trial, steps: best.played.steps });
  descend(simpler);
  return best;
}
