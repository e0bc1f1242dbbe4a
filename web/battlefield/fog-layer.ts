import type { Camera } from "./camera.ts";
import type { BattlefieldScene } from "./scene.ts";

/** Screen pixels to one of the layer's. Stretching it softens the edge of the fog, and it is quick to paint. */
const COARSENESS = 6;
/** Watchers that are within this share of their sight of each other clear one circle between them. */
const MERGE_SHARE = 1 / 40;

/** Darkens the ground that is out of sight. */
export class FogLayer {
  readonly canvas = document.createElement("canvas");

  draw(sight: BattlefieldScene["sight"], camera: Camera): void {
    const { canvas } = this;
    canvas.hidden = !sight;
    if (!sight) return;
    // Setting the size also clears the canvas and its settings.
    canvas.width = Math.ceil(camera.width / COARSENESS);
    canvas.height = Math.ceil(camera.height / COARSENESS);
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.scale(canvas.width / camera.width, canvas.height / camera.height);
    context.fillStyle = "rgb(3 5 8 / 0.72)";
    context.fillRect(0, 0, camera.width, camera.height);
    context.globalCompositeOperation = "destination-out";
    context.fillStyle = "black";
    const cell = sight.metres * MERGE_SHARE;
    const cleared = new Set<string>();
    for (const watcher of sight.from) {
      const key = `${Math.round(watcher.x / cell)} ${Math.round(watcher.y / cell)}`;
      if (cleared.has(key)) continue;
      cleared.add(key);
      const { x, y } = camera.toScreen(watcher);
      context.beginPath();
      context.arc(x, y, sight.metres * camera.scale, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
