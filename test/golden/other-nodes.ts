// Checks the golden hashes on other versions of Node: npx tsx test/golden/other-nodes.ts path/to/node ...
import { execFileSync } from "node:child_process";
import { goldenHashes, hashingScript } from "./bundled.ts";

const binaries = process.argv.slice(2);
if (binaries.length === 0) {
  console.error("Name the node binaries to try.");
  process.exit(2);
}
const input = await hashingScript();
for (const node of binaries) {
  const version = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
  const hashes = JSON.parse(execFileSync(node, ["--print", "-"], { input, encoding: "utf8" }));
  const golden = goldenHashes();
  const differing = Object.keys(hashes).filter((name) => hashes[name].hash !== golden[name]?.hash);
  console.log(
    `Node ${version}: ${differing.length > 0 ? `${differing.join(", ")} differ` : "all hashes hold"}`,
  );
  if (differing.length > 0) process.exitCode = 1;
}
