import { initialTransition, transition, type ExecutableActionObject } from "xstate";
import * as z from "zod";
import { checkChart, marked } from "../../actors/host/chart.ts";
import type { Needs } from "../../actors/world.ts";
import { assertDefined } from "../../model/assert.ts";
import {
  readFields,
  reservedFault,
  type FieldsSchema,
  type OrderDefinition,
} from "../../model/host-orders.ts";
import { InputError } from "../../model/input-error.ts";
import { fieldsOf, isHostOrder, orderSchema, type Order } from "../../model/orders.ts";
import { readOrThrow } from "../../model/problems.ts";
import type { CheckedRegistry } from "../../model/registry.ts";
import { quote } from "../../model/text.ts";
import { fields } from "../../model/values.ts";

const definitionSchema = fields({
  behaviour: z.unknown().optional(),
  fields: z
    .custom<FieldsSchema>(
      (value) => typeof (value as FieldsSchema | null)?.["~standard"]?.validate === "function",
      "must be a Standard Schema, such as z.object({ … }) of zod or v.object({ … }) of Valibot",
    )
    .optional(),
});

/** Checks an entry of `registry.orders`. */
export function readOrderDefinition(value: unknown, where: string, name: string): OrderDefinition {
  if (!isHostOrder({ type: name }))
    throw new InputError(`${where}: ${quote(name)} is a built-in order; choose another name`);
  if (typeof value === "object" && value !== null && "provide" in value)
    throw new InputError(
      `${where}: is a bare machine; give { behaviour: machine }, with \`fields\` if it has any`,
    );
  const definition = readOrThrow(definitionSchema, value, where);
  if (definition.fields) checkFields(definition.fields, `${where}.fields`);
  return { ...definition, behaviour: checkChart(definition.behaviour, `${where}.behaviour`) };
}

/** A schema's kind and fields, as zod, Valibot and JSON Schema name them. A Standard Schema need not show any. */
type Outline = { type?: unknown; shape?: object; entries?: object; properties?: object };

const NOT_OBJECTS = new Set<unknown>(["string", "number", "integer", "boolean", "array", "tuple", "null"]);

function outlineOf(schema: FieldsSchema): Outline {
  const { jsonSchema } = schema["~standard"] as { jsonSchema?: { input(options: object): Outline } };
  try {
    return jsonSchema?.input({ target: "draft-2020-12" }) ?? (schema as Outline);
  } catch {
    return schema as Outline;
  }
}

function checkFields(schema: FieldsSchema, where: string): void {
  const { type, shape, entries, properties } = outlineOf(schema);
  if (NOT_OBJECTS.has(type))
    throw new InputError(`${where}: must be the schema of an object, such as z.object({ value: … })`);
  const fault = Object.keys(properties ?? shape ?? entries ?? {})
    .map(reservedFault)
    .find(Boolean);
  if (fault) throw new InputError(`${where}: ${fault}`);
}

/** What the machine of a host's order is started with. */
export function orderInput({ orders }: CheckedRegistry, order: Order): unknown {
  const read = readFields(orders.get(order.type)?.fields, fieldsOf(order));
  if (read.problem)
    throw new Error(`its schema now refuses the fields that it accepted: ${read.problem.message}`);
  return read.input;
}

/** The orders with which a host's order would begin. None of its own actions is run, and one that fails has none. */
export function firstOrders(
  deps: Needs<"registry" | "views" | "clock">,
  squad: string,
  order: Order,
): Order[] {
  const behaviour = marked(assertDefined(deps.registry.orders.get(order.type), "an order").behaviour);
  const started = { type: "behaviour.started", tick: deps.clock.ticks, view: deps.views.squad(squad) };
  try {
    const [snapshot, atStart] = initialTransition(behaviour, orderInput(deps.registry, order));
    if (snapshot.status === "error") return [];
    const next = snapshot.status === "active" ? transition(behaviour, snapshot, started)[1] : [];
    return ([...atStart, ...next] as ExecutableActionObject[]).flatMap(({ type, params }) => {
      const { event } =
        type === "xstate.emit" ? (params as { event: { type: string; order?: unknown } }) : {};
      return event?.type === "command" ? [orderSchema.parse(event.order)] : [];
    });
  } catch {
    return [];
  }
}
