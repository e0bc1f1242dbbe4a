import { html, nothing, type TemplateResult } from "lit-html";
import type { Status } from "../../hosts/client/index.ts";
import { isSide, type MatchView } from "../../model/captain.ts";
import { cssOfSide, inWords, type PlayerPage } from "./page.ts";
import { styled } from "./styled.ts";

const PHASES = {
  lobby: "Lobby",
  spawning: "Spawning",
  deploying: "Deploy",
  fighting: "Fight",
  ended: "Over",
};

const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function army({ client }: PlayerPage, side: string, match: MatchView | null): TemplateResult {
  let standing = 0;
  for (const squad of client.mirror.squads.values())
    if (squad.side === side) standing += squad.members.length;
  return html`<div class="army" ${styled({ side: cssOfSide(client, side) })}>
    <div><strong>${inWords(side)}</strong><small>${standing} standing</small></div>
    ${match?.rounds && isSide(side) ? html`<b title="Rounds won">${match.score[side]}</b>` : nothing}
  </div>`;
}

function moraleAndFlags({ client }: PlayerPage, { morale, flags }: MatchView): TemplateResult {
  const colours = { ours: cssOfSide(client, "attacker"), theirs: cssOfSide(client, "defender") };
  return html`<div class="stakes">
    <small>Morale</small>
    <div
      class="morale"
      role="meter"
      aria-label="Morale"
      aria-valuemin="-1"
      aria-valuemax="1"
      aria-valuenow=${morale}
      ${styled({ ...colours, share: `${50 + 50 * morale}%` })}
    ></div>
    <small>Flags</small>
    ${flags.map(
      ({ owner, taker, progress }) =>
        html`<i
          class="flag"
          title=${owner ? `Held by the ${owner}` : "Free: stand on it to take it"}
          ${styled({ owner: cssOfSide(client, owner), taker: cssOfSide(client, taker), share: `${100 * progress}%` })}
        ></i>`,
    )}
  </div>`;
}

/** The sides, the score, the clock, morale and the flags. */
export function scoreboard(page: PlayerPage, { state, match, startsIn }: Status): TemplateResult {
  const [first, ...others] = page.client.sides;
  const seconds = startsIn ?? match?.secondsLeft ?? null;
  return html`<header class="panel scoreboard" aria-label="Score">
    <div class="armies">
      ${army(page, first, match)}
      <div class="clock">
        <strong>${PHASES[state]}${seconds === null ? "" : ` ${clock(seconds)}`}</strong>
        ${match?.rounds && match.round ? html`<small>Round ${match.round}, best of ${match.rounds}</small>` : nothing}
      </div>
      ${others.map((side) => army(page, side, match))}
    </div>
    ${match && match.flags.length > 0 ? moraleAndFlags(page, match) : nothing}
  </header>`;
}

function headline({ screen }: PlayerPage, { state, match, startsIn }: Status): [string, string] | undefined {
  if (screen.link.state === "reconnecting") return ["Reconnecting…", "Your troops hold their ground"];
  if (state === "lobby")
    return startsIn === null ? ["Waiting for players", ""] : ["The armies gather", `Starting in ${startsIn}`];
  if (startsIn === null) return undefined;
  const verdict = match
    ? match.winner
      ? `${inWords(match.winner)} wins the match`
      : "The match is drawn"
    : "The battle is over";
  return [verdict, `The next begins in ${startsIn}`];
}

/** What is going on, while it is not a fight. */
export function banner(page: PlayerPage, status: Status): unknown {
  const [title, detail] = headline(page, status) ?? [];
  return title
    ? html`<div class="panel banner" role="status">
        <h2>${title}</h2>
        <p>${detail}</p>
      </div>`
    : nothing;
}
