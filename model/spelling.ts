import { distance } from "fastest-levenshtein";
import { LIMITS } from "./limits.ts";
import { quote } from "./text.ts";

/** The allowed word that a wrong one is a slip for, if there is one. */
export function probablyMeant(wrong: unknown, allowed: readonly string[]): string | undefined {
  if (typeof wrong !== "string" || wrong.length > LIMITS.name) return undefined;
  const edits = allowed.map((word) => distance(word.toLowerCase(), wrong.toLowerCase()));
  const fewest = Math.min(...edits);
  return fewest <= Math.min(2, wrong.length / 3) ? allowed[edits.indexOf(fewest)] : undefined;
}

/** The fix for a wrong word: the one that was probably meant, or else all that are allowed. */
export function suggest(wrong: unknown, allowed: readonly string[]): string {
  if (allowed.length === 0) return "there are none to choose from";
  const meant = probablyMeant(wrong, allowed);
  return meant === undefined
    ? `use one of ${allowed.map(quote).join(", ")}`
    : `did you mean ${quote(meant)}?`;
}
