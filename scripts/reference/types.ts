import { readFileSync } from "node:fs";
import ts from "typescript";
import { table } from "./schemas.ts";

const { exports: entries } = JSON.parse(readFileSync("package.json", "utf8")) as {
  exports: Record<string, string>;
};

/** Each entry of the package, and its source file. */
export const ENTRIES = Object.entries(entries)
  .filter(([, file]) => file.endsWith(".js"))
  .map(([entry, file]) => [
    `musterline${entry.slice(1)}`,
    file.replace("./dist/", "").replace(/\.js$/, ".ts"),
  ]);

const config = ts.parseJsonConfigFileContent(JSON.parse(readFileSync("tsconfig.json", "utf8")), ts.sys, ".");
const program = ts.createProgram(
  ENTRIES.map(([, file]) => file),
  config.options,
);
const checker = program.getTypeChecker();

/** What a file exports, by the names that it gives them. */
function exportsOf(file: string): { name: string; symbol: ts.Symbol }[] {
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  return (module ? checker.getExportsOfModule(module) : []).map((symbol) => ({
    name: symbol.name,
    symbol: symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
  }));
}

function typeNamed(name: string): ts.Type {
  const symbol = exportsOf("index.ts").find((exported) => exported.name === name)?.symbol;
  if (!symbol) throw new Error(`index.ts does not export ${name}`);
  return checker.getDeclaredTypeOfSymbol(symbol);
}

const oneLine = (text: string): string =>
  text
    .replace(/\s*\/\*\*.*?\*\//gs, "")
    .replace(/\s+/g, " ")
    .replace(/\( | \)/g, (bracket) => bracket.trim())
    .replace(/;$/, "");
const docOf = (symbol: ts.Symbol): string =>
  oneLine(ts.displayPartsToString(symbol.getDocumentationComment(checker)));
const declarationOf = (member: ts.Symbol): string =>
  `\`${oneLine(member.declarations?.[0].getText() ?? member.name).replace(/^readonly /, "")}\``;

/** The members of an exported type, as they are declared. */
export const memberTable = (name: string): string =>
  table(
    ["Member", "Meaning"],
    checker.getPropertiesOfType(typeNamed(name)).map((member) => [declarationOf(member), docOf(member)]),
  );

/** The values that an entry exports, with the parameters of functions, and then the names of its types. */
export function entryTable(file: string): string {
  const all = exportsOf(file).sort((a, b) => (a.name < b.name ? -1 : 1));
  const rows = all
    .filter(({ symbol }) => symbol.flags & ts.SymbolFlags.Value)
    .map(({ name, symbol }) => {
      const [call] = checker.getTypeOfSymbol(symbol).getCallSignatures();
      const isOptional = ({ valueDeclaration: node }: ts.Symbol): boolean =>
        node !== undefined && ts.isParameter(node) && checker.isOptionalParameter(node);
      const names = call?.parameters.map(
        (parameter) =>
          (parameter.name.startsWith("__") ? "options" : parameter.name) + (isOptional(parameter) ? "?" : ""),
      );
      return [`\`${name}${names ? `(${names.join(", ")})` : ""}\``, docOf(symbol)];
    });
  const types = all
    .filter(({ symbol }) => !(symbol.flags & ts.SymbolFlags.Value))
    .map(({ name }) => `\`${name}\``);
  return `${table(["Name", "Meaning"], rows)}\n\n${types.length > 0 ? `Types: ${types.join(", ")}.` : ""}`;
}

/** The fields of each type of event. */
export function eventFields(): Map<string, string> {
  const events = new Map<string, string>();
  for (const event of (typeNamed("BattleEvent") as ts.UnionType).types) {
    const members = checker.getPropertiesOfType(event);
    const tag = members
      .filter((member) => member.name === "type")
      .map((member) => checker.getTypeOfSymbol(member))[0];
    const fields = members.filter(({ name }) => name !== "type" && name !== "tick").map(declarationOf);
    for (const type of tag.isUnion() ? tag.types : [tag])
      events.set((type as ts.StringLiteralType).value, fields.join(", "));
  }
  return events;
}
