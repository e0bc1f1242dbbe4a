import { printable } from "../../model/text.ts";
import type { Camera } from "./camera.ts";
import { cssColour } from "./palette.ts";
import type { BattlefieldScene } from "./scene.ts";

const FONT = "600 11px/16px system-ui, sans-serif";
/** Pixels. */
const LABEL_HEIGHT = 16;
const LABEL_PADDING = 5;
const MAX_BAR = 140;

/** The labels and the scale bar. They are elements, so their text is sharp and a screen reader finds it. */
export class LabelLayer {
  readonly element = document.createElement("div");
  private readonly bar = this.element.appendChild(document.createElement("div"));
  private readonly labels: HTMLElement[] = [];
  private readonly measurer = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;

  constructor() {
    this.measurer.font = FONT;
    Object.assign(this.element.style, { font: FONT, pointerEvents: "none", whiteSpace: "pre" });
    this.bar.className = "battlefield-scale";
    Object.assign(this.bar.style, {
      position: "absolute",
      left: "16px",
      bottom: "14px",
      color: "#9fb0bf",
      textAlign: "center",
      borderBottom: "2px solid",
    });
  }

  drawScaleBar({ scale }: Camera): void {
    const most = MAX_BAR / scale;
    const power = 10 ** Math.floor(Math.log10(most));
    const metres = power * ([5, 2].find((step) => step * power <= most) ?? 1);
    this.bar.textContent = `${metres} m`;
    this.bar.style.width = `${metres * scale}px`;
  }

  drawLabels(labels: BattlefieldScene["labels"], camera: Camera): void {
    const placed: { x: number; y: number; width: number }[] = [];
    for (const label of labels) {
      const text = printable(label.text);
      const width = this.measurer.measureText(text).width + 2 * LABEL_PADDING;
      const anchor = camera.toScreen(label.at);
      const x = Math.round(anchor.x - width / 2);
      const y = Math.round(anchor.y - LABEL_HEIGHT - LABEL_PADDING);
      const onScreen = x >= 0 && y >= 0 && x + width <= camera.width && y + LABEL_HEIGHT <= camera.height;
      const covers = (other: (typeof placed)[number]): boolean =>
        Math.abs(other.y - y) < LABEL_HEIGHT && x < other.x + other.width && other.x < x + width;
      if (!onScreen || placed.some(covers)) continue;
      const element = (this.labels[placed.length] ??= this.addLabel());
      if (element.textContent !== text) element.textContent = text;
      element.style.color = `color-mix(in srgb, ${cssColour(label.colour)} 70%, white)`;
      element.style.transform = `translate(${x}px, ${y}px)`;
      placed.push({ x, y, width });
    }
    for (const spare of this.labels.splice(placed.length)) spare.remove();
  }

  private addLabel(): HTMLElement {
    const label = this.element.appendChild(document.createElement("div"));
    label.className = "battlefield-label";
    Object.assign(label.style, {
      position: "absolute",
      padding: `0 ${LABEL_PADDING}px`,
      borderRadius: "4px",
      background: "rgb(8 11 15 / 0.72)",
    });
    return label;
  }
}
