import { execFileSync } from "node:child_process";
import { best, timed, type Row } from "./row.ts";

const run = (...args: string[]): number => best(7, () => timed(() => execFileSync(process.execPath, args)));
const importing = (...names: string[]): number =>
  run("--input-type=module", "-e", names.map((name) => `import "${name}";`).join(""));

export async function rows(): Promise<Row[]> {
  const beside = {
    beside: "One that imports xstate, rxjs and zod",
    theirs: importing("xstate", "rxjs", "zod"),
    unit: "ms",
  } as const;
  return [
    { work: "A process that imports musterline", ours: importing("musterline"), ...beside },
    {
      work: "`musterline run captain-march`",
      ours: run("dist/hosts/cli/main.js", "run", "captain-march"),
      ...beside,
    },
  ];
}
