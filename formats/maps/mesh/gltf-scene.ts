import { type Accessor, type Document, type mat4, type Node, Primitive } from "@gltf-transform/core";
import { InputError } from "../../../model/input-error.ts";
import { damaged } from "./gltf-schema.ts";
import { checkMeshSize, type Mesh } from "./mesh.ts";

const MAX_DEPTH = 128;
const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** For each mode that draws triangles, where in its list of vertices a triangle's corner is. */
const CORNERS = new Map<number, (triangle: number, corner: number) => number>([
  [TRIANGLES, (triangle, corner) => triangle * 3 + corner],
  // Every other triangle of a strip runs the other way round.
  [TRIANGLE_STRIP, (triangle, corner) => triangle + (triangle % 2 === 0 ? corner : 2 - corner)],
  [TRIANGLE_FAN, (triangle, corner) => (corner === 0 ? 0 : triangle + corner)],
]);

/** A primitive where one node puts it. */
type Placed = {
  matrix: mat4;
  points: Accessor;
  order: ArrayLike<number> | undefined;
  triangles: number;
  cornerAt: (triangle: number, corner: number) => number;
};

/** All the triangles of a document's first scene, or of all its nodes if it has no scene. */
export function sceneMesh(document: Document): Mesh {
  const root = document.getRoot();
  const nodes =
    root.listScenes().at(0)?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode());
  const placed: Placed[] = [];
  let [vertices, triangles] = [0, 0];
  const visit = (node: Node, depth: number): void => {
    if (depth > MAX_DEPTH) throw new InputError(`The glTF's nodes nest past the limit of ${MAX_DEPTH}`);
    for (const one of placedBy(node)) {
      placed.push(one);
      checkMeshSize((vertices += one.points.getCount()), (triangles += one.triangles));
    }
    for (const child of node.listChildren()) visit(child, depth + 1);
  };
  for (const node of nodes) visit(node, 1);
  if (triangles === 0)
    throw new InputError("The glTF's scene has no triangles: export the level's meshes with it");
  const [positions, indices] = [new Float64Array(vertices * 3), new Uint32Array(triangles * 3)];
  [vertices, triangles] = [0, 0];
  for (const one of placed) {
    writePositions(one, positions.subarray(vertices * 3));
    writeIndices(one, vertices, indices.subarray(triangles * 3));
    vertices += one.points.getCount();
    triangles += one.triangles;
  }
  return { positions, indices };
}

function placedBy(node: Node): Placed[] {
  const primitives = node.getMesh()?.listPrimitives();
  if (!primitives) return [];
  const matrix = node.getWorldMatrix();
  // A node is hidden by a scale of 0, which the library turns into NaN where it is given as a matrix.
  if (matrix.some(Number.isNaN) || matrix.slice(0, 12).every((value) => value === 0)) return [];
  return primitives.flatMap((primitive) => {
    const [points, cornerAt] = [primitive.getAttribute("POSITION"), CORNERS.get(primitive.getMode())];
    if (!points || !cornerAt) return [];
    const order = primitive.getIndices()?.getArray() ?? undefined;
    const count = order?.length ?? points.getCount();
    const triangles = primitive.getMode() === TRIANGLES ? Math.floor(count / 3) : count - 2;
    return triangles > 0 ? [{ matrix, points, order, triangles, cornerAt }] : [];
  });
}

function writePositions({ matrix, points }: Placed, into: Float64Array): void {
  const point = [0, 0, 0];
  for (let vertex = 0, count = points.getCount(); vertex < count; vertex++) {
    points.getElement(vertex, point);
    for (let axis = 0; axis < 3; axis++) {
      into[vertex * 3 + axis] =
        matrix[axis] * point[0] +
        matrix[4 + axis] * point[1] +
        matrix[8 + axis] * point[2] +
        matrix[12 + axis];
    }
  }
}

function writeIndices(
  { matrix: m, points, order, triangles, cornerAt }: Placed,
  first: number,
  into: Uint32Array,
): void {
  // A transform that mirrors would turn each triangle's front to the back.
  const mirrors =
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
      m[1] * (m[4] * m[10] - m[6] * m[8]) +
      m[2] * (m[4] * m[9] - m[5] * m[8]) <
    0;
  const count = points.getCount();
  for (let triangle = 0; triangle < triangles; triangle++) {
    for (let corner = 0; corner < 3; corner++) {
      const at = cornerAt(triangle, mirrors ? 2 - corner : corner);
      const vertex = order ? order[at] : at;
      if (!(vertex >= 0 && vertex < count))
        throw damaged(`a triangle uses vertex ${vertex} of a primitive that has ${count}`);
      into[triangle * 3 + corner] = first + vertex;
    }
  }
}
