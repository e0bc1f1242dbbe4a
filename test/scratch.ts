import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** The path of a file that is removed when the test ends. Without `content`, it is not made. */
export function scratch(name, content = undefined) {
  const folder = mkdtempSync(join(tmpdir(), "musterline-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}
