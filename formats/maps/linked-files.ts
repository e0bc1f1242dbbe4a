/** Reads a file that a map names, by its path from the map's folder. Undefined if there is no such file. */
export type ReadLinked = (path: string, rule?: { staysInFolder: boolean }) => Promise<Uint8Array | undefined>;

/** Whether a path is neither absolute nor an address. */
export const isRelative = (path: string): boolean => !/^(\/|[a-z\d+.-]*:)/i.test(path);

/** A path that the file `from` gives, as a path from the map's folder, with / between its parts. */
export function joinPaths(from: string, written: string): string {
  const path = written.replaceAll("\\", "/");
  if (!isRelative(path)) return path;
  const parts: string[] = [];
  for (const part of [...from.split("/").slice(0, -1), ...path.split("/")]) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}
