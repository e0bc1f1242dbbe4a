import type { Size } from "./captions.ts";
import type { Content, ChartBox } from "./box.ts";

const REGION_GAP = 8;

/** Parallel regions in rows or in columns, stretched to tile a rectangle. */
export function tilings(regions: ChartBox[][]): Content[] {
  // Every mix of the first few regions' layouts, and the best of each of the rest.
  const mixes = regions.reduce<ChartBox[][]>(
    (soFar, layouts, index) =>
      soFar.flatMap((mix) => layouts.slice(0, index < 4 ? undefined : 1).map((layout) => [...mix, layout])),
    [[]],
  );
  return mixes.flatMap((mix) =>
    (["width", "height"] as const).flatMap((along) => {
      let limit = -REGION_GAP;
      const longest = Math.max(...mix.map((region) => region[along]));
      return mix.map((region) =>
        shelved(mix, along, Math.max(longest, (limit += region[along] + REGION_GAP))),
      );
    }),
  );
}

function shelved(regions: ChartBox[], along: keyof Size, limit: number): Content {
  const across = along === "width" ? "height" : "width";
  const lengthOf = (shelf: ChartBox[]): number =>
    shelf.reduce((sum, region) => sum + region[along] + REGION_GAP, -REGION_GAP);
  const shelves: ChartBox[][] = [];
  for (const region of regions) {
    const shelf = shelves.find((each) => lengthOf([...each, region]) <= limit);
    if (shelf) shelf.push(region);
    else shelves.push([region]);
  }
  const boxes: ChartBox[] = [];
  let depth = 0;
  for (const shelf of shelves) {
    const thickness = Math.max(...shelf.map((region) => region[across]));
    const spare = (limit - lengthOf(shelf)) / shelf.length;
    let run = 0;
    for (const region of shelf) {
      const at = along === "width" ? { x: run, y: depth } : { x: depth, y: run };
      boxes.push({ ...region, at, [along]: region[along] + spare, [across]: thickness });
      run += region[along] + spare + REGION_GAP;
    }
    depth += thickness + REGION_GAP;
  }
  return { width: limit, height: limit, [across]: depth - REGION_GAP, boxes, lines: [] };
}
