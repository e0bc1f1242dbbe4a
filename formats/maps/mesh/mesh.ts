import { InputError } from "../../../model/input-error.ts";
import { LIMITS } from "../../../model/limits.ts";
import { isNumbers } from "../../state/typed-arrays.ts";

const MAX_TRIANGLES = 4_000_000;
const MAX_VERTICES = 8_000_000;

/** Triangles, whose corners run anticlockwise as seen from the front. */
export type Mesh = {
  /** x, y and z of each vertex, in metres. */
  positions: ArrayLike<number>;
  /** Three vertex numbers for each triangle, from 0. */
  indices: ArrayLike<number>;
};

/** The least and the greatest x, y and z. */
export type Extent = { low: number; high: number }[];

/** Refuses a size past the limit, before anything that large is made. */
export function checkMeshSize(vertices: number, triangles: number): void {
  if (vertices <= MAX_VERTICES && triangles <= MAX_TRIANGLES) return;
  throw new InputError(
    `The mesh is past the limit of ${MAX_TRIANGLES} triangles or ${MAX_VERTICES} vertices: use a simpler one, such as the level's collision mesh`,
  );
}

/** Checks a mesh from a host or a file. Without `indices`, each three vertices are a triangle. */
export function checkMesh(given: { positions?: unknown; indices?: unknown }): Mesh {
  const positions = triples(given.positions, "positions", "x, y and z for each vertex");
  const vertices = positions.length / 3;
  checkMeshSize(vertices, 0);
  const indices = triples(
    given.indices ?? new Uint32Array(vertices).map((_, vertex) => vertex),
    "indices",
    "three vertex numbers for each triangle",
  );
  checkMeshSize(vertices, indices.length / 3);
  for (let at = 0; at < indices.length; at++) {
    const vertex = indices[at];
    if (!Number.isInteger(vertex) || vertex < 0 || vertex >= vertices) {
      throw new InputError(`indices[${at}] must be a vertex's number, from 0 to ${vertices - 1}`);
    }
    for (let part = vertex * 3; part < vertex * 3 + 3; part++) {
      if (!Number.isFinite(positions[part]))
        throw new InputError(`positions[${part}] must be a finite number`);
      if (Math.abs(positions[part]) > LIMITS.coordinate) {
        throw new InputError(
          `A vertex is at ${positions[part]}, past the limit of ±${LIMITS.coordinate} m: give the mesh in metres, near (0, 0, 0)`,
        );
      }
    }
  }
  return { positions, indices };
}

function triples(list: unknown, name: string, content: string): ArrayLike<number> {
  if ((Array.isArray(list) || isNumbers(list)) && list.length > 0 && list.length % 3 === 0) return list;
  throw new InputError(`${name} must be a flat array or a typed array, with ${content}`);
}

/** Vertices that no triangle uses do not count. */
export const extentOf = ({ positions, indices }: Mesh): Extent =>
  [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = 0; at < indices.length; at++) {
      low = Math.min(low, positions[indices[at] * 3 + axis]);
      high = Math.max(high, positions[indices[at] * 3 + axis]);
    }
    return { low, high };
  });
