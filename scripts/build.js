// Compiles the library into dist/, and each page under web/ into dist/web/.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// Standard output is left to `npm pack`, whose last line names the tarball.
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"], {
  stdio: ["ignore", 2, 2],
});
chmodSync("dist/hosts/cli/main.js", 0o755);

for (const page of readdirSync("web").filter((folder) => existsSync(`web/${folder}/index.html`))) {
  await build({
    root: `web/${page}`,
    base: "./",
    configFile: false,
    logLevel: "error",
    build: { outDir: `../../dist/web/${page}`, emptyOutDir: true },
  });
}
writeFileSync("dist/.built", "");
