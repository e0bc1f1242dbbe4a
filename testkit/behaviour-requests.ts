import fc, { type Arbitrary } from "fast-check";
import type * as z from "zod";
import type { FieldsSchema, Json, Signal } from "../index.ts";
import { signalSchema } from "../model/behaviour.ts";
import { fromSchema, type KnownValues } from "./from-schema.ts";
import { hostNames, mostly } from "./host-registry.ts";
import { ARENA } from "./maps.ts";
import type { Vocabulary } from "./request-options.ts";
import { between, fields, listOf, oneIn, pointIn } from "./values.ts";

type Choice = { name: string; input?: Json };

/** A behaviour with its input: mostly one of the host's, if it has any. */
export function anyBehaviour({ registry, arena = ARENA, inputs }: Vocabulary): Arbitrary<Choice> {
  const point = pointIn(arena);
  const route = fc.oneof(
    listOf(point, 2, 3),
    point.map((it) => [it, it]),
  );
  const known = new Map<string, Arbitrary<unknown>>([
    ["guard", fields({ at: oneIn(2, point), radius: between(3, 15) })],
    ["patrol", fields({ points: oneIn(2, route), pause: between(0, 1) })],
    ["skirmish", fields({ near: between(3, 7), far: between(8, 14), sight: between(14, 40) })],
    [
      "morale",
      fields({
        level: fc.constantFrom(1, 0.7, 0.4),
        recovery: fc.constantFrom(0.05, 0.25),
        safeDistance: between(3, 25),
      }),
    ],
  ]);
  const own = Object.keys(registry?.behaviours ?? {});
  for (const name of own) known.set(name, fc.constant(undefined));
  for (const [name, input] of Object.entries(inputs ?? {})) if (known.has(name)) known.set(name, input);
  const choice = (name: string): Arbitrary<Choice> =>
    fields({ name: fc.constant(name), input: known.get(name) as Arbitrary<Json | undefined> });
  return mostly(hostNames(registry, "behaviours").map(choice), fc.oneof(...[...known.keys()].map(choice)));
}

/** Morale's signals, and the host's. */
export function anySignal({ registry, signals }: Vocabulary): Arbitrary<Signal> {
  const ofMorale = fc.oneof(
    fc.constantFrom<Signal>({ type: "morale.rout" }, { type: "morale.rally" }),
    fc.constantFrom(-0.3, 0.3).map((by): Signal => ({ type: "morale.change", by })),
  );
  const charts = [
    ...Object.values(registry?.behaviours ?? {}),
    ...Object.values(registry?.orders ?? {}).map(({ behaviour }) => behaviour),
  ];
  const named = [...new Set(charts.flatMap((chart): string[] => chart.events))]
    .map((type) => ({ type }))
    .filter((signal) => !signal.type.endsWith("*") && signalSchema.safeParse(signal).success);
  return mostly(signals ? [signals] : named.map((signal) => fc.constant(signal)), ofMorale);
}

/** Only a zod schema can be read. An order with any other gets no fields, unless `inputs` has them. */
function anyFields(schema: FieldsSchema | undefined, known: KnownValues): Arbitrary<unknown> {
  try {
    return fromSchema(schema as z.ZodType, known);
  } catch {
    return fc.constant({});
  }
}

/** Each of the host's orders, with its type. */
export const hostOrders = (
  { registry, inputs = {} }: Vocabulary,
  known: KnownValues,
): [string, Arbitrary<object>][] =>
  Object.entries(registry?.orders ?? {}).map(([type, { fields: schema }]) => {
    const given = Object.hasOwn(inputs, type) ? inputs[type] : anyFields(schema, known);
    return [type, given.map((it) => ({ ...(it as object), type }))];
  });
