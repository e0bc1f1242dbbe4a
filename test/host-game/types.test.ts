import ts from "typescript";
import { expect, it } from "vitest";

const FILES = [
  ["a registry's troops, orders and modes", "test/host-game/types.ts"],
  ["an actor's states and tags", "test/xstate/types.ts"],
];
const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const program = ts.createProgram(
  FILES.map(([, file]) => file),
  ts.convertCompilerOptionsFromJson(config.compilerOptions, ".").options,
);

it.each(FILES)("compiles %s, and no misspelt ones", (_, file) => {
  const source = program.getSourceFile(file);
  const faults = program.getSemanticDiagnostics(source).map(({ start, messageText }) => {
    const { line } = source.getLineAndCharacterOfPosition(start);
    return `Line ${line + 1}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
  });
  expect(faults).toEqual([]);
});
