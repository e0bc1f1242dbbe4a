import ts from "typescript";
import { expect, it } from "vitest";

it("compiles a registry's troops, orders and modes, and no misspelt ones", () => {
  const file = "test/host-game/types.ts";
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const program = ts.createProgram(
    [file],
    ts.convertCompilerOptionsFromJson(config.compilerOptions, ".").options,
  );
  const source = program.getSourceFile(file);
  const faults = program.getSemanticDiagnostics(source).map(({ start, messageText }) => {
    const { line } = source.getLineAndCharacterOfPosition(start);
    return `Line ${line + 1}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
  });
  expect(faults).toEqual([]);
});
