import type { Box } from "../../model/terrain.ts";

/** Metres along its longer side, up to which a wall that stands by itself, or a clump of them, is a tree. A squad parts round one. */
export const WIDEST_TREE = 6;

/** The share of its size that a tree stands clear of walls. One that is nearer is a pier between two doors. */
const CLEAR_SHARE = 0.8;

const UNKNOWN = 0;
const TREE = 1;
const WALL = 2;

/**
 * Sorts boxes (left, top, right and bottom of each) into trees and walls. Those less than `gap` apart count as one,
 * so there is that much ground all round a tree.
 */
export function findTrees(boxes: readonly number[], gap: number): { trees: Box[]; walls: number[] } {
  const count = boxes.length / 4;
  const kinds = new Uint8Array(count);
  const found: { tree: Box; group: number[] }[] = [];

  function areWithin(metres: number, a: number, b: number): boolean {
    const across = Math.max(0, boxes[a] - boxes[b + 2], boxes[b] - boxes[a + 2]);
    if (across >= metres) return false;
    const down = Math.max(0, boxes[a + 1] - boxes[b + 3], boxes[b + 1] - boxes[a + 3]);
    return across * across + down * down < metres * metres;
  }

  /** Adds to a group the boxes that are joined to it. Returns the box round them, unless they prove to be a wall. */
  function grow(group: number[]): Box | undefined {
    const [min, max] = [Infinity, -Infinity].map((edge) => ({ x: edge, y: edge }));
    for (const box of group) {
      min.x = Math.min(min.x, boxes[4 * box]);
      min.y = Math.min(min.y, boxes[4 * box + 1]);
      max.x = Math.max(max.x, boxes[4 * box + 2]);
      max.y = Math.max(max.y, boxes[4 * box + 3]);
      if (Math.max(max.x - min.x, max.y - min.y) > WIDEST_TREE) return undefined;
      // From the box before it backward, since that is where a part of the same wall is likely to be.
      for (let back = 1; back < count; back++) {
        const other = back > box ? box - back + count : box - back;
        if (kinds[other] === TREE || !areWithin(gap, 4 * box, 4 * other)) continue;
        if (kinds[other] === WALL) return undefined;
        kinds[other] = TREE;
        group.push(other);
      }
    }
    return { min, max };
  }

  for (let box = 0; box < count; box++) {
    if (kinds[box] !== UNKNOWN) continue;
    kinds[box] = TREE;
    const group = [box];
    const tree = grow(group);
    if (tree) found.push({ tree, group });
    else for (const member of group) kinds[member] = WALL;
  }
  const walls = [...kinds.keys()].filter((box) => kinds[box] === WALL);
  const trees = found.flatMap(({ tree, group }) => {
    const clear = CLEAR_SHARE * Math.max(tree.max.x - tree.min.x, tree.max.y - tree.min.y);
    const isPier =
      clear > gap && group.some((box) => walls.some((wall) => areWithin(clear, 4 * box, 4 * wall)));
    if (isPier) for (const box of group) kinds[box] = WALL;
    return isPier ? [] : tree;
  });
  return { trees, walls: boxes.filter((_, side) => kinds[side >> 2] === WALL) };
}
