import type { Box } from "../../model/terrain.ts";
import type { Vec } from "../../model/vec.ts";
import { Camera } from "./camera.ts";
import { FogLayer } from "./fog-layer.ts";
import { followGestures, type Button, type Click, type Drag } from "./gestures.ts";
import { GroundLayer } from "./ground-layer.ts";
import { LabelLayer } from "./label-layer.ts";
import { createSceneRenderer } from "./scene-renderer.ts";
import { EMPTY_SCENE, nearestUnit, type BattlefieldScene } from "./scene.ts";

/** A page's pointer handlers. The wheel always zooms. */
export type BattlefieldOptions = {
  /** The button whose drags go to `onDrag`. Every other button pans. Escape cancels a drag. */
  dragButton?: Button;
  onDrag?(drag: Drag): void;
  /** `unit` is the index in the frame of the nearest unit, or null where none is near. */
  onClick?(click: Click & { unit: number | null }): void;
};

/** A view of a battle from above. */
export type Battlefield = {
  /** Replaces the named parts of the scene and keeps the rest. They are read at the next animation frame. */
  show(parts: Partial<BattlefieldScene>): void;
  /** Brings a box into view, and keeps it there through resizes until the user pans or zooms. */
  fit(box: Box): void;
  /** Metres to CSS pixels from the container's top left. */
  toScreen(ground: Vec): Vec;
  /** CSS pixels from the container's top left to metres. */
  toGround(screen: Vec): Vec;
  /** How many frames it has drawn. It draws none while nothing changes. */
  readonly frames: number;
  destroy(): void;
};

/** Pixels by which a click may miss a unit. */
const PICK_RADIUS = 12;

/** Fills `container`, which needs a height of its own, and follows its size. */
export async function createBattlefield(
  container: HTMLElement,
  options: BattlefieldOptions = {},
): Promise<Battlefield> {
  const sceneRenderer = await createSceneRenderer();
  const ground = new GroundLayer();
  const fog = new FogLayer();
  const labelLayer = new LabelLayer();
  const camera = new Camera();
  const root = stack(container, [ground.canvas, fog.canvas, sceneRenderer.canvas, labelLayer.element]);
  const lifetime = new AbortController();
  const scene = { ...EMPTY_SCENE };
  let groundIsStale = true;
  // As text, since a page may send equal obstacles with every frame, or change its array in place.
  let obstacles = "";
  let request = 0;
  let frames = 0;

  function draw(): void {
    cancelAnimationFrame(request);
    request = 0;
    if (groundIsStale) {
      ground.draw(scene.ground, scene.obstacles, camera, devicePixelRatio);
      labelLayer.drawScaleBar(camera);
      groundIsStale = false;
    }
    fog.draw(scene.sight, camera);
    sceneRenderer.draw(scene, camera, devicePixelRatio);
    labelLayer.drawLabels(scene.labels, camera);
    frames++;
  }

  function drawSoon(withGround: boolean): void {
    groundIsStale ||= withGround;
    if (!lifetime.signal.aborted) request ||= requestAnimationFrame(draw);
  }

  // At once, or the old picture would show stretched for a frame.
  function resize(): void {
    camera.resize(root.clientWidth, root.clientHeight);
    groundIsStale = true;
    draw();
  }

  const onClick = (click: Click): void =>
    options.onClick?.({ ...click, unit: nearestUnit(scene.units, click.at, PICK_RADIUS / camera.scale) });
  const { signal } = lifetime;
  followGestures(
    sceneRenderer.canvas,
    camera,
    { ...options, onClick, onCameraMove: () => drawSoon(true) },
    signal,
  );
  sceneRenderer.canvas.addEventListener("webglcontextrestored", () => drawSoon(true), { signal });
  const observer = new ResizeObserver(resize);
  observer.observe(root);
  resize();

  return {
    show(parts) {
      const before = { ground: scene.ground, axes: scene.axes, obstacles };
      Object.assign(scene, parts);
      obstacles = JSON.stringify(scene.obstacles);
      camera.down = scene.axes === "yDown" ? 1 : -1;
      drawSoon(
        scene.ground !== before.ground || scene.axes !== before.axes || obstacles !== before.obstacles,
      );
    },
    fit(box) {
      camera.fit(box);
      drawSoon(true);
    },
    toScreen: (point) => camera.toScreen(point),
    toGround: (point) => camera.toGround(point),
    get frames() {
      return frames;
    },
    destroy() {
      if (signal.aborted) return;
      lifetime.abort();
      observer.disconnect();
      cancelAnimationFrame(request);
      sceneRenderer.destroy();
      root.remove();
    },
  };
}

/** Styles are set through the DOM, which a strict Content-Security-Policy allows. */
function stack(container: HTMLElement, layers: HTMLElement[]): HTMLElement {
  const root = container.appendChild(document.createElement("div"));
  const full = { width: "100%", height: "100%" };
  Object.assign(root.style, full, { position: "relative", overflow: "hidden", touchAction: "none" });
  for (const layer of layers) Object.assign(layer.style, full, { position: "absolute", inset: "0" });
  root.append(...layers);
  return root;
}
