import { html, nothing, type TemplateResult } from "lit-html";
import { LIMITS } from "../../model/limits.ts";
import { inWords, selfOf, type PlayerPage } from "./page.ts";
import { askedRoom } from "./seat.ts";
import { cssOfSide } from "./sides.ts";
import { styled } from "./styled.ts";

const NAME_KEY = "musterline.name";

async function submit(page: PlayerPage, event: SubmitEvent): Promise<void> {
  event.preventDefault();
  const form = new FormData(event.target as HTMLFormElement, event.submitter);
  const name = String(form.get("name")).trim();
  const troop = (form.get("troop") || undefined) as string | undefined;
  localStorage.setItem(NAME_KEY, name);
  const result = await page.client.enter(form.get("side") as string | null, {
    troop,
    name: name || "Captain",
  });
  if (!result.ok) page.say(result.message, "refusal");
  page.change({ isChoosing: !result.ok });
}

function sideButton({ client }: PlayerPage, side: string): TemplateResult {
  const peers = [...client.mirror.peers.values()].filter((peer) => peer.side === side);
  const people = peers.filter((peer) => !peer.ai).length;
  const ai = peers.length - people;
  return html`<button class="side" name="side" value=${side} ${styled({ side: cssOfSide(client, side) })}>
    <strong>Join ${inWords(side)}</strong>
    <small>${people} ${people === 1 ? "player" : "players"}${ai > 0 ? `, ${ai} AI captains` : ""}</small>
  </button>`;
}

const troops = ({ client }: PlayerPage): TemplateResult =>
  html`<label
    >Your troops
    <select name="troop">
      <option value="">Whichever are free</option>
      ${client.troops.map((troop) => html`<option value=${troop}>${inWords(troop)}</option>`)}
    </select>
  </label>`;

/** The choice of a side. */
export function sideDialog(page: PlayerPage): TemplateResult {
  const { client } = page;
  return html`<div class="veil">
    <form
      class="panel dialog"
      role="dialog"
      aria-label="Choose a side"
      @submit=${(event: SubmitEvent) => submit(page, event)}
    >
      <h1>Musterline</h1>
      <p>
        Choose a side and lead your
        troops.${client.mirror.status?.fog ? " There is fog of war, so you keep that side for the match." : ""}
      </p>
      <div class="row">
        <label
          >Your name
          <input
            name="name"
            maxlength=${LIMITS.name}
            placeholder="Captain"
            autocomplete="nickname"
            value=${localStorage.getItem(NAME_KEY) ?? ""}
          />
        </label>
        ${client.troops.length > 0 ? troops(page) : nothing}
      </div>
      <div class="row">${client.sides.map((side) => sideButton(page, side))}</div>
      <div class="row">
        <button class="quiet">Spectate</button>
        ${selfOf(client) ? html`<button class="quiet" type="button" @click=${() => page.change({ isChoosing: false })}>Back to the battle</button>` : nothing}
      </div>
    </form>
  </div>`;
}

/** Why the page has no battle to show, and the way back. */
export const disconnectedDialog = (reason: string): TemplateResult =>
  html`<div class="veil">
    <div class="panel dialog" role="alert">
      <h1>Not connected</h1>
      <p>${inWords(reason)}.</p>
      <button class="quiet" @click=${() => location.reload()}>Connect again</button>
      ${askedRoom() === undefined ? nothing : html`<button class="quiet" @click=${() => location.assign(location.pathname)}>Join another battle</button>`}
    </div>
  </div>`;
