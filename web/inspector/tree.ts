import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { isMeant, type ActorSummary } from "../../formats/inspector-protocol.ts";
import type { ActorKind } from "../../model/events.ts";
import { groupBy } from "../../model/group-by.ts";
import { printable } from "../../model/text.ts";
import { cssColour, NEUTRAL } from "../battlefield/index.ts";
import { colourOf, colourOfSide } from "./colours.ts";
import { KIND_NAMES, type InspectorPage } from "./page.ts";
import { leavesOf } from "./state-names.ts";

const MAX_ROWS = 300;
const MAX_LETTERS = 20;
const COUNTED: ActorKind[] = ["squad", "behaviour", "order", "subFormation", "formation", "peer"];

type Row = { actor: ActorSummary; depth: number; colour: number; owner?: string | null };

/** Every actor: the battle, its formations with their squads, and its players. */
function rowsOf(page: InspectorPage): Row[] {
  const { actors, organisation } = page.display;
  const byName = groupBy(actors, (actor) => `${actor.kind} ${actor.id}`);
  const row = (kind: ActorKind, id: string, rest: Omit<Row, "actor">): Row[] =>
    (byName.get(`${kind} ${id}`) ?? []).map((actor) => ({ actor, ...rest }));
  const formations = new Map<string, Row[]>();
  for (const { id, side, formation, owner } of organisation.squads) {
    const rows =
      formations.get(formation) ?? row("formation", formation, { depth: 1, colour: colourOfSide(side) });
    const colour = colourOf(page, side, owner);
    rows.push(...row("squad", id, { depth: 2, colour, owner }));
    for (const kind of ["behaviour", "order", "subFormation"] as const)
      rows.push(...row(kind, id, { depth: 3, colour }));
    formations.set(formation, rows);
  }
  return [
    ...row("battle", "battle", { depth: 0, colour: NEUTRAL }),
    ...actors.filter(({ kind }) => kind === "mode").map((actor) => ({ actor, depth: 1, colour: NEUTRAL })),
    ...[...formations.values()].flat(),
    ...organisation.peers.flatMap(({ id, side }) =>
      row("peer", id, { depth: 1, colour: colourOf(page, side, id) }),
    ),
  ];
}

/** Each word must be the actor's kind or one of its states, or be found in its id, its name or its owner's. */
function matches({ actor, owner }: Row, words: string[]): boolean {
  const states = leavesOf(actor.value).flatMap(({ path, name }) => [...path, name]);
  const names = [KIND_NAMES[actor.kind], ...states].map((name) => name.toLowerCase());
  const ids = `${actor.id} ${actor.name ?? ""} ${owner ?? ""}`.toLowerCase();
  return words.every((word) => ids.includes(word) || names.some((name) => name.startsWith(word)));
}

type Count = { region: string; name: string; count: number };

/** How many are in each state, by region and name. A parent state that holds them all says nothing, and is left out. */
function countStates(actors: ActorSummary[]): Count[] {
  const found = new Map<string, Count & { isParent: boolean }>();
  const regions = new Set<string>();
  for (const { region, path, name: leaf } of actors.flatMap(({ value }) => leavesOf(value))) {
    regions.add(region);
    for (const name of new Set([...path, leaf])) {
      const key = `${region} ${name}`;
      found.set(key, { region, name, count: (found.get(key)?.count ?? 0) + 1, isParent: name !== leaf });
    }
  }
  const shown = [...found.values()]
    .filter(({ isParent, count }) => !isParent || count < actors.length)
    .sort((a, b) => a.name.localeCompare(b.name));
  return [...regions].flatMap((region) => shown.filter((each) => each.region === region));
}

function counts(
  { display, choices, choose }: InspectorPage,
  kind: ActorKind,
): TemplateResult | typeof nothing {
  const actors = display.actors.filter((actor) => actor.kind === kind);
  const chip = ({ region, name, count }: Count): TemplateResult => {
    const search = `${KIND_NAMES[kind].toLowerCase()} ${name}`;
    const isOn = choices.search === search;
    return html`<button
      title=${region}
      aria-pressed=${isOn}
      @click=${() => choose({ search: isOn ? "" : search })}
    >
      ${printable(name === "none" ? `no ${region}` : name)} <b>${count}</b>
    </button>`;
  };
  if (actors.length === 0) return nothing;
  return html`<div class="chips" role="group" aria-label="${KIND_NAMES[kind]}s">
    <h3>${KIND_NAMES[kind]}s</h3>
    ${countStates(actors).map(chip)}
  </div>`;
}

function line(
  { choices: { selection }, choose }: InspectorPage,
  { actor, depth, colour }: Row,
  isFlat: boolean,
): TemplateResult {
  const { kind, id, name, value } = actor;
  // A second region's state is shown where it fits, so that rows keep their height as states change.
  const [first, second] = leavesOf(value).map((leaf) => leaf.name);
  const both = `${first} · ${second}`;
  const states = second && both.length <= MAX_LETTERS ? both : first;
  const part = name ?? KIND_NAMES[kind].toLowerCase();
  const label = depth < 3 ? id : isFlat ? `${id} ${part}` : part;
  return html`<button
    class="row ${kind} depth-${isFlat ? 0 : depth}"
    title="${KIND_NAMES[kind]} ${printable(id)}"
    aria-current=${isMeant(actor, selection)}
    @click=${() => choose({ selection: { kind, id, name } })}
  >
    <i .style=${`color: ${cssColour(colour)}`}></i>
    <span class="name">${printable(label)}</span>
    <span class="states">${printable(states)}</span>
  </button>`;
}

/** The tree of actors, with its search and a count for each state. */
export function tree(page: InspectorPage): TemplateResult {
  const { search, selection } = page.choices;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = rowsOf(page).filter((row) =>
    words.length > 0
      ? matches(row, words)
      : row.actor.kind !== "subFormation" || row.actor.id === selection.id,
  );
  return html`
    <h2>Actors <small>${page.display.actors.length}</small></h2>
    <input
      type="search"
      aria-label="Search actors"
      placeholder="Search by id or state"
      .value=${live(search)}
      @input=${(event: Event) => page.choose({ search: (event.target as HTMLInputElement).value })}
    />
    <div class="rows">
      ${rows.slice(0, MAX_ROWS).map((row) => line(page, row, words.length > 0))}
      ${rows.length > MAX_ROWS ? html`<p class="hint">And ${rows.length - MAX_ROWS} more: search to find them.</p>` : nothing}
      ${rows.length === 0 ? html`<p class="hint">No actor matches.</p>` : nothing}
    </div>
    <div class="counts">${COUNTED.map((kind) => counts(page, kind))}</div>
  `;
}
