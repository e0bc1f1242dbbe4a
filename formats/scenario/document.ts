import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document } from "yaml";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { printable } from "../../model/text.ts";

export type Path = readonly PropertyKey[];

/** How many times over aliases may repeat what they name. */
const MOST_ALIASES = 1000;

const CAUSES = new Map([
  ["MULTIPLE_DOCS", "A scenario is one document: remove the second, from its ---"],
  ["RESOURCE_EXHAUSTION", "Lists and objects are nested too deeply"],
]);

/** The data in YAML or JSON text, and the line on which each field stands. */
export function readDocument(text: string): { data: unknown; lineOf: (path: Path) => number } {
  if (text.length > LIMITS.fileBytes)
    throw new InputError(`The scenario is larger than the limit of ${LIMITS.fileBytes >> 20} MiB`);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, stringKeys: true });
  const fault = document.errors[0] ?? document.warnings[0];
  if (fault) {
    const cause = CAUSES.get(fault.code) ?? printable(fault.message.slice(0, 200));
    throw new InputError(`Line ${lineAt(fault.pos[0])}: ${cause}`);
  }
  try {
    const data: unknown = document.toJS({ maxAliasCount: MOST_ALIASES });
    return { data, lineOf: (path) => lineAt(offsetOf(document, path)) };
  } catch (error) {
    const { message } = error as Error;
    throw new InputError(
      message.startsWith("Excessive alias count")
        ? `Aliases repeat past the limit of ${MOST_ALIASES} times: use \`count\` to repeat a step`
        : printable(message.slice(0, 200)),
    );
  }
}

/** Where the last part of the path that is in the text begins. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
      : undefined;
    node = isSeq(node) ? node.items[key as number] : pair?.value;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
