import { InputError } from "../../../model/input-error.ts";
import { LIMITS } from "../../../model/limits.ts";
import { quote } from "../../../model/text.ts";
import { triangulate } from "./faces.ts";
import { nonEmptyLines } from "../lines.ts";

type ObjMesh = { positions: number[]; indices: number[] };

const MAX_CORNERS = 512;

/** The faces of a Wavefront OBJ file. All else in it is passed over. */
export function parseObj(text: string): ObjMesh {
  const mesh: ObjMesh = { positions: [], indices: [] };
  let carried = "";
  for (const { line, number } of nonEmptyLines(text)) {
    if (line.endsWith("\\") && !line.startsWith("#")) {
      carried += `${line.slice(0, -1)} `;
      continue;
    }
    const [keyword, ...fields] = (carried + line).split("#", 1)[0].trim().split(/\s+/);
    carried = "";
    if (keyword === "v") addVertex(mesh, fields, number);
    if (keyword === "f") addFace(mesh, fields, number);
  }
  if (carried !== "") throw new InputError("The mesh is cut short: its last line ends in a backslash");
  if (mesh.indices.length === 0) {
    throw new InputError(
      'The mesh has no faces (lines that begin with "f"): it is cut short, or not an OBJ file',
    );
  }
  return mesh;
}

function addVertex({ positions }: ObjMesh, fields: string[], line: number): void {
  const point = fields.slice(0, 3).map(Number);
  if (point.length < 3 || point.some(Number.isNaN)) {
    throw new InputError(
      `Line ${line}: a vertex needs three numbers, such as "v 1.5 0 -2", not ${quote(fields.join(" "))}`,
    );
  }
  if (point.some((value) => Math.abs(value) > LIMITS.coordinate)) {
    throw new InputError(
      `Line ${line}: the vertex is past the limit of ±${LIMITS.coordinate} m: export the mesh in metres`,
    );
  }
  positions.push(...point);
}

function addFace({ positions, indices }: ObjMesh, fields: string[], line: number): void {
  if (fields.length < 3)
    throw new InputError(`Line ${line}: the face is cut short: it needs three or more vertices`);
  const count = positions.length / 3;
  const corners = fields.map((field) => {
    const given = Number(field.split("/", 1)[0]);
    const vertex = given < 0 ? count + given : given - 1;
    if (Number.isInteger(vertex) && vertex >= 0 && vertex < count) return vertex;
    throw new InputError(
      `Line ${line}: the face uses vertex ${quote(field)}, but there are ${count} before it`,
    );
  });
  if (corners.length > MAX_CORNERS) {
    throw new InputError(
      `Line ${line}: the face is past the limit of ${MAX_CORNERS} vertices: export the mesh triangulated`,
    );
  }
  indices.push(...(corners.length === 3 ? corners : triangulate(positions, corners)));
}
