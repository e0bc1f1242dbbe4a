import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  type Node,
  type Scalar,
} from "yaml";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { printable, quote } from "../../model/text.ts";
import { refuseComments } from "../json.ts";

export type Path = readonly PropertyKey[];

/** Values that aliases may add, in all, to those that are written out. */
const MAX_REPEATED = 1_000_000;

/** Words, marks and runs of space. The parser needs some 300 bytes for each, where a map's row needs its length. */
const MAX_TOKENS = 2_000_000;

/** Lists and objects inside one another. */
const MAX_DEPTH = 64;

const TOO_DEEP = `Lists and objects are nested past the limit of ${MAX_DEPTH} deep`;

/** YAML would read a comment in it as part of a name or a value. */
const LOOKS_LIKE_JSON = /^\s*(\{\s*["/]|\/[/*])/;

const CAUSES = new Map([
  ["MULTIPLE_DOCS", "A scenario is one document: remove the second, from its ---"],
  ["RESOURCE_EXHAUSTION", TOO_DEEP],
]);

/** The data in YAML or JSON text, and the line on which each field stands. */
export function readDocument(written: string): { data: unknown; lineOf: (path: Path) => number } {
  if (written.length > LIMITS.fileBytes)
    throw new InputError(`The scenario is larger than the limit of ${LIMITS.fileBytes >> 20} MiB`);
  const text = written.replace(/\r\n?/g, "\n");
  if (text.length > MAX_TOKENS / 2) checkTokens(text);
  if (LOOKS_LIKE_JSON.test(text)) refuseComments(text);
  const lineCounter = new LineCounter();
  const fail = (offset: number, cause: string): never => {
    throw new InputError(`Line ${lineCounter.linePos(offset).line}: ${cause}`);
  };
  const options = {
    lineCounter,
    prettyErrors: false,
    stringKeys: true,
    uniqueKeys: false,
    resolveKnownTags: false,
  };
  const { contents, errors, warnings } = parseDocument(text, options);
  const fault = errors[0] ?? warnings[0];
  if (fault) {
    const start = lineCounter.lineStarts[lineCounter.linePos(fault.pos[0]).line - 1] ?? 0;
    const [line] = text.slice(start, start + 200).split("\n");
    const cause = line.includes("\u00a0")
      ? "It has a no-break space: type a plain one"
      : fault.message.slice(0, 200);
    fail(fault.pos[0], CAUSES.get(fault.code) ?? `${printable(cause)}; ${quote(line)} is not YAML or JSON`);
  }
  return {
    data: dataOf(contents, fail),
    lineOf: (path) => lineCounter.linePos(offsetOf(contents, path)).line,
  };
}

function checkTokens(text: string): void {
  const tokens = new Lexer().lex(text);
  for (let count = 0; !tokens.next().done; count++) {
    if (count === MAX_TOKENS)
      throw new InputError(
        `The scenario is past the limit of ${MAX_TOKENS} words and marks: use \`count\` and \`each\` to repeat a step`,
      );
  }
}

const startOf = (node: unknown): number | undefined => (node as Node | null)?.range?.[0];

/** The library's own conversion and its check of keys take quadratic time, and its errors have no line. */
function dataOf(root: unknown, fail: (offset: number, cause: string) => never): unknown {
  const anchors = new Map<string, { data: unknown; size: number } | "open">();
  let [size, repeated] = [0, 0];

  function convert(node: unknown, depth: number): unknown {
    const failHere = (cause: string): never => fail(startOf(node) ?? 0, cause);
    if (depth > MAX_DEPTH) failHere(TOO_DEEP);
    if (isAlias(node)) {
      const named =
        anchors.get(node.source) ?? failHere(`There is no anchor ${quote(node.source)} above this alias`);
      if (named === "open") return failHere(`The anchor ${quote(node.source)} holds itself`);
      size += named.size;
      if ((repeated += named.size) > MAX_REPEATED)
        failHere(`Aliases repeat past the limit of ${MAX_REPEATED} values: use \`count\` to repeat a step`);
      return named.data;
    }
    const before = size++;
    const anchor = (node as Node | null)?.anchor;
    if (anchor) anchors.set(anchor, "open");
    const data = isMap(node)
      ? convertFields(node.items, depth + 1)
      : isSeq(node)
        ? node.items.map((item) => convert(item, depth + 1))
        : ((node as Scalar | null)?.value ?? null);
    if (typeof data === "string") size += data.length >> 6;
    if (anchor) anchors.set(anchor, { data, size: size - before });
    return data;
  }

  function convertFields(pairs: { key: unknown; value: unknown }[], depth: number): object {
    const own = new Map<string, unknown>();
    for (const { key, value } of pairs) {
      const name = String(convert(key, depth));
      if (own.has(name)) fail(startOf(key) ?? 0, `The field ${quote(name)} is given twice: keep one`);
      own.set(name, convert(value, depth));
    }
    // `<<: *name` brings in an anchor's fields, under those that are written beside it.
    const merged = own.get("<<");
    if (typeof merged !== "object" || merged === null || Array.isArray(merged))
      return Object.fromEntries(own);
    own.delete("<<");
    return { ...merged, ...Object.fromEntries(own) };
  }

  return convert(root, 0);
}

/** Where the last part of the path that is written out in the text begins. */
function offsetOf(root: unknown, path: Path): number {
  let node = root;
  let offset = startOf(root) ?? 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
      : undefined;
    node = isSeq(node) ? node.items[key as number] : pair?.value;
    offset = startOf(pair?.key ?? node) ?? offset;
  }
  return offset;
}
