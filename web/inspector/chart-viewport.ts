import { html, render } from "lit-html";

/** Pixels kept clear round the states that are scrolled to. */
const MARGIN = 8;

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

function around(one: DOMRect, other: DOMRect): DOMRect {
  const [x, y] = [Math.min(one.left, other.left), Math.min(one.top, other.top)];
  return new DOMRect(x, y, Math.max(one.right, other.right) - x, Math.max(one.bottom, other.bottom) - y);
}

const boxOf = (state: Element): DOMRect => (state.querySelector("rect") ?? state).getBoundingClientRect();

/** Keeps a chart's highlighted states in view. One that does not fit the pane is pinned to the edge beyond which it lies. */
export class ChartViewport {
  private states: Element[] = [];

  constructor(
    private readonly pane: HTMLElement,
    private readonly pins: HTMLElement,
  ) {
    pane.addEventListener("scroll", () => this.pin());
    new ResizeObserver(() => this.follow(this.states)).observe(pane);
  }

  /** Scrolls to the first state, and to as many of the others as fit beside it. */
  follow(states: Element[]): void {
    this.states = states;
    if (states.length > 0) this.reveal(states);
    this.pin();
  }

  private get view(): DOMRect {
    const { x, y } = this.pane.getBoundingClientRect();
    return new DOMRect(x, y, this.pane.clientWidth, this.pane.clientHeight);
  }

  private reveal(states: Element[]): void {
    const { view } = this;
    const wanted = states.map(boxOf).reduce((sofar, box) => {
      const both = around(sofar, box);
      return both.width + 2 * MARGIN <= view.width && both.height + 2 * MARGIN <= view.height ? both : sofar;
    });
    const toCentre = (start: "left" | "top", end: "right" | "bottom"): number =>
      wanted[start] >= view[start] && wanted[end] <= view[end]
        ? 0
        : (wanted[start] + wanted[end] - view[start] - view[end]) / 2;
    this.pane.scrollBy(toCentre("left", "right"), toCentre("top", "bottom"));
  }

  private pin(): void {
    const { view } = this;
    const pins = this.states.flatMap((state) => {
      const box = boxOf(state);
      const arrow =
        box.top < view.top
          ? "↑"
          : box.bottom > view.bottom
            ? "↓"
            : box.left < view.left
              ? "←"
              : box.right > view.right
                ? "→"
                : "";
      if (!arrow) return [];
      // As shares of the pane, by which the pin is also shifted back, so that it stays inside whatever its size.
      const x = 100 * clamp((box.left - view.left) / (view.width - box.width), 0, 1);
      const y = 100 * clamp((box.top - view.top) / (view.height - box.height), 0, 1);
      return html`<button
        title="Scroll to this state"
        .style=${`left: ${x}%; top: ${y}%; translate: ${-x}% ${-y}%`}
        @click=${() => this.reveal([state])}
      >
        ${arrow} ${state.querySelector(".name")?.textContent}
      </button>`;
    });
    render(pins, this.pins);
  }
}
