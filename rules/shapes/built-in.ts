import type { ShapeDefinition, ShapeRequest } from "../../model/shape.ts";
import type { Vec } from "../../model/vec.ts";
import { asTheyStand } from "./as-they-stand.ts";
import { diamond } from "./diamond.ts";
import { hollowSquare } from "./hollow-square.ts";
import { broad, filesOf, ranks, staggered } from "./ranks.ts";
import { arc, circle } from "./round.ts";
import { scatter } from "./scatter.ts";

type Layout = (request: ShapeRequest) => Vec[];

const block =
  (usualFiles: (count: number) => number): Layout =>
  (request) =>
    ranks(request.count, filesOf(request, usualFiles(request.count)));

const line = block((count) => broad(count, 3));

const wedge: Layout = (request) =>
  ranks(request.count, filesOf(request, 2 * Math.ceil(Math.sqrt(request.count)) - 1), (rank) => 2 * rank + 1);

const slanted =
  (lead: (x: number) => number): Layout =>
  (request) =>
    staggered(request.count, filesOf(request, broad(request.count, 6)), lead);

/** The shapes that every battle knows, by name. */
export const builtInShapes: ReadonlyMap<string, ShapeDefinition> = new Map<string, ShapeDefinition>([
  ["line", { slots: line, pace: 0.8 }],
  ["shieldWall", { slots: block((count) => broad(count, 6)), spacing: 0.8, pace: 0.3, stance: "wall" }],
  ["loose", { slots: line, spacing: 3, stance: "loose" }],
  ["circle", { slots: circle, pace: 0.5, facesOut: true }],
  [
    "square",
    { slots: block((count) => Math.ceil(Math.sqrt(count))), spacing: 0.8, pace: 0.3, stance: "wall" },
  ],
  ["wedge", { slots: wedge }],
  ["column", { slots: block((count) => Math.min(10, Math.round(Math.sqrt(count / 3)))) }],
  ["scatter", { slots: scatter, spacing: 3, stance: "loose" }],
  ["vee", { slots: slanted(Math.abs) }],
  // An echelon trails back on the side that it is named for.
  ["echelonLeft", { slots: slanted((x) => x) }],
  ["echelonRight", { slots: slanted((x) => -x) }],
  ["arc", { slots: arc }],
  ["diamond", { slots: diamond }],
  ["hollowSquare", { slots: hollowSquare, facesOut: true }],
  ["singleFile", { slots: ({ count }) => ranks(count, 1) }],
  ["asTheyStand", { slots: asTheyStand }],
]);
