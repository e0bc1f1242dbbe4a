import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";

const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript"],
  [".css", "text/css"],
  [".svg", "image/svg+xml"],
]);

export type PageFile = { type: string; body: Buffer };

/** The built page by URL path. It is read whole, so that no request ever names a file on disk. */
export async function readPageFiles(): Promise<Map<string, PageFile>> {
  const root = dirname(createRequire(import.meta.url).resolve("musterline/package.json"));
  const folder = join(root, "dist", "web", "inspector");
  const files = new Map<string, PageFile>();
  for (const name of await readdir(folder, { recursive: true })) {
    const type = TYPES.get(extname(name));
    const path = name === "index.html" ? "/" : `/${name.replaceAll("\\", "/")}`;
    if (type) files.set(path, { type, body: await readFile(join(folder, name)) });
  }
  return files;
}
