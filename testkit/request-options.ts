import type { Arbitrary } from "fast-check";
import { builtInBehaviours, createBattle, InputError } from "../index.ts";
import type { Box, Registry, Settings, Signal } from "../index.ts";
import { fieldName, readOrThrow } from "../model/problems.ts";
import { BUILT_IN_MODES } from "../model/settings.ts";
import { suggest } from "../model/spelling.ts";
import { oneOf } from "../model/values.ts";
import { vocabularySchema } from "./options.ts";

/** What generated requests may name, and where they happen. */
export type Vocabulary = {
  /** Default "open". It decides the fields of `join`. */
  mode?: Settings["mode"];
  /** The host's entries, which most generated squads and shape orders then use. */
  registry?: Registry;
  /** The box in which points lie. Default: from (0, 0) to (32, 32). */
  arena?: Box;
  /** By name: the input of the host's behaviours, none by default; and the fields of its orders, made from a zod schema by default. */
  inputs?: Record<string, Arbitrary<unknown>>;
  /** Default: each event that the host's behaviours and orders name, with no data. */
  signals?: Arbitrary<Signal>;
};

const SECTIONS: (keyof Registry)[] = [
  "troops",
  "definitions",
  "shapes",
  "drivers",
  "behaviours",
  "orders",
  "modes",
];

/** Throws an `InputError` for a vocabulary that is wrong. */
export function checkVocabulary(vocabulary: Vocabulary): void {
  if (SECTIONS.some((section) => section in Object(vocabulary)))
    throw new InputError("vocabulary: this looks like a registry; give it as { registry }");
  readOrThrow(vocabularySchema, vocabulary, "vocabulary");
  const { registry, mode = "open", inputs = {} } = vocabulary;
  if (registry !== undefined) createBattle({ registry }).stop();
  readOrThrow(oneOf([...BUILT_IN_MODES, ...Object.keys(registry?.modes ?? {})]), mode, "vocabulary.mode");
  const known = [
    ...Object.keys({ ...registry?.behaviours, ...registry?.orders }),
    ...builtInBehaviours.keys(),
  ];
  const unknown = Object.keys(inputs).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `${fieldName(["inputs", unknown])}: there is no such behaviour or order; ${suggest(unknown, known)}`,
    );
}
