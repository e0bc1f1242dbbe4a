// Despite its name, this module is what lets pixi.js run where eval is forbidden.
import "pixi.js/unsafe-eval";
import { Container, UniformGroup, WebGLRenderer } from "pixi.js";
import type { Camera } from "./camera.ts";
import {
  drawFlags,
  drawHealth,
  drawIntents,
  drawRoutes,
  drawSelection,
  drawSlots,
  drawUnits,
} from "./draw-scene.ts";
import type { BattlefieldScene } from "./scene.ts";
import { LINE, RING, UNIT } from "./shaders.ts";
import { ShapeLayer } from "./shape-layer.ts";

/** Draws all that moves, on a clear WebGL canvas. */
export type SceneRenderer = {
  canvas: HTMLCanvasElement;
  draw(scene: BattlefieldScene, camera: Camera, density: number): void;
  destroy(): void;
};

export async function createSceneRenderer(): Promise<SceneRenderer> {
  const renderer = new WebGLRenderer<HTMLCanvasElement>();
  await renderer.init({ backgroundAlpha: 0, antialias: false, skipExtensionImports: true });
  const view = new UniformGroup({
    centre: { type: "vec2<f32>", value: [0, 0] },
    halfScreen: { type: "vec2<f32>", value: [1, 1] },
    scale: { type: "f32", value: 1 },
    down: { type: "f32", value: 1 },
    density: { type: "f32", value: 1 },
  });
  const layers = [RING, LINE, UNIT, LINE, RING].map((program) => new ShapeLayer(program, view));
  const [rings, lines, units, bars, ghost] = layers;
  const stage = new Container({ children: layers.map((layer) => layer.mesh) });

  return {
    canvas: renderer.canvas,
    draw(scene, { centre, scale, down, width, height }, density) {
      const { screen, resolution } = renderer;
      if (screen.width !== width || screen.height !== height || resolution !== density) {
        renderer.resize(width, height, density);
      }
      const halfScreen = [width / 2, height / 2];
      Object.assign(view.uniforms, { centre: [centre.x, centre.y], halfScreen, scale, down, density });
      view.update();
      drawFlags(rings, scene.flags);
      drawSlots(rings, scene.slots, 0.3, 0);
      drawIntents(lines, scene.units);
      drawRoutes(lines, rings, scene);
      drawSelection(rings, scene.units);
      drawUnits(units, scene.units);
      drawHealth(bars, scene.units, { down, scale });
      drawSlots(ghost, scene.ghost, 0.9, 0.35);
      for (const layer of layers) layer.flush();
      renderer.render(stage);
    },
    destroy() {
      stage.destroy({ children: true });
      renderer.destroy();
    },
  };
}
