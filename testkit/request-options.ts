import type { Arbitrary } from "fast-check";
import { builtInBehaviours, createBattle, InputError } from "../index.ts";
import type { Box, Registry, Settings } from "../index.ts";
import { fieldName, readOrThrow } from "../model/problems.ts";
import { suggest } from "../model/spelling.ts";
import { vocabularySchema } from "./options.ts";

/** What generated requests may name, and where they happen. */
export type Vocabulary = {
  /** Default "open". It decides the fields of `join`. */
  mode?: Settings["mode"];
  /** The host's entries, which most generated squads and shape orders then use. */
  registry?: Registry;
  /** The box in which points lie. Default: from (0, 0) to (32, 32). */
  arena?: Box;
  /** What `setBehaviour` gives to the host's behaviours, by name. Default: no input. */
  inputs?: Record<string, Arbitrary<unknown>>;
};

const SECTIONS: (keyof Registry)[] = ["troops", "definitions", "shapes", "drivers", "behaviours"];

/** Throws an `InputError` for a vocabulary that is wrong. */
export function checkVocabulary(vocabulary: Vocabulary): void {
  if (SECTIONS.some((section) => section in Object(vocabulary)))
    throw new InputError("vocabulary: this looks like a registry; give it as { registry }");
  readOrThrow(vocabularySchema, vocabulary, "vocabulary");
  const { registry, inputs = {} } = vocabulary;
  if (registry !== undefined) createBattle({ registry }).stop();
  const known = [...Object.keys(registry?.behaviours ?? {}), ...builtInBehaviours.keys()];
  const unknown = Object.keys(inputs).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `${fieldName(["inputs", unknown])}: there is no such behaviour; ${suggest(unknown, known)}`,
    );
}
