import { Buffer, BufferUsage, Geometry, GlProgram, Mesh, Shader, type UniformGroup } from "pixi.js";

/** The 32-bit words of a vertex: corner 2, place 4, form 3, colour 1. */
const WORDS = 10;
const CORNERS = [-1, -1, 1, -1, 1, 1, -1, 1];
const TRIANGLES = [0, 1, 2, 0, 2, 3];

/** Many shapes of one kind, in one draw call. Plain quads, because software WebGL is slow at instancing. */
export class ShapeLayer {
  readonly mesh: Mesh<Geometry, Shader>;
  private floats = new Float32Array(4 * WORDS * 64);
  private words = new Uint32Array(this.floats.buffer);
  private count = 0;
  private readonly context = { a: 0, b: 0, c: 0, colour: 0 };
  private readonly vertices = new Buffer({
    data: this.floats,
    usage: BufferUsage.VERTEX | BufferUsage.COPY_DST,
  });

  constructor(program: { vertex: string; fragment: string }, view: UniformGroup) {
    const shared = { buffer: this.vertices, stride: 4 * WORDS };
    const geometry = new Geometry({
      attributes: {
        aPosition: { ...shared, format: "float32x2", offset: 0 },
        place: { ...shared, format: "float32x4", offset: 8 },
        form: { ...shared, format: "float32x3", offset: 24 },
        colour: { ...shared, format: "unorm8x4", offset: 36 },
      },
      indexBuffer: new Uint32Array(TRIANGLES),
    });
    const shader = new Shader({ glProgram: GlProgram.from(program), resources: { view } });
    this.mesh = new Mesh({ geometry, shader, visible: false });
  }

  /** Sets the colour (0xRRGGBB), the opacity and the shader's `form` for the shapes that follow. */
  style(rgb: number, opacity: number, a: number, b = 0, c = 0): void {
    const { context } = this;
    context.colour = ((opacity * 255) << 24) | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
    context.a = a;
    context.b = b;
    context.c = c;
  }

  /** Adds a shape at the shader's `place`. */
  add(x: number, y: number, z = 0, w = 0): void {
    let at = this.count++ * 4 * WORDS;
    if (at === this.floats.length) this.grow();
    const { floats, words, context } = this;
    for (let corner = 0; corner < CORNERS.length; corner += 2) {
      floats[at++] = CORNERS[corner];
      floats[at++] = CORNERS[corner + 1];
      floats[at++] = x;
      floats[at++] = y;
      floats[at++] = z;
      floats[at++] = w;
      floats[at++] = context.a;
      floats[at++] = context.b;
      floats[at++] = context.c;
      words[at++] = context.colour;
    }
  }

  /** Shows the shapes added since the last flush, in place of those before. */
  flush(): void {
    const { count, mesh } = this;
    this.count = 0;
    mesh.visible = count > 0;
    if (count === 0) return;
    this.vertices.data = this.floats.subarray(0, count * 4 * WORDS);
    const { indexBuffer } = mesh.geometry;
    if (indexBuffer.data.length !== count * 6) {
      indexBuffer.data = new Uint32Array(count * 6).map(
        (_, at) => 4 * Math.floor(at / 6) + TRIANGLES[at % 6],
      );
    }
  }

  private grow(): void {
    const words = new Uint32Array(2 * this.words.length);
    words.set(this.words);
    this.words = words;
    this.floats = new Float32Array(words.buffer);
  }
}
