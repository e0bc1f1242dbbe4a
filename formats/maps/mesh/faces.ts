/** The normal of the triangle between three vertices, as long as twice its area. */
export function normal(positions: ArrayLike<number>, a: number, b: number, c: number): number[] {
  const ux = positions[b * 3] - positions[a * 3];
  const uy = positions[b * 3 + 1] - positions[a * 3 + 1];
  const uz = positions[b * 3 + 2] - positions[a * 3 + 2];
  const vx = positions[c * 3] - positions[a * 3];
  const vy = positions[c * 3 + 1] - positions[a * 3 + 1];
  const vz = positions[c * 3 + 2] - positions[a * 3 + 2];
  return [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
}

/** Three vertices for each triangle of a face. Corners are clipped off one by one, so a concave face keeps its notch. */
export function triangulate(positions: readonly number[], face: readonly number[]): number[] {
  const facing = [0, 0, 0];
  for (let at = 2; at < face.length; at++) {
    normal(positions, face[0], face[at - 1], face[at]).forEach((part, axis) => (facing[axis] += part));
  }
  const turn = (a: number, b: number, c: number): number => {
    const [x, y, z] = normal(positions, a, b, c);
    return x * facing[0] + y * facing[1] + z * facing[2];
  };
  const notches = face.filter(
    (b, at) => turn(face.at(at - 1) as number, b, face[(at + 1) % face.length]) < 0,
  );
  const left = [...face];
  const triangles: number[] = [];
  for (let at = 1, passed = 0, isTwisted = false; left.length >= 3; at %= left.length) {
    const [a, b, c] = [left.at(at - 1) as number, left[at], left[(at + 1) % left.length]];
    const isInside = (p: number): boolean =>
      p !== a && p !== b && p !== c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
    // A face that crosses itself has no corner to clip, and is split anyhow.
    isTwisted ||= passed === left.length;
    if (isTwisted || (turn(a, b, c) >= 0 && !notches.some(isInside))) {
      triangles.push(a, b, c);
      left.splice(at, 1);
      passed = 0;
    } else {
      at++;
      passed++;
    }
  }
  return triangles;
}
