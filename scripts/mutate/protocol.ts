/** A fault at a site, which is a transition or an operator. */
export type Mutant = {
  name: string;
  site: string;
  /** The chart's id, or the operator's file. */
  group: string;
  /** The ways to make the fault. Nearly always there is one. */
  forms: string[];
};

/** What the worker says first. */
export type Catalogue = { tests: string[]; mutants: Mutant[] };

/** Asks for one test, by its index in the catalogue, under one form of a mutant or none. */
export type Trial = { test: number; form: string | null };

/** `reached` lists sites. */
export type Outcome = { passed: boolean; milliseconds: number; reached: string[]; readsStates: boolean };

/** The worker's file descriptor for these messages, one line of JSON each. */
export const CHANNEL = 3;
