import type { Mesh } from "../../formats/maps/mesh/mesh.ts";
import { readMesh } from "../../formats/maps/mesh/read.ts";
import { checkOptions, type MeshOptions } from "../../formats/maps/options.ts";
import { type GridTerrain, gridTerrain, InputError } from "../../index.ts";

/** Terrain from triangles in metres. Without `indices`, each three vertices are one. Options may stand beside them, or follow. */
export function meshTerrain(
  mesh: Pick<Mesh, "positions"> & Partial<Mesh> & MeshOptions,
  options: MeshOptions = {},
): GridTerrain {
  if (typeof mesh !== "object" || mesh === null)
    throw new InputError("meshTerrain needs { positions, indices }");
  const { cellSize = mesh.cellSize, up = mesh.up } = checkOptions(options, "mesh");
  const { rows, ...placing } = readMesh(mesh, checkOptions({ cellSize, up }, "mesh"));
  return gridTerrain(rows, placing);
}
