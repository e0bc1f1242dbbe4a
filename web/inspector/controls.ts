import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { SPEEDS, type Breakpoint } from "../../formats/inspector-protocol.ts";
import { printable } from "../../model/text.ts";
import { KIND_NAMES, type InspectorPage } from "./page.ts";

const ICONS = {
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  back: "M3 3h2v10H3zM13 3v10L6 8z",
  forward: "M11 3h2v10h-2zM3 3v10l7-5z",
};
const icon = (name: keyof typeof ICONS): TemplateResult =>
  html`<svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

const valueOf = (event: Event): number => Number((event.target as HTMLInputElement).value);

/** While the user drags the time slider, updates do not move it. */
let isDragging = false;

/** The title, and the controls of time. */
export function controls(page: InspectorPage): TemplateResult {
  const { display, send } = page;
  const { setting, running, tick, first, last, speed } = display;
  const isWatched = setting.mode === "watched";
  const [pause, play] = isWatched ? ["Freeze", "Go live"] : ["Pause", "Play"];
  const seconds = Math.floor(tick / setting.tickRate);
  return html`
    <div class="title">
      <h1>${printable(setting.title)}</h1>
      <p>${display.headline}</p>
    </div>
    <button aria-label="Step back" title="Step back (←)" @click=${() => send({ type: "step", by: -1 })}>
      ${icon("back")}
    </button>
    <button
      class="primary"
      title=${isWatched ? "This holds only the picture: the host's battle goes on (space)" : "Play or pause (space)"}
      @click=${() => send({ type: running ? "pause" : "play" })}
    >
      ${icon(running ? "pause" : "play")} ${running ? pause : play}
    </button>
    <button aria-label="Step forward" title="Step forward (→)" @click=${() => send({ type: "step", by: 1 })}>
      ${icon("forward")}
    </button>
    <select
      aria-label="Speed"
      ?hidden=${isWatched}
      @change=${(event: Event) => send({ type: "speed", speed: valueOf(event) })}
    >
      ${SPEEDS.map((each) => html`<option value=${each} .selected=${each === speed}>${each}×</option>`)}
    </select>
    <input
      type="range"
      aria-label="Time"
      min=${first}
      max=${last}
      .valueAsNumber=${live(isDragging ? (document.querySelector<HTMLInputElement>("[type=range]")?.valueAsNumber ?? tick) : tick)}
      @pointerdown=${() => (isDragging = true)}
      @lostpointercapture=${() => (isDragging = false)}
      @change=${() => (isDragging = false)}
      @input=${(event: Event) => send({ type: "seek", tick: valueOf(event) })}
    />
    <div class="clock">
      <b>tick <span id="tick">${tick}</span></b>
      <span>${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}</span>
    </div>
  `;
}

/** A breakpoint in words, such as `any squad enters active`. */
export const describeBreakpoint = ({ kind, id, state }: Breakpoint, verb = "enters"): string =>
  printable(`${id ?? `any ${KIND_NAMES[kind].toLowerCase()}`} ${verb} ${state.at(-1)}`);

/** What needs the user's attention, if anything does. */
export function notice({ isConnected, display: { stop } }: InspectorPage): TemplateResult | typeof nothing {
  if (!isConnected) return html`<p>The battle cannot be reached. Reconnecting…</p>`;
  if (!stop) return nothing;
  if ("error" in stop) return html`<p>Stopped by an error: ${printable(stop.error)}</p>`;
  return html`<p>
    Breakpoint: ${describeBreakpoint({ ...stop.breakpoint, id: stop.id }, "entered")} at tick ${stop.tick}
  </p>`;
}

/** Space plays and pauses, and the arrows step, unless a control has a use for the key. */
export function pressKey({ display, send }: InspectorPage, event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (target.matches("input:not([type=range]), select") || event.altKey || event.ctrlKey || event.metaKey)
    return;
  if (event.key === " " && !target.matches("button, summary"))
    send({ type: display.running ? "pause" : "play" });
  else if (event.key === "ArrowLeft") send({ type: "step", by: -1 });
  else if (event.key === "ArrowRight") send({ type: "step", by: 1 });
  else return;
  event.preventDefault();
}
