// Writes docs/reference from the schemas and the doc comments. With --check, it fails if a page is out of date.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { format } from "prettier";
import { PAGES } from "./reference/pages.ts";

mkdirSync("docs/reference", { recursive: true });
for (const [name, parts] of Object.entries(PAGES)) {
  const file = `docs/reference/${name}.md`;
  const text = await format(["<!-- Written by `npm run generate`. -->", ...parts].join("\n\n"), {
    parser: "markdown",
  });
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (readFileSync(file, "utf8") !== text)
    throw new Error(`${file} is out of date: run npm run generate`);
}
