import * as z from "zod";
import { NO_Z } from "./axes.ts";
import { LIMITS } from "./limits.ts";
import { suggest } from "./spelling.ts";
import { BROKEN_TEXT, isBrokenText, quote } from "./text.ts";
import { length, type Vec } from "./vec.ts";

/** Opens the message of every check on a limit, which is how a refusal gets the reason `overLimit`. */
export const PAST_LIMIT = "past the limit of";

/** An object that takes no field but these, and names the right spelling of a wrong one. */
export const fields = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `unknown field ${quote(issue.keys[0])}; ${suggest(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });

const notOneOf = (input: unknown, words: readonly string[]): string =>
  `${typeof input === "string" ? `${quote(input)} is not known` : "a word is needed"}; ${suggest(input, words)}`;

/** One of a few words. */
export const oneOf = <const Words extends readonly string[]>(
  words: Words,
): z.ZodEnum<z.core.util.ToEnum<Words[number]>> =>
  z.enum(words, { error: (issue) => notOneOf(issue.input, words) });

type Variant = z.ZodObject<{ type: z.ZodLiteral<string> }, z.core.$strict>;

/** One of several objects, told apart by `type`. */
export const variants = <const Options extends readonly [Variant, ...Variant[]]>(
  options: Options,
): z.ZodDiscriminatedUnion<Options, "type"> =>
  z.discriminatedUnion("type", options, {
    error: (issue) =>
      issue.code === "invalid_union"
        ? notOneOf(
            (issue.input as { type?: unknown }).type,
            options.map((option) => option.shape.type.value),
          )
        : undefined,
  });

/** A list of at most `most`. A longer one is refused without reading all of it. */
export const list = <Item extends z.ZodType>(
  item: Item,
  most: number,
  least = 0,
): z.ZodType<z.output<Item>[], readonly z.input<Item>[]> =>
  z.preprocess(
    (input: readonly z.input<Item>[]) =>
      Array.isArray(input) && input.length > most ? input.slice(0, most + 1) : input,
    z.array(item).min(least, `needs at least ${least}`).max(most, `${PAST_LIMIT} ${most}`),
  );

const text = (most: number, limit = most): z.ZodString =>
  z
    .string()
    .min(1, "must not be empty")
    .max(most, { error: `${PAST_LIMIT} ${limit} characters`, abort: true })
    .refine((value) => !isBrokenText(value), BROKEN_TEXT);

/** An id or a name. */
export const name = text(LIMITS.name);

/** A formation's id: its side, a colon and its index. */
export const formationId = text(LIMITS.name + 2, LIMITS.name);

/** A line of chat or of the log. */
export const message = text(LIMITS.message);

/** A count of members. */
export const headcount = z.int().min(1).max(LIMITS.members, `${PAST_LIMIT} ${LIMITS.members} members`);

// Adding 0 turns -0 into 0, so that a request means the same after a trip through JSON.
const finite = z.number().overwrite((value) => value + 0);
const tooFar = `${PAST_LIMIT} ±${LIMITS.coordinate} m`;
const coordinate = finite.min(-LIMITS.coordinate, tooFar).max(LIMITS.coordinate, tooFar);

/** A host's vector, whose other fields are left behind. `z` comes first, so that { x, z } is told the mapping. */
const vector = (part: z.ZodNumber): z.ZodType<Vec, Vec> =>
  z.object({ z: z.never(NO_Z).optional(), x: part, y: part }).overwrite(({ x, y }) => ({ x, y }));

/** A point on the ground. */
export const point = vector(coordinate);

export function normalise({ x, y }: Vec): Vec {
  // A unit vector is left alone, so that reading a request twice gives the same bits.
  if (Math.abs(x * x + y * y - 1) < 1e-12) return { x, y };
  const larger = Math.max(Math.abs(x), Math.abs(y));
  const size = length(x / larger, y / larger);
  return { x: x / larger / size + 0, y: y / larger / size + 0 };
}

/** Any vector but zero, read as a unit vector. */
export const facing = vector(finite)
  .refine(({ x, y }) => x !== 0 || y !== 0, { error: "must not be zero", abort: true })
  .overwrite(normalise);

/** Metres a second. */
export const SPEEDS = { least: 0.01, most: 100 } as const;
export const speed = z.number().min(SPEEDS.least).max(SPEEDS.most);

/** A length of battle time, in ticks. */
export const tickCount = z.int().min(0).max(1e9);

/** Labels on a member or an intent. */
export const tags = list(name, 32);
