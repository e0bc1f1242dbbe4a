import type { PeerView } from "../../index.ts";
import { quote } from "../../model/text.ts";
import type { BattleViews, Invariant, Moment } from "../invariant.ts";

/** The peers who have just joined, left, changed side, dropped or come back. A new round clears the field anyway, and a host's mode may do as it likes. */
function churnedPeers({ cause, events, innerRequests }: Moment): string[] {
  if (innerRequests.length > 0 || events.some(({ type }) => type === "round.began")) return [];
  if (cause.type === "tick") return events.flatMap((event) => (event.type === "peer.left" ? event.peer : []));
  if (cause.type !== "request" || !cause.result.ok) return [];
  const { request } = cause;
  switch (request.type) {
    case "join":
    case "leave":
    case "changeSide":
    case "disconnect":
    case "reconnect":
      return [request.peer];
    default:
      return [];
  }
}

const isPlaying = ({ state }: BattleViews): boolean => state !== "lobby" && state !== "ended";

/** Whether AI captains take over the places that these peers give up. */
function arePlacesKept({ battle, before }: Moment, peers: string[]): boolean {
  const { mode, captain } = battle.settings;
  return (
    mode === "captain" &&
    captain.aiCaptains &&
    isPlaying(before) &&
    !peers.some((peer) => before.peers.get(peer)?.ai)
  );
}

/** A player's own unit goes with them, unless an AI captain takes it. */
function findDestroyed(now: Moment, peers: string[]): string | undefined {
  const { units, before, events } = now;
  const mayGo = arePlacesKept(now, peers) ? [] : peers;
  for (const { id, peer } of before.units.values()) {
    if (units.has(id) || (peer !== null && mayGo.includes(peer))) continue;
    if (!events.some((it) => (it.type === "unit.died" || it.type === "unit.stayedBack") && it.unit === id))
      return `destroyed unit ${quote(id)}`;
  }
}

function findHoarded(now: Moment, peers: string[]): string | undefined {
  const { squads, units, before } = now;
  const formerOwners = new Map<string, string | null>();
  for (const { id, owner } of squads.values()) {
    const former = before.squads.get(id)?.owner;
    if (former === undefined) continue;
    if (owner === null) {
      if (former !== null && arePlacesKept(now, peers)) return `left squad ${quote(id)} with no captain`;
    } else if (formerOwners.has(owner) && formerOwners.get(owner) !== former)
      return `gave ${quote(owner)} the squads of two places`;
    else formerOwners.set(owner, former);
  }
  for (const { owner, members } of before.squads.values()) {
    if (owner === null || peers.includes(owner) || before.peers.get(owner)?.ai) continue;
    const taken = members.find(
      (id) => units.has(id) && squads.get(units.get(id)?.squad ?? "")?.owner !== owner,
    );
    if (taken !== undefined) return `took unit ${quote(taken)} from ${quote(owner)}`;
  }
}

/** Counts what a request has added to the field, against what each enlisted player's first party has yet to spawn. */
function watchMade(): (now: Moment) => string | undefined {
  const toSpawn = new Map<string, number>();
  return ({ battle, cause, units, before, events }) => {
    for (const event of events) {
      if (event.type !== "peer.left") continue;
      if (before.state === "lobby") toSpawn.delete(event.peer);
      else if (before.state !== "spawning") toSpawn.set(event.peer, 0);
    }
    if (cause.type !== "request") return undefined;
    const { request } = cause;
    const isEnlisted = battle.settings.mode === "enlisted";
    const made = [...units.values()].filter(({ id, peer }) => !before.units.has(id) && !(isEnlisted && peer));
    if (!isEnlisted || request.type !== "join")
      return made.length > 0 ? `made unit ${quote(made[0].id)}` : undefined;
    const { peer, retinue = 0, companions = [] } = request;
    const asked = retinue + companions.length;
    const owed = toSpawn.get(peer) ?? asked;
    toSpawn.set(peer, owed - made.length);
    return made.length > owed ? `made ${made.length} units, where ${owed} had yet to spawn` : undefined;
  };
}

export const churnKeepsTroops: Invariant = {
  name: "churn-keeps-troops",
  about:
    "A player who comes, goes or changes side makes no troops, destroys none, and takes only one place's.",
  watch() {
    const findMade = watchMade();
    return (now) => {
      const peers = churnedPeers(now);
      const fault =
        peers.length > 0 && (findDestroyed(now, peers) ?? findMade(now) ?? findHoarded(now, peers));
      return fault && `the coming or going of ${peers.map((peer) => quote(peer)).join(" and ")} ${fault}`;
    };
  },
};

const hasTroops = (peer?: PeerView): boolean =>
  peer !== undefined && (peer.unit !== null || peer.squads.length > 0);

export const noRefill: Invariant = {
  name: "no-refill",
  about: "A player who was wiped out gets no troops by coming back or changing side, until the next round.",
  watch() {
    const wipedOut = new Set<string>();
    return (now) => {
      const { battle, before, peers, events } = now;
      if (events.some(({ type }) => type === "round.began")) return void wipedOut.clear();
      const churned = churnedPeers(now);
      for (const peer of churned.length > 0 ? wipedOut : []) {
        // One who stays may be dealt the bots of another who goes. A soldier's companions serve the army, not them.
        const hasReturned = churned.includes(peer) || before.peers.get(peer)?.state === "spectating";
        const back = peers.get(peer);
        if (hasReturned && (battle.settings.mode === "enlisted" ? back?.unit != null : hasTroops(back)))
          return `${quote(peer)} was wiped out, and has come back to troops`;
      }
      for (const peer of peers.values()) {
        if (hasTroops(peer)) wipedOut.delete(peer.id);
        else if (peer.state === "fallen" && !peer.ai && isPlaying(now)) wipedOut.add(peer.id);
      }
    };
  },
};
