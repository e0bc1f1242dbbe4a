import { html, nothing, type TemplateResult } from "lit-html";
import type { ActorName } from "../../formats/inspector-protocol.ts";
import { printable } from "../../model/text.ts";
import { lastTransition } from "./chart-pane.ts";
import { describeBreakpoint } from "./controls.ts";
import { KIND_NAMES, squadsOf, WHOLE_BATTLE, type InspectorPage } from "./page.ts";
import { describeChange, leavesOf } from "./state-names.ts";

/** The actors that work with the selected one: those of one squad, its formation and its owner. */
function relatedActors(page: InspectorPage): ActorName[] {
  const { selection } = page.choices;
  const [squad] = selection.kind === "formation" ? [] : squadsOf(page);
  if (!squad) return selection.kind === "battle" ? [WHOLE_BATTLE] : [WHOLE_BATTLE, selection];
  const names: ActorName[] = [
    WHOLE_BATTLE,
    { kind: "formation", id: squad.formation },
    ...(["squad", "subFormation", "behaviour"] as const).map((kind) => ({ kind, id: squad.id })),
    { kind: "peer", id: squad.owner ?? "" },
  ];
  return names.filter(({ kind, id }) =>
    page.display.actors.some((actor) => actor.kind === kind && actor.id === id),
  );
}

function paragraph(line: string): TemplateResult {
  const [label = ""] = /^\w+( \w+)?:/.exec(line) ?? [];
  return html`<p><b>${label}</b>${printable(line.slice(label.length))}</p>`;
}

function explanation({ display, choices }: InspectorPage): TemplateResult | typeof nothing {
  const { explanation: current, tick } = display;
  if (!current) {
    return choices.selection.kind === "battle"
      ? html`<p class="welcome">
          <b>Click a soldier on the field</b>, or an actor in the list, to see its statechart and why it is
          doing what it does.
        </p>`
      : nothing;
  }
  return html`<div class="why">
    <h3>Why? <small>${current.tick === tick ? "" : `at tick ${current.tick}`}</small></h3>
    ${current.text.split("\n").map(paragraph)}
  </div>`;
}

/** Above the chart: who is selected, their state, and why their unit does what it does. */
export function summary(page: InspectorPage): TemplateResult {
  const { display, choices, choose } = page;
  const { kind, id, unit } = choices.selection;
  const actor = display.actors.find((each) => each.kind === kind && each.id === id);
  const last = lastTransition(page);
  return html`
    <nav>
      ${relatedActors(page).map(
        (other) =>
          html`<button
            aria-current=${other.kind === kind}
            @click=${() => choose({ selection: { ...other, unit: other.kind === "battle" ? undefined : unit } })}
          >
            ${KIND_NAMES[other.kind]}
          </button>`,
      )}
    </nav>
    <div class="chips" id="selected">
      <h2>${printable(id)}</h2>
      ${
        actor
          ? leavesOf(actor.value).map(
              ({ region, path, name }) =>
                html`<span class="state"
                  ><small>${printable(region)}</small> ${printable(path.join(".") || name)}</span
                >`,
            )
          : html`<span class="hint">is not in the battle at this tick</span>`
      }
    </div>
    ${explanation(page)}
    <div class="chart-tools">
      <p id="last-transition">
        ${last ? printable(`Tick ${last.tick}, ${last.event}: ${describeChange(last.from, last.to)}`) : nothing}
      </p>
      <button @click=${() => choose({ isChartLarge: !choices.isChartLarge })}>
        ${choices.isChartLarge ? "Shrink chart" : "Enlarge chart"}
      </button>
    </div>
  `;
}

/** Below the chart: the breakpoints, and the actor's context. */
export function footer({ display, choices, choose, send }: InspectorPage): TemplateResult {
  const { kind } = choices.selection;
  return html`
    <div class="chips">
      <span class="hint">Click a state to stop when it is entered</span>
      <label ?hidden=${kind === "battle"}>
        <input
          type="checkbox"
          .checked=${choices.breakOnAny}
          @change=${() => choose({ breakOnAny: !choices.breakOnAny })}
        />
        by any ${KIND_NAMES[kind].toLowerCase()}
      </label>
      ${display.breakpoints.map(
        (breakpoint) =>
          html`<button
            class="breakpoint"
            title="Clear this breakpoint"
            @click=${() => send({ type: "breakpoint", breakpoint, on: false })}
          >
            <i></i>${describeBreakpoint(breakpoint)} ×
          </button>`,
      )}
    </div>
    <details>
      <summary>Context</summary>
      <pre>${display.context?.split("\n").map(printable).join("\n")}</pre>
    </details>
  `;
}
