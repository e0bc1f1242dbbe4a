import type { AnyStateMachine } from "xstate";
import * as z from "zod";
import { hostData } from "./data.ts";
import { describeCause, syncResult } from "./host-code.ts";
import { addressing, fieldsOf, orderSchema } from "./orders.ts";
import { requestSchema } from "./requests.ts";
import { quote } from "./text.ts";
import { variants } from "./values.ts";

type Issue = {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
};
type Validated = { readonly value?: unknown; readonly issues?: readonly Issue[] | undefined };

/** What a battle needs of a Standard Schema, such as one of zod, Valibot or ArkType. */
export type FieldsSchema = {
  readonly "~standard": { readonly validate: (value: unknown) => Validated | Promise<Validated> };
};

/** An order of the host's own. It runs `behaviour`, with the order's fields as input, until that is final. */
export type OrderDefinition = {
  behaviour: AnyStateMachine;
  /** Checks what the order holds besides `type`, `queue`, `squads` and `formation`. Default: it holds nothing. */
  fields?: FieldsSchema;
};

/** One of the host's orders, as `hostOrders()` lists it. `needsFields` is false if `{ type: name }` is a whole order. */
export type HostOrderView = { name: string; needsFields: boolean };

/** Why an order of the host's cannot have a field of this name, if it cannot. */
export function reservedFault(field: PropertyKey | undefined): string | undefined {
  if (typeof field === "string" && (field === "type" || Object.hasOwn(addressing, field)))
    return `the name ${quote(field)} is reserved, since every order has that field; give yours another`;
}

/** The input that an order's fields give its machine, or what is wrong with them. Throws if the schema fails. */
export function readFields(
  schema: FieldsSchema | undefined,
  given: object,
): { input: unknown; problem?: undefined } | { problem: { path: PropertyKey[]; message: string } } {
  if (!schema) {
    const [extra] = Object.keys(given);
    if (extra === undefined) return { input: {} };
    return { problem: { path: [], message: `unknown field ${quote(extra)}; this order has no fields` } };
  }
  const result = syncResult(schema["~standard"].validate(structuredClone(given))) as Validated;
  if (!result.issues) {
    if ("value" in result) return { input: result.value };
    throw new Error("it gave neither a value nor issues");
  }
  const [{ path = [], message }] = result.issues;
  const keys = path.map((step) => (typeof step === "object" ? step.key : step));
  return { problem: { path: keys, message: reservedFault(keys[0]) ?? describeCause(message) } };
}

/** Whether `{ type }` alone falls short of a whole order. */
export function needsFields({ fields }: OrderDefinition): boolean {
  try {
    return readFields(fields, {}).problem !== undefined;
  } catch {
    return true;
  }
}

/** The schemas of a battle's orders and requests. A host's order has the type of a built-in one in them. */
export type Schemas = { order: typeof orderSchema; request: typeof requestSchema };

/** Is told that the schema of an order's fields has thrown, or given a promise or nonsense. */
type OnFault = (order: string, cause: unknown) => void;

/** The schemas of a battle that has these orders of the host's. */
export function schemasWith(
  orders: ReadonlyMap<string, Pick<OrderDefinition, "fields">>,
  onFault: OnFault = () => undefined,
): Schemas {
  if (orders.size === 0) return { order: orderSchema, request: requestSchema };
  const own = [...orders].map(([name, { fields }]) => hostOrderSchema(name, fields, onFault));
  const order = variants([...orderSchema.options, ...own] as never) as typeof orderSchema;
  return { order, request: withOrders(requestSchema, order) };
}

/** The same variants, but those that hold an order take any that `order` does. */
export function withOrders<Union extends z.ZodDiscriminatedUnion<readonly z.ZodObject[]>>(
  union: Union,
  order: Schemas["order"],
): Union {
  if (order === orderSchema) return union;
  const options = union.options.map((option) =>
    "order" in option.shape ? option.extend({ order }) : option,
  );
  return variants(options as never) as z.ZodType as Union;
}

// The order keeps its fields as they were given, so that a schema which converts them can read a recording's again.
function hostOrderSchema(name: string, fields: FieldsSchema | undefined, onFault: OnFault): z.ZodObject {
  const problemIn = (given: object): { path: PropertyKey[]; message: string } | undefined => {
    try {
      return readFields(fields, given).problem;
    } catch (cause) {
      onFault(name, cause);
      return {
        path: [],
        message: `the schema of the order ${quote(name)} has failed; the host's log says why`,
      };
    }
  };
  return z.looseObject({ type: z.literal(name), ...addressing }).check((read) => {
    const data = hostData.safeParse(fieldsOf(read.value));
    const issue = data.success ? problemIn(data.data as object) : data.error.issues[0];
    if (issue)
      read.issues.push({ code: "custom", input: read.value, path: issue.path, message: issue.message });
    else Object.assign(read.value, data.data);
  });
}
