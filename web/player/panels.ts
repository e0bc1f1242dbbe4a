import { html, nothing, type TemplateResult } from "lit-html";
import type { SeenPeer, SeenSquad, SeenUnit } from "../../hosts/client/index.ts";
import { printable } from "../../model/text.ts";
import { cssColour } from "../battlefield/index.ts";
import { sideDialog, disconnectedDialog } from "./dialogs.ts";
import { menus } from "./menus.ts";
import { inWords, selfOf, squadsOf, type PlayerPage } from "./page.ts";
import { banner, scoreboard } from "./scoreboard.ts";
import { cssOfSide, OWN_COLOUR } from "./sides.ts";
import { styled } from "./styled.ts";

const ORDER_TEXT = new Map([
  ["move", "Marching"],
  ["follow", "Following"],
  ["charge", "Charging"],
  ["advance", "Advancing"],
  ["fallBack", "Falling back"],
  ["retreat", "Retreating"],
]);

const PEER_STATE_TEXT: Record<SeenPeer["state"], string> = {
  admitted: "Your troops are on their way.",
  spectating: "Waiting for a place.",
  placing: "Finding your place in the line.",
  inRanks: "You march in the ranks.",
  commanding: "You have no troops left.",
  fallen: "You have fallen.",
  disconnected: "You are away.",
};

/** More squads than this are only counted. */
const SQUADS_LISTED = 4;

function squadCard(
  { client }: PlayerPage,
  { id, troop, shape, members }: SeenSquad,
  units: SeenUnit[],
): TemplateResult {
  const { order, delegated, controlledBy, queue = [] } = client.mirror.orders.get(id) ?? {};
  const doing = [inWords(shape), order ? (ORDER_TEXT.get(order.type) ?? inWords(order.type)) : "Holding"];
  if (queue.length > 0) doing.push(`${queue.length} queued`);
  if (delegated) doing.push("under the AI");
  if (controlledBy) doing.push("not obeying");
  const health = units.reduce(
    (sum, unit) => (unit.squad === id ? sum + unit.health / members.length : sum),
    0,
  );
  const percent = Math.round(100 * health);
  return html`<div class="squad" ${styled({ side: cssColour(OWN_COLOUR) })}>
    <b>${members.length}</b>
    <div>
      <strong>${inWords(troop)}</strong><small>${doing.join(" · ")}</small>
      <div
        class="health"
        role="meter"
        aria-label="Health"
        aria-valuenow=${percent}
        ${styled({ share: `${percent}%` })}
      ></div>
    </div>
  </div>`;
}

function player(page: PlayerPage, self: SeenPeer | undefined): TemplateResult {
  const squads = squadsOf(page.client);
  const units = page.client.mirror.units();
  const awaitsRound =
    self?.state === "fallen" && squads.length === 0 && page.client.mirror.status?.match?.rounds;
  const hasNews = self && (squads.length === 0 || self.state === "fallen");
  return html`<section class="panel player" aria-label="Your troops">
    <h2 ${styled({ side: cssOfSide(page.client, self?.side ?? null) })}>
      ${self ? html`${printable(self.name)} <span>${inWords(self.side)}</span>` : "Spectating"}
    </h2>
    ${!self && page.client.mirror.status?.fog ? html`<p>The fog of war hides the battle. Join a side to see it.</p>` : nothing}
    ${squads.slice(0, SQUADS_LISTED).map((squad) => squadCard(page, squad, units))}
    ${squads.length > SQUADS_LISTED ? html`<p>and ${squads.length - SQUADS_LISTED} more squads</p>` : nothing}
    ${hasNews ? html`<p>${PEER_STATE_TEXT[self.state]} ${awaitsRound ? "New troops come with the next round." : ""}</p>` : nothing}
  </section>`;
}

const tools = (page: PlayerPage, isPlaying: boolean): TemplateResult =>
  html`<nav class="tools" aria-label="View">
    ${isPlaying ? html`<button class="panel" @click=${() => page.look("troops")}><kbd>T</kbd>My troops</button>` : nothing}
    <button class="panel" @click=${() => page.look("field")}><kbd>M</kbd>Whole field</button>
    <button class="panel" @click=${() => page.change({ isChoosing: true })}>
      ${isPlaying ? "Change side" : "Join a side"}
    </button>
  </nav>`;

const chat = ({ screen }: PlayerPage): TemplateResult =>
  html`<section class="chat" role="log" aria-label="Chat">
    ${screen.chat.map(({ text, tone }) => html`<p class=${tone}>${printable(text)}</p>`)}
  </section>`;

function hints({ client, screen }: PlayerPage, self: SeenPeer | undefined): TemplateResult {
  const commands = squadsOf(client).length > 0;
  const commanding = [
    ["Click", "march there"],
    ["Click enemy", "charge them"],
    ["Right-click enemy", "advance on them"],
    ["Drag", "place a line"],
    ["Shift", "queue the order"],
  ];
  const walks = screen.isSteering || self?.state === "inRanks";
  const orders = walks ? [["Click", "walk there yourself"]] : commands ? commanding : [];
  return html`<dl class="panel hints">
    ${[...orders, ["Right-drag", "look around"], ["Wheel", "zoom"]].map(
      ([input, effect]) =>
        html`<dt>${input}</dt>
          <dd>${effect}</dd>`,
    )}
  </dl>`;
}

/** Everything that lies over the field. */
export function panels(page: PlayerPage): unknown {
  const { client, screen } = page;
  const { status } = client.mirror;
  if (screen.link.state === "closed") return disconnectedDialog(screen.link.reason);
  if (!status) return nothing;
  const self = selfOf(client);
  return [
    scoreboard(page, status),
    screen.isChoosing
      ? sideDialog(page)
      : [
          player(page, self),
          tools(page, !!self),
          banner(page, status),
          hints(page, self),
          squadsOf(client).length > 0 || self?.unit ? menus(page) : nothing,
        ],
    chat(page),
  ];
}
