import type { Mutant } from "./protocol.ts";

/** Every mutant, by name. All are in the code at once, and at most one is switched on. */
export const mutants = new Map<string, Mutant>();

/** The test that is running: the form of a mutant that is on, and what the test has done so far. */
export const current = { form: null as string | null, reached: new Set<string>(), readsStates: false };

/** Lists a form of a mutant, and returns the function that says whether it is on. */
export function addMutant(group: string, site: string, change: string, detail?: string): () => boolean {
  const name = `${site}: ${change}`;
  const form = detail ? `${name} ${detail}` : name;
  mutants.set(name, { name, site, group, forms: [...new Set(mutants.get(name)?.forms).add(form)] });
  return () => current.form === form;
}
