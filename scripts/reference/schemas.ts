import * as z from "zod";

type Json = z.core.JSONSchema.JSONSchema;

export const jsonOf = (schema: z.ZodType): Json =>
  z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

export const table = (heads: string[], rows: string[][]): string =>
  [heads, heads.map(() => "---"), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

const isVec = ({ properties }: Json): boolean => Object.keys(properties ?? {}).join() === "z,x,y";
const optionsOf = (json: Json): Json[] => (json.oneOf ?? json.anyOf ?? []) as Json[];
const tagOf = (json: Json): unknown => (json.properties?.type as Json | undefined)?.const;

function rangeOf({ minimum, exclusiveMinimum, maximum }: Json): string {
  const bound = (value: unknown): string =>
    typeof value === "number" && Math.abs(value) < 1e9 ? value.toLocaleString("en") : "";
  const [low, high] = [bound(minimum ?? exclusiveMinimum), bound(maximum)];
  return low && high ? `, ${low} to ${high}` : low ? `, from ${low}` : "";
}

function typeOf(json: Json): string {
  if (json.$ref) return "any JSON";
  if ("const" in json) return `\`${JSON.stringify(json.const)}\``;
  if (json.enum) return json.enum.map((word) => `\`${JSON.stringify(word)}\``).join(", ");
  const options = optionsOf(json);
  if (options.some((option) => tagOf(option) === "move")) return "[order](orders.md)";
  if (options.length > 0) return [...new Set(options.map(typeOf))].join(" or ");
  if (isVec(json)) return "`{ x, y }`";
  if (json.type === "array") return `list of ${typeOf(json.items as Json)}`;
  if (json.type === "number" || json.type === "integer") return json.type + rangeOf(json);
  return [json.type ?? "see text"].flat().join(" or ");
}

/** A row for each field, and for each field of those that are objects or lists of objects. */
function rowsOf(json: Json, prefix: string, omitted: string[]): string[][] {
  return Object.entries(json.properties ?? {}).flatMap(([key, value]) => {
    const field = value as Json;
    if (omitted.includes(key)) return [];
    const isGroup = field.properties !== undefined && !isVec(field);
    const fallback = json.required?.includes(key)
      ? "needed"
      : "default" in field && !isGroup
        ? `\`${JSON.stringify(field.default)}\``
        : "";
    const inner = [
      [field, "."],
      [field.items, "[]."],
      [field.additionalProperties, ".<name>."],
      ...optionsOf(field)
        .filter((option) => typeOf(field) !== "[order](orders.md)" && option)
        .map((option) => [option, "."]),
    ] as [Json | undefined, string][];
    return [
      [`\`${prefix}${key}\``, typeOf(field), fallback, field.description ?? ""],
      ...inner.flatMap(([part, joint]) =>
        part?.properties && !isVec(part) ? rowsOf(part, prefix + key + joint, []) : [],
      ),
    ];
  });
}

export function fieldTable(json: Json, omitted: string[] = []): string {
  const rows = rowsOf(json, "", omitted);
  return rows.length > 0 ? table(["Field", "Type", "Default", "Meaning"], rows) : "";
}

/** A section for each member of a union that is told apart by `type`. */
export const variantSections = (json: Json, omitted: string[] = []): string =>
  optionsOf(json)
    .map(
      (option) =>
        `## \`${String(tagOf(option))}\`\n\n${option.description ?? ""}\n\n${fieldTable(option, ["type", ...omitted])}`,
    )
    .join("\n\n");

export const firstOption = (json: Json, tag: string): Json =>
  optionsOf(json).find((option) => tagOf(option) === tag) ?? {};
