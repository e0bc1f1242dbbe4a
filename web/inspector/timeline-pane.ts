import { html, nothing, type TemplateResult } from "lit-html";
import type { TimelineEntry } from "../../formats/inspector-protocol.ts";
import { printable, quote } from "../../model/text.ts";
import { describeEntry, TOPICS, type EntryText } from "./entry-text.ts";
import { squadsOf, toggled, type InspectorPage } from "./page.ts";
import { selectedRows } from "./scene.ts";

const MAX_LINES = 100;

/** Tells which entries are about the selection, its squads, their members or their owner's orders. */
function entryFilterOf(page: InspectorPage): (entry: TimelineEntry) => boolean {
  const { kind, id } = page.choices.selection;
  if (kind === "battle" || kind === "mode") return () => true;
  const found = squadsOf(page);
  // A squad that has disbanded, or is yet to be made, still has its entries.
  const squads = new Set(kind === "peer" || kind === "formation" ? found.map((squad) => squad.id) : [id]);
  const peers = new Set(kind === "peer" ? [id] : found.map((squad) => squad.owner));
  const units = new Set(selectedRows(page).map((row) => page.display.roster.ids[row]));
  const quoted = quote(id);
  return (entry) => {
    if (entry.type === "transition") {
      const isOfSquad = ["squad", "subFormation", "behaviour", "order"].includes(entry.kind);
      return isOfSquad ? squads.has(entry.id) : entry.kind === kind && entry.id === id;
    }
    if (entry.type === "spawnTick") return entry.squads.some((squad) => squads.has(squad));
    if (entry.type === "chat") return entry.to !== null && peers.has(entry.to);
    if ("squad" in entry) return squads.has(entry.squad);
    if ("peer" in entry) return peers.has(entry.peer);
    if ("last" in entry)
      return squads.has(entry.last.squad ?? "") || (kind === "peer" && entry.last.peer === id);
    if ("unit" in entry) return units.has(entry.unit);
    return "message" in entry && entry.message.includes(quoted);
  };
}

/** The latest first. A retry window is one line, which counts up. */
function linesOf(page: InspectorPage): (EntryText & { tick: number })[] {
  const { entries, display, choices } = page;
  const isRelevant = entryFilterOf(page);
  const lines: (EntryText & { tick: number })[] = [];
  const openWindows = new Set<string>();
  for (let at = entries.length - 1; at >= 0 && lines.length < MAX_LINES; at--) {
    const entry = entries[at];
    if (entry.tick > display.tick || !isRelevant(entry)) continue;
    if (entry.type === "retry") {
      const isListed = openWindows.has(entry.peer);
      openWindows[entry.attempt > 1 ? "add" : "delete"](entry.peer);
      if (isListed) continue;
    }
    const text = describeEntry(entry);
    if (!choices.hiddenTopics.includes(text.topic)) lines.push({ ...text, tick: entry.tick });
  }
  return lines;
}

/** What has happened to the selection, up to the tick that is shown. */
export function timeline(page: InspectorPage): TemplateResult {
  const { hiddenTopics, selection } = page.choices;
  const lines = linesOf(page);
  return html`
    <div class="chips">
      <h2>Timeline <small>${selection.kind === "battle" ? nothing : printable(selection.id)}</small></h2>
      ${TOPICS.map(
        (topic) =>
          html`<button
            class=${topic}
            aria-pressed=${!hiddenTopics.includes(topic)}
            @click=${() => page.choose({ hiddenTopics: toggled(hiddenTopics, topic) })}
          >
            <i></i>${topic}
          </button>`,
      )}
    </div>
    <div class="rows">
      ${lines.map(
        ({ tick, topic, who, what, isProblem }) =>
          html`<button
            class="row ${topic} ${isProblem ? "trouble" : ""}"
            title="Go to tick ${tick}"
            @click=${() => page.send({ type: "seek", tick })}
          >
            <span class="tick">${tick}</span><i></i>
            <span class="name">${printable(who)}</span>
            <span class="what">${printable(what)}</span>
          </button>`,
      )}
      ${lines.length === 0 ? html`<p class="hint">Nothing yet.</p>` : nothing}
    </div>
  `;
}
