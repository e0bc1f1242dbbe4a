import { html, nothing, type TemplateResult } from "lit-html";
import type { Status } from "../../hosts/client/index.ts";
import { isSide, type MatchView } from "../../model/captain.ts";
import { inWords, selfOf, type PlayerPage } from "./page.ts";
import { cssOfSide, relationTo, sidesOf } from "./sides.ts";
import { styled } from "./styled.ts";

const PHASES = {
  lobby: "Lobby",
  spawning: "Spawning",
  deploying: "Deploy",
  fighting: "Fight",
  ended: "Over",
};

/** On either side of the clock. More than this are only counted. */
const SIDES_LISTED = 4;

const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function army({ client }: PlayerPage, side: string, match: MatchView | null): TemplateResult {
  let standing = 0;
  for (const squad of client.mirror.squads.values())
    if (squad.side === side) standing += squad.members.length;
  const relation = relationTo(client, side);
  const count = `${standing} ${client.mirror.status?.fog && relation !== "ally" ? "in sight" : "standing"}`;
  // Between two enemies there is nothing to tell.
  const isTold =
    relation && side !== selfOf(client)?.side && (relation !== "enemy" || sidesOf(client).length > 2);
  return html`<div class="army" ${styled({ side: cssOfSide(client, side) })}>
    <div>
      <strong>${inWords(side)}</strong><small>${isTold ? `${inWords(relation)} · ` : ""}${count}</small>
    </div>
    ${match?.rounds && isSide(side) ? html`<b title="Rounds won">${match.score[side]}</b>` : nothing}
  </div>`;
}

const armies = (page: PlayerPage, sides: string[], match: MatchView | null): TemplateResult =>
  html`<div class="team">
    ${sides.slice(0, SIDES_LISTED).map((side) => army(page, side, match))}
    ${sides.length > SIDES_LISTED ? html`<small>and ${sides.length - SIDES_LISTED} more</small>` : nothing}
  </div>`;

/** The sides to the left of the clock and to its right: friends and the rest, or else half and half. */
function teamsOf({ client }: PlayerPage, match: MatchView | null): string[][] {
  const sides = sidesOf(client);
  const own = selfOf(client)?.side;
  if (own === undefined || match) return [sides.splice(0, Math.ceil(sides.length / 2)), sides];
  const those = (relation: string): string[] =>
    sides.filter((side) => side !== own && relationTo(client, side) === relation);
  return [
    [own, ...those("ally")],
    [...those("enemy"), ...those("neutral")],
  ];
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
export function scoreboard(page: PlayerPage, { state, match, startsIn, winners }: Status): TemplateResult {
  const [left, right] = teamsOf(page, match);
  const seconds = startsIn ?? match?.secondsLeft ?? null;
  return html`<header class="panel scoreboard" aria-label="Score">
    <div class="armies">
      ${armies(page, left, match)}
      <div class="clock">
        <strong>${PHASES[winners ? "ended" : state]}${seconds === null ? "" : ` ${clock(seconds)}`}</strong>
        ${match?.rounds && match.round ? html`<small>Round ${match.round}, best of ${match.rounds}</small>` : nothing}
      </div>
      ${armies(page, right, match)}
    </div>
    ${match && match.flags.length > 0 ? moraleAndFlags(page, match) : nothing}
  </header>`;
}

function verdict(winners: string[], isMatch: boolean): string {
  if (winners.length === 0) return `The ${isMatch ? "match" : "battle"} is drawn`;
  const names = new Intl.ListFormat("en-GB").format(winners.map(inWords));
  return `${names} ${winners.length === 1 ? "wins" : "win"} the ${isMatch ? "match" : "battle"}`;
}

function headline(
  { screen }: PlayerPage,
  { state, match, startsIn, winners }: Status,
): [string, string] | undefined {
  if (screen.link.state === "reconnecting") return ["Reconnecting…", "Your troops hold their ground"];
  if (state === "lobby")
    return startsIn === null ? ["Waiting for players", ""] : ["The armies gather", `Starting in ${startsIn}`];
  if (startsIn === null) return undefined;
  return [
    winners ? verdict(winners, match !== null) : "The battle is over",
    `The next begins in ${startsIn}`,
  ];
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
