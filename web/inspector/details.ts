import { html, nothing, type TemplateResult } from "lit-html";
import { isMeant, type ActorName, type Breakpoint } from "../../formats/inspector-protocol.ts";
import { printable } from "../../model/text.ts";
import { lastTransition } from "./chart-pane.ts";
import { describeBreakpoint } from "./controls.ts";
import { KIND_NAMES, squadsOf, WHOLE_BATTLE, type InspectorPage } from "./page.ts";
import { describeChange, leavesOf } from "./state-names.ts";

/** The actors that work with the selected one: those of one squad, its formation and its owner. */
function relatedActors(page: InspectorPage): ActorName[] {
  const { selection } = page.choices;
  const [squad] = selection.kind === "formation" ? [] : squadsOf(page);
  const always: Omit<Breakpoint, "state">[] = [WHOLE_BATTLE, { kind: "mode", id: null }];
  const others: ActorName[] = squad
    ? [
        { kind: "formation", id: squad.formation },
        ...(["squad", "subFormation", "behaviour", "order"] as const).map((kind) => ({ kind, id: squad.id })),
        { kind: "peer", id: squad.owner ?? "" },
      ]
    : [selection].filter(({ kind }) => kind !== "battle" && kind !== "mode");
  return [...always, ...others]
    .flatMap((meant) => page.display.actors.filter((actor) => isMeant(actor, meant)))
    .map(({ kind, id, name }) => ({ kind, id, name }));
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
  const { id, unit } = choices.selection;
  const actor = display.actors.find((each) => isMeant(each, choices.selection));
  const last = lastTransition(page);
  return html`
    <nav>
      ${relatedActors(page).map(
        (other) =>
          html`<button
            aria-current=${isMeant(other, choices.selection)}
            @click=${() => choose({ selection: { ...other, unit: other.kind === "battle" ? undefined : unit } })}
          >
            ${KIND_NAMES[other.kind]} ${other.kind === "mode" ? nothing : printable(other.name ?? "")}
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
