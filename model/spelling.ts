import { distance } from "fastest-levenshtein";
import { LIMITS } from "./limits.ts";
import { quote } from "./text.ts";

/** The fix for a wrong word: the one that was probably meant, or else all that are allowed. */
export function suggest(wrong: unknown, allowed: readonly string[]): string {
  if (allowed.length === 0) return "there are none to choose from";
  if (typeof wrong === "string" && wrong.length <= LIMITS.name) {
    const edits = allowed.map((word) => distance(word.toLowerCase(), wrong.toLowerCase()));
    const fewest = Math.min(...edits);
    if (fewest <= Math.min(2, wrong.length / 3))
      return `did you mean ${quote(allowed[edits.indexOf(fewest)])}?`;
  }
  return `use one of ${allowed.map(quote).join(", ")}`;
}
