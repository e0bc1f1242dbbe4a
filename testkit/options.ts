import * as z from "zod";
import { requestSchema, type RequestType } from "../model/requests.ts";
import { fields, name, oneOf, point } from "../model/values.ts";

const REQUEST_TYPES: RequestType[] = requestSchema.options.map((option) => option.shape.type.value);

const invariant = z.custom(
  (value) => {
    const { name, check, watch } = (value ?? {}) as Record<string, unknown>;
    return typeof name === "string" && typeof (check ?? watch) === "function";
  },
  { error: "must be { name, check } or { name, watch }" },
);

const arbitrary = z.custom(
  (value) => typeof Object(value).generate === "function",
  "must be a fast-check arbitrary",
);

/** The battle checks the registry, the terrain, the settings and the opening itself. */
export const optionsSchema = fields({
  seeds: z.int().min(1).optional(),
  seed: z.int().optional(),
  registry: z.unknown().optional(),
  terrain: z.unknown().optional(),
  settings: z.unknown().optional(),
  opening: z.array(z.unknown()).optional(),
  requests: z.array(oneOf(REQUEST_TYPES)).min(1).optional(),
  invariants: z.array(invariant).optional(),
  arena: fields({ min: point, max: point })
    .refine(({ min, max }) => max.x - min.x >= 1 && max.y - min.y >= 1, "must be at least 1 m each way")
    .optional(),
  inputs: z.record(z.string(), arbitrary).optional(),
  signals: arbitrary.optional(),
});

export const vocabularySchema = fields({
  mode: name.optional(),
  registry: optionsSchema.shape.registry,
  arena: optionsSchema.shape.arena,
  inputs: optionsSchema.shape.inputs,
  signals: optionsSchema.shape.signals,
});
