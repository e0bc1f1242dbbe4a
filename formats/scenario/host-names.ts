import * as z from "zod";
import { schemasWith, type Schemas } from "../../model/host-orders.ts";
import { orderSchema } from "../../model/orders.ts";
import type { Registry } from "../../model/registry.ts";
import { BUILT_IN_MODES } from "../../model/settings.ts";
import { probablyMeant, suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";

// Without a registry, a name that is not built in is taken for the host's, unless it looks like a slip.

const BUILT_IN_ORDERS = orderSchema.options.map(({ shape }) => shape.type.value);

/** What is wrong with a scenario's mode, if anything is. */
export function modeFault(mode: string, registry: Registry | undefined): string | undefined {
  const modes = [...BUILT_IN_MODES, ...Object.keys(registry?.modes ?? {})];
  if (modes.includes(mode) || (!registry && probablyMeant(mode, modes) === undefined)) return undefined;
  return `${quote(mode)} is not known; ${suggest(mode, modes)}`;
}

/** The schema that these requests of a scenario must fit. */
export function requestSchemaFor(
  requests: readonly Record<string, unknown>[],
  registry: Registry | undefined,
): Schemas["request"] {
  if (registry) return schemasWith(new Map(Object.entries(registry.orders ?? {}))).request;
  const unknown = requests
    .map(({ order }) => (order as { type?: unknown } | null | undefined)?.type)
    .filter((type) => typeof type === "string")
    .filter((type) => probablyMeant(type, BUILT_IN_ORDERS) === undefined);
  return schemasWith(new Map(unknown.map((type) => [type, { fields: z.unknown() }]))).request;
}
