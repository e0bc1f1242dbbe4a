import { InputError } from "../../../model/input-error.ts";
import { normal } from "./faces.ts";
import { extentOf, type Mesh } from "./mesh.ts";

/** The mesh with y up. One with z up keeps its (x, y) as the plane. With no `up`, one that seems to have z up is refused. */
export function withYUp(mesh: Mesh, up: "y" | "z" | undefined): Mesh {
  if (up === undefined && seemsZUp(mesh)) {
    throw new InputError(
      'In this mesh z seems to be up. Set the option up to "z" if it is, or to "y" if it is not',
    );
  }
  if (up !== "z") return mesh;
  // Swapping two axes mirrors each triangle, and swapping two corners turns its front back.
  const swapped = (list: ArrayLike<number>) => (_: number, at: number) => list[at + SWAP[at % 3]];
  return {
    positions: new Float64Array(mesh.positions.length).map(swapped(mesh.positions)),
    indices: new Uint32Array(mesh.indices.length).map(swapped(mesh.indices)),
  };
}

/** How far each of three values moves when the second and third change places. */
const SWAP = [0, 1, -1];

/** A level is low along its up axis, and much of its surface faces that way. */
function seemsZUp(mesh: Mesh): boolean {
  const [x, y, z] = extentOf(mesh).map(({ low, high }) => high - low);
  if (y <= 1.5 * z || x <= 1.25 * z) return false;
  const [facingX, facingY, facingZ] = facingAreas(mesh);
  // A town has more wall than floor, but is far wider than it is high.
  return facingZ > Math.max(facingX, facingY) || (Math.min(x, y) > 3 * z && facingZ > (x * y) / 4);
}

/** Square metres that are seen from the positive end of each axis. */
function facingAreas({ positions, indices }: Mesh): number[] {
  const areas = [0, 0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    const facing = normal(positions, indices[at], indices[at + 1], indices[at + 2]);
    for (let axis = 0; axis < 3; axis++) areas[axis] += Math.max(0, facing[axis]) / 2;
  }
  return areas;
}
