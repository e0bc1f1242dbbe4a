// Rewrites scenarios/scenario.schema.json. Run it with `npx tsx scripts/write-schema.ts`.
import { writeFileSync } from "node:fs";
import { format } from "prettier";
import { scenarioJsonSchema } from "../formats/scenario/index.ts";

writeFileSync(
  new URL("../scenarios/scenario.schema.json", import.meta.url),
  await format(JSON.stringify(scenarioJsonSchema()), { parser: "json", printWidth: 110 }),
);
