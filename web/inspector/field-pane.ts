import { html, type TemplateResult } from "lit-html";
import type { GroundPicture } from "../../formats/ground-picture.ts";
import { boxAround } from "../../formats/inspector-protocol.ts";
import type { Box } from "../../model/terrain.ts";
import { createBattlefield } from "../battlefield/index.ts";
import { createInterpolator } from "./interpolation.ts";
import { toggled, WHOLE_BATTLE, type InspectorPage } from "./page.ts";
import { LAYERS, sceneOf, selectedRows } from "./scene.ts";

/** Metres of ground shown around the units. */
const MARGIN = 6;

const contains = (outer: Box, { min, max }: Box): boolean =>
  outer.min.x <= min.x && outer.min.y <= min.y && max.x <= outer.max.x && max.y <= outer.max.y;

const extentOf = ({ origin, cellSize, columns, rows }: GroundPicture): Box => ({
  min: origin,
  max: { x: origin.x + columns * cellSize, y: origin.y + rows * cellSize },
});

/** The battlefield. Its camera keeps the whole battle, or the selection, in view until the user moves it. */
export async function createFieldPane(
  container: HTMLElement,
): Promise<{ draw(page: InspectorPage): void; tools(page: InspectorPage): TemplateResult }> {
  let shown: { page: InspectorPage; rows: number[] } | undefined;
  let following: "battle" | "selection" | null = "battle";
  let fitted: Box | undefined;

  const battlefield = await createBattlefield(container, {
    onClick({ unit }) {
      if (!shown) return;
      const { page, rows } = shown;
      if (unit === null) return page.choose({ selection: WHOLE_BATTLE });
      const { roster, organisation } = page.display;
      const squad = organisation.squads.find((each) => each.rows.includes(rows[unit]));
      const peer = organisation.peers.find((each) => each.row === rows[unit]);
      const actor = squad
        ? { kind: "squad" as const, id: squad.id }
        : peer && { kind: "peer" as const, id: peer.id };
      page.choose({ selection: { ...(actor ?? WHOLE_BATTLE), unit: roster.ids[rows[unit]] ?? undefined } });
    },
  });
  const show = createInterpolator(battlefield);
  container.addEventListener("wheel", () => (following = null), { passive: true });
  container.addEventListener("pointermove", ({ buttons }) => buttons > 0 && (following = null));

  function draw(page: InspectorPage): void {
    const { scene, rows } = sceneOf(page);
    shown = { page, rows };
    const { setting, running, roster } = page.display;
    show(scene, setting.mode === "watched" && running ? roster : null);
    const chosen = following === "selection" ? selectedRows(page) : [];
    const around = (margin: number): Box =>
      boxAround(page.display, chosen.length > 0 ? chosen : rows, margin);
    if (following === null) return;
    const { ground } = setting;
    if (rows.length === 0) {
      fitted = undefined;
      return ground ? battlefield.fit(extentOf(ground)) : undefined;
    }
    if (fitted && contains(fitted, around(0))) return;
    battlefield.fit((fitted = around(MARGIN)));
  }

  function follow(page: InspectorPage, what: typeof following): void {
    following = what;
    fitted = undefined;
    draw(page);
  }

  function tools(page: InspectorPage): TemplateResult {
    const { hiddenLayers, colourBy, selection } = page.choices;
    const other = colourBy === "side" ? "captain" : "side";
    return html`
      <div class="chips">
        ${LAYERS.map(
          (layer) =>
            html`<button
              aria-pressed=${!hiddenLayers.includes(layer)}
              @click=${() => page.choose({ hiddenLayers: toggled(hiddenLayers, layer) })}
            >
              ${layer}
            </button>`,
        )}
        <button title="Colour by ${other} instead" @click=${() => page.choose({ colourBy: other })}>
          Colour: ${colourBy}
        </button>
      </div>
      <p class="empty" ?hidden=${page.display.roster.ids.some((id) => id !== null)}>
        Nobody is on the
        field${page.display.running || page.display.setting.mode === "watched" ? "" : ": press Play"}
      </p>
      <div class="chips camera">
        <button ?hidden=${selection.kind === "battle"} @click=${() => follow(page, "selection")}>
          Zoom to selection
        </button>
        <button @click=${() => follow(page, "battle")}>Show all</button>
      </div>
    `;
  }

  return { draw, tools };
}
