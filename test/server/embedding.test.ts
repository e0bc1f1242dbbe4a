import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { launch } from "./processes.ts";

test("the guide's plain ws server marches a client's squad", async () => {
  const guide = readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8");
  const [, program] = [...guide.matchAll(/```ts\n(.*?)```/gs)].find(([block]) => block.includes('from "ws"'));
  const script = ts.transpile(program, { target: ts.ScriptTarget.ESNext });
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const { exit, out, err } = launch(process.execPath, ["--input-type=module", "--eval", script], { cwd });
  expect([await exit, err, out]).toEqual([0, [], ["26 of 104 units are mine, and on the march"]]);
});
