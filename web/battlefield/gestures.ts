import { distance, type Vec } from "../../model/vec.ts";
import type { Camera } from "./camera.ts";

/** A mouse button. A finger or a pen counts as the left one. */
export type Button = "left" | "middle" | "right";

/** A drag across the ground, in metres. It ends with one `end` or one `cancel`. */
export type Drag = { from: Vec; to: Vec; phase: "move" | "end" | "cancel"; shiftKey: boolean };

/** A press and release in one place. */
export type Click = { at: Vec; button: Button; shiftKey: boolean };

type Listeners = {
  dragButton?: Button;
  onDrag?(drag: Drag): void;
  onClick(click: Click): void;
  onCameraMove(): void;
};

const BUTTONS: Button[] = ["left", "middle", "right"];
/** Pixels that the pointer may move during a click. */
const CLICK_TOLERANCE = 4;
/** The zoom's exponent for a wheel's pixel, line and page. */
const WHEEL_RATES = [0.0015, 0.05, 0.5];

/** Turns the pointer into pans, zooms, clicks and drags, until `signal` aborts. */
export function followGestures(
  canvas: HTMLCanvasElement,
  camera: Camera,
  listeners: Listeners,
  signal: AbortSignal,
): void {
  let press: { pointer: number; button: Button; screen: Vec; ground: Vec; moved: boolean } | null = null;
  const screenOf = (event: MouseEvent): Vec => ({ x: event.offsetX, y: event.offsetY });

  function reportDrag(phase: Drag["phase"], to: Vec, shiftKey: boolean): void {
    if (press?.moved && press.button === listeners.dragButton) {
      listeners.onDrag?.({ from: press.ground, to, phase, shiftKey });
    }
  }

  function down(event: PointerEvent): void {
    const button = BUTTONS[event.button];
    if (press || !button) return;
    const screen = screenOf(event);
    press = { pointer: event.pointerId, button, screen, ground: camera.toGround(screen), moved: false };
    canvas.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent): void {
    if (press?.pointer !== event.pointerId) return;
    const screen = screenOf(event);
    press.moved ||= distance(screen, press.screen) > CLICK_TOLERANCE;
    if (press.button === listeners.dragButton) {
      reportDrag("move", camera.toGround(screen), event.shiftKey);
    } else if (press.moved) {
      camera.pin(press.ground, screen);
      listeners.onCameraMove();
    }
  }

  function up(event: PointerEvent): void {
    if (press?.pointer !== event.pointerId) return;
    const { moved, button, ground } = press;
    reportDrag("end", camera.toGround(screenOf(event)), event.shiftKey);
    press = null;
    if (!moved) listeners.onClick({ at: ground, button, shiftKey: event.shiftKey });
  }

  function cancel(): void {
    if (press) reportDrag("cancel", press.ground, false);
    press = null;
  }

  function wheel(event: WheelEvent): void {
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY * WHEEL_RATES[event.deltaMode]), screenOf(event));
    listeners.onCameraMove();
  }

  canvas.addEventListener("pointerdown", down, { signal });
  canvas.addEventListener("pointermove", move, { signal });
  canvas.addEventListener("pointerup", up, { signal });
  canvas.addEventListener("pointercancel", cancel, { signal });
  canvas.addEventListener("wheel", wheel, { signal, passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  window.addEventListener("keydown", (event) => event.key === "Escape" && cancel(), { signal });
}
