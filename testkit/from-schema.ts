import fc, { type Arbitrary } from "fast-check";
import * as z from "zod";
import { between, fields, listOf, oneIn, orNull } from "./values.ts";

/** Arbitraries that take the place of derived ones: for a schema of the model, or for every field of one name. */
export type KnownValues = {
  bySchema: [schema: z.ZodType, values: Arbitrary<unknown>][];
  byField: Record<string, Arbitrary<unknown>>;
};

/** Numbers stay within this of 0, where their range allows, so that battles stay small. */
const LARGEST = 8;

function numbersOf(schema: z.ZodNumber): Arbitrary<number> {
  const [least, most] = [schema.minValue ?? -Infinity, schema.maxValue ?? Infinity];
  const min = Math.max(least, Math.min(0, most - LARGEST));
  const max = Math.min(most, Math.max(0, min) + LARGEST);
  return between(0, 16)
    .map((step) => min + (step * (max - min)) / 16)
    .filter((value) => schema.safeParse(schema.isInt ? Math.round(value) : value).success)
    .map((value) => (schema.isInt ? Math.round(value) : value));
}

/** Values that a schema accepts. */
export function fromSchema(schema: z.core.$ZodType, known: KnownValues, field = ""): Arbitrary<unknown> {
  const inner = (part: z.core.$ZodType): Arbitrary<unknown> => fromSchema(part, known, field);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return oneIn(3, inner(schema.unwrap()));
  if (schema instanceof z.ZodNullable) return orNull(inner(schema.unwrap()));
  if (Object.hasOwn(known.byField, field)) return known.byField[field];
  // `describe` makes a copy of a schema, with the same definition.
  const match = known.bySchema.find(([other]) => other.def === schema._zod.def);
  if (match) return match[1];
  if (schema instanceof z.ZodBoolean) return fc.boolean();
  if (schema instanceof z.ZodNumber) return numbersOf(schema);
  if (schema instanceof z.ZodString) return fc.constantFrom("a", "north");
  if (schema instanceof z.ZodLiteral) return fc.constantFrom(...schema.values);
  if (schema instanceof z.ZodEnum) return fc.constantFrom(...schema.options);
  if (schema instanceof z.ZodUnion) return fc.oneof(...schema.options.map(inner));
  if (schema instanceof z.ZodArray) return listOf(inner(schema.element), 1, 3);
  // The model's `list` is a pipe into an array.
  if (schema instanceof z.ZodPipe) return inner(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  if (schema instanceof z.ZodObject) {
    const entries = Object.entries(schema.shape).map(([key, part]) => [key, fromSchema(part, known, key)]);
    return fields(Object.fromEntries(entries));
  }
  throw new Error(
    `The field "${field}" is a ${schema._zod.def.type}; add that kind to fromSchema in the test kit`,
  );
}
