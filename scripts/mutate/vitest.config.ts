import { defineConfig } from "vitest/config";
import { operatorPlugin } from "./operator-plugin.ts";

// A thread shares its process's file descriptors, and ends with it. main.ts keeps the time limits.
export default defineConfig({
  plugins: [operatorPlugin],
  test: { include: ["scripts/mutate/worker.ts"], pool: "threads", testTimeout: 0, silent: true },
});
