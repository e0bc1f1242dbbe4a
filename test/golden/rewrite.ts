// After a change that is meant to alter hashes, and a rise in SIMULATION_VERSION: npx tsx test/golden/rewrite.ts
import { writeFileSync } from "node:fs";
import { GOLDEN_FILE, plainScenarios } from "./bundled.ts";
import { hashesOf } from "./hashes.ts";

const hashes = hashesOf(await plainScenarios());
writeFileSync(GOLDEN_FILE, `${JSON.stringify(hashes, null, 2)}\n`);
console.table(hashes);
