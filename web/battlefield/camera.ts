import type { Box } from "../../model/terrain.ts";
import { clamp, mean, type Vec } from "../../model/vec.ts";

/** Pixels to the metre: the whole of the largest field at one end, a few units at the other. */
const MIN_SCALE = 0.02;
const MAX_SCALE = 120;
/** A fit to one unit still shows what is around it. */
const MAX_FITTED_SCALE = 40;
const FIT_MARGIN = 0.06;

/** Which part of the ground is on the screen. Screen points are CSS pixels from the top left. */
export class Camera {
  centre: Vec = { x: 0, y: 0 };
  /** Pixels to the metre. */
  scale = 8;
  /** 1 where y grows down the screen, and -1 where it grows up. */
  down = 1;
  width = 1;
  height = 1;
  /** Kept in view through a resize, until the user moves the camera. */
  private fitted: Box | null = null;

  toScreen({ x, y }: Vec): Vec {
    return {
      x: (x - this.centre.x) * this.scale + this.width / 2,
      y: (y - this.centre.y) * this.down * this.scale + this.height / 2,
    };
  }

  toGround({ x, y }: Vec): Vec {
    return {
      x: (x - this.width / 2) / this.scale + this.centre.x,
      y: ((y - this.height / 2) * this.down) / this.scale + this.centre.y,
    };
  }

  /** Puts a point of the ground under a point of the screen. */
  pin(ground: Vec, screen: Vec): void {
    const under = this.toGround(screen);
    this.centre = { x: this.centre.x + ground.x - under.x, y: this.centre.y + ground.y - under.y };
    this.fitted = null;
  }

  zoom(factor: number, screen: Vec): void {
    const ground = this.toGround(screen);
    this.scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
    this.pin(ground, screen);
  }

  fit(box: Box): void {
    const { min, max } = box;
    // The box around no units at all is infinite.
    if (![min.x, min.y, max.x, max.y].every(Number.isFinite)) return;
    const tight = Math.min(this.width / (max.x - min.x), this.height / (max.y - min.y));
    this.scale = clamp(tight * (1 - 2 * FIT_MARGIN), MIN_SCALE, MAX_FITTED_SCALE);
    this.centre = mean([min, max]);
    this.fitted = box;
  }

  resize(width: number, height: number): void {
    this.width = Math.max(1, width);
    this.height = Math.max(1, height);
    if (this.fitted) this.fit(this.fitted);
  }
}
