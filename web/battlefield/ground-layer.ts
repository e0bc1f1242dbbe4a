import {
  FULL_SPEED,
  groundCells,
  groundSpeeds,
  HEIGHT_STEPS,
  WALL,
  type GroundPicture,
} from "../../formats/ground-picture.ts";
import type { Outline } from "../../model/terrain.ts";
import { clamp } from "../../model/vec.ts";
import { cornersOf } from "../../model/outline.ts";
import type { Camera } from "./camera.ts";

const GROUND = [23, 31, 38];
const SLOWEST = [20, 62, 58];
const FASTEST = [78, 72, 62];
const WALL_FACE = [10, 13, 18];
const WALL_EDGE = [66, 80, 94];
/** The least pixels between the grid's finest lines. */
const GRID_GAP = 10;

/**
 * The ground, its grid and the obstacles. They change seldom, so they have a canvas of their own under the
 * units', and a frame in which only units move does not paint them again.
 */
export class GroundLayer {
  readonly canvas = document.createElement("canvas");
  private picture: GroundPicture | null = null;
  private image: HTMLCanvasElement | null = null;

  draw(picture: GroundPicture | null, obstacles: readonly Outline[], camera: Camera, density: number): void {
    if (picture !== this.picture) this.image = picture && paintCells(picture);
    this.picture = picture;
    this.canvas.width = Math.round(camera.width * density);
    this.canvas.height = Math.round(camera.height * density);
    const context = contextOf(this.canvas);
    context.scale(density, density);
    context.fillStyle = `rgb(${picture?.enclosed ? WALL_FACE : GROUND})`;
    context.fillRect(0, 0, camera.width, camera.height);
    if (picture && this.image) {
      const { x, y } = camera.toScreen(picture.origin);
      const cell = picture.cellSize * camera.scale;
      context.imageSmoothingEnabled = cell < 2;
      context.save();
      context.transform(cell, 0, 0, cell * camera.down, x, y);
      context.drawImage(this.image, 0, 0);
      context.restore();
    }
    drawGrid(context, camera);
    context.fillStyle = "#4a3a22";
    context.strokeStyle = "#d9a44a";
    for (const obstacle of obstacles) {
      context.beginPath();
      for (const { x, y } of cornersOf(obstacle).map((corner) => camera.toScreen(corner)))
        context.lineTo(x, y);
      context.closePath();
      context.fill();
      context.stroke();
    }
  }
}

const contextOf = (canvas: HTMLCanvasElement): CanvasRenderingContext2D =>
  canvas.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;

/** Lines at two powers of ten, from one metre up. The finer fades in as the camera closes. */
function drawGrid(context: CanvasRenderingContext2D, camera: Camera): void {
  const finest = 10 ** Math.max(0, Math.ceil(Math.log10(GRID_GAP / camera.scale)));
  const zero = camera.toScreen({ x: 0, y: 0 });
  for (const gap of [finest * camera.scale, 10 * finest * camera.scale]) {
    context.fillStyle = `rgb(160 195 225 / ${Math.min(0.05, gap / 700)})`;
    for (let x = zero.x % gap; x < camera.width; x += gap)
      context.fillRect(Math.round(x), 0, 1, camera.height);
    for (let y = zero.y % gap; y < camera.height; y += gap)
      context.fillRect(0, Math.round(y), camera.width, 1);
  }
}

/** Slow ground is green, and fast ground the colour of dust. */
function tintFor(speed: number): number[] {
  const share = Math.sqrt(Math.min(1, Math.abs(speed - 1)));
  return GROUND.map((plain, channel) => plain + ((speed < 1 ? SLOWEST : FASTEST)[channel] - plain) * share);
}

/** A pixel a cell: walls dark with a pale edge, and ground lighter where it is high or faces the top left. */
function paintCells(picture: GroundPicture): HTMLCanvasElement {
  const { columns, rows, relief, cellSize } = picture;
  const cells = groundCells(picture);
  const speeds = groundSpeeds(picture);
  const image = new ImageData(columns, rows);
  const slopePerStep = relief / HEIGHT_STEPS / (2 * cellSize);
  cells.forEach((level, cell) => {
    const column = cell % columns;
    const left = column > 0 ? cells[cell - 1] : level;
    const right = column < columns - 1 ? cells[cell + 1] : level;
    const above = cells[cell - columns] ?? level;
    const below = cells[cell + columns] ?? level;
    let colour = GROUND;
    let light = 1;
    if (level === WALL) {
      colour = left || right || above || below ? WALL_EDGE : WALL_FACE;
    } else {
      if (speeds) colour = tintFor(speeds[cell] / FULL_SPEED);
      const rise = (right || level) - (left || level) + (below || level) - (above || level);
      light += (0.7 * (level - 1)) / HEIGHT_STEPS + clamp(rise * slopePerStep * 0.6, -0.3, 0.4);
    }
    for (let channel = 0; channel < 3; channel++) image.data[4 * cell + channel] = colour[channel] * light;
    image.data[4 * cell + 3] = 255;
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}
