/**
 * Breaks each transition of each chart and each RxJS operator of the core, one at a time, and looks for a test of
 * behaviour that fails. What no test misses is either untested or decoration. No source file is changed.
 *
 *   npm run mutate                    every mutant; exits 1 if any survives
 *   npm run mutate -- peer streams/   those whose name holds one of these words
 *   npm run mutate -- --quick         tries no slow test, so that survivors are found sooner
 *
 * A test that fails only over a state's name, a hash, stored bytes or a drawing is no evidence. So:
 * - Only the files that worker.ts lists are run. None checks golden hashes, stored bytes, drawings or coverage.
 * - `hash()` always gives the same answer.
 * - A test that uses `transitions$`, `actor()`, `explain()` or `inspect` does not count, whatever else it checks.
 *   The exception is a mutant of `actor()`'s own stream, which nothing else can see.
 */
import { parseArgs } from "node:util";
import { Search } from "./search.ts";

/** Milliseconds above which `--quick` leaves a test out. */
const SLOW = 150;

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" } },
  allowPositionals: true,
});
const search = new Search();
const mutants = (await search.start()).filter(
  ({ name }) => positionals.length === 0 || positionals.some((word) => name.includes(word)),
);

const totals: Record<string, { caught: number; survived: number }> = {};
for (const mutant of mutants) {
  const found = await search.findCatch(mutant, values.quick ? SLOW : Infinity);
  console.log(found ? `caught    ${found.form}  <-  ${found.test}` : `SURVIVED  ${mutant.forms.join("; ")}`);
  (totals[mutant.group] ??= { caught: 0, survived: 0 })[found ? "caught" : "survived"]++;
}
search.stop();

if (mutants.length === 0) throw new Error(`No mutant's name holds ${positionals.join(" or ")}`);
const survivors = Object.values(totals).reduce((sum, { survived }) => sum + survived, 0);
console.table(totals);
console.log(`${survivors} of ${mutants.length} survived, in ${Math.round(process.uptime())} s`);
process.exitCode = survivors > 0 ? 1 : 0;
