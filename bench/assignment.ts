import { munkres } from "munkres";
import { assignSlots, type Vec } from "musterline";
import type { Row } from "./row.ts";

const SPACING = 1.5;

/** A block of ranks about the origin, `ratio` times as wide as it is deep. */
function block(count: number, ratio: number): Vec[] {
  const files = Math.ceil(Math.sqrt(count * ratio));
  return Array.from({ length: count }, (_, index) => ({
    x: ((index % files) - (files - 1) / 2) * SPACING,
    y: ((Math.ceil(count / files) - 1) / 2 - Math.floor(index / files)) * SPACING,
  }));
}

/** Units and slots for each move. Units stand up to 10 cm off their places, as they do after a march. */
export function moves(count: number): Map<string, [Vec[], Vec[]]> {
  let seed = count;
  const within = (span: number): number => ((seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5) * span;
  const line = block(count, 6);
  const units = line.map(({ x, y }) => ({ x: x + within(0.2), y: y + within(0.2) }));
  const field = 4 * Math.sqrt(count);
  return new Map([
    ["line to square", [units, block(count, 1)]],
    ["quarter turn", [units, line.map(({ x, y }) => ({ x: y, y: -x }))]],
    ["about-face", [units, line.map(({ x, y }) => ({ x: -x, y: -y }))]],
    ["far move", [units, line.map(({ x, y }) => ({ x: x + 120, y: y + 160 }))]],
    ["scatter", [line.map(() => ({ x: within(field), y: within(field) })), line]],
  ]);
}

const squared = (a: Vec, b: Vec): number => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;

/** The result of `work`, and its best time in as many runs as fit in a tenth of a second. */
function timed<Result>(work: () => Result): { result: Result; ms: number } {
  const deadline = performance.now() + 100;
  for (let ms = Infinity; ;) {
    const start = performance.now();
    const result = work();
    ms = Math.min(ms, performance.now() - start);
    if (performance.now() > deadline) return { result, ms };
  }
}

/** Times `assignSlots` beside `munkres` on the plain matrix, and throws if their optima differ. */
function compare(): Row[] {
  return [100, 500, 1000].flatMap((count) =>
    [...moves(count)].map(([move, [units, slots]]): Row => {
      const work = `assignSlots, ${count}, ${move}`;
      const ours = timed(() => assignSlots(units, slots));
      const beside = timed(() => munkres(units.map((unit) => slots.map((slot) => squared(unit, slot)))));
      const found = ours.result.reduce((sum, slot, unit) => sum + squared(units[unit], slots[slot]), 0);
      const optimum = beside.result.reduce((sum, [unit, slot]) => sum + squared(units[unit], slots[slot]), 0);
      if (new Set(ours.result).size !== count || Math.abs(found - optimum) > 1e-9 * (1 + optimum))
        throw new Error(`${work}: the cost is ${found}, and munkres finds ${optimum}.`);
      return {
        work,
        beside: "munkres",
        ours: ours.ms,
        theirs: beside.ms,
        unit: "ms",
        target: { atLeast: 1 },
      };
    }),
  );
}

export async function rows(): Promise<Row[]> {
  const all = compare();
  const mean = (figure: (row: Row) => number): number =>
    Math.exp(all.reduce((sum, row) => sum + Math.log(figure(row)), 0) / all.length);
  const [closest] = all.toSorted((a, b) => a.theirs / a.ours - b.theirs / b.ours);
  return [
    {
      ...closest,
      work: "assignSlots: geometric mean of five moves at three sizes",
      ours: mean((row) => row.ours),
      theirs: mean((row) => row.theirs),
      target: { atLeast: 6 },
    },
    { ...closest, work: `${closest.work}: the closest of those` },
  ];
}
