import type { BattleEvent } from "../../index.ts";
import { retryTicks } from "../../model/enlisted.ts";
import { quote } from "../../model/text.ts";
import type { Invariant, Moment } from "../invariant.ts";

const peerOf = (event: BattleEvent): string | null =>
  "last" in event && "unit" in event ? event.last.peer : null;

export const onePlacement: Invariant = {
  name: "one-placement",
  about: "Each enlisted player's spawn leads to one peer.placed, after one attempt a tick, within the limit.",
  watch() {
    /** Attempts so far, by the peer whose window is open. */
    const windows = new Map<string, number>();
    return ({ battle, events, attempts, units, peers }) => {
      const { mode } = battle.settings;
      if (mode !== "enlisted") return;
      for (const event of events) {
        if (event.type !== "unit.spawned") continue;
        const gone = events.find((other) => "unit" in other && other.unit === event.unit && peerOf(other));
        const peer = gone ? peerOf(gone) : units.get(event.unit)?.peer;
        if (peer == null) continue;
        if (windows.has(peer)) return `${quote(peer)} spawned again before they were placed`;
        windows.set(peer, 0);
      }
      for (const { peer, attempt } of attempts) {
        if (attempt - 1 !== windows.get(peer) || attempt > retryTicks(battle.settings))
          return `attempt ${attempt} to place ${quote(peer)} is out of turn, or past the limit`;
        windows.set(peer, attempt);
      }
      for (const event of events) {
        if (event.type !== "peer.placed") continue;
        if (event.attempts !== windows.get(event.peer))
          return `${quote(event.peer)} was placed twice, or not after ${event.attempts} attempts as reported`;
        windows.delete(event.peer);
      }
      for (const peer of windows.keys()) {
        if (!["placing", "disconnected"].includes(peers.get(peer)?.state ?? ""))
          return `${quote(peer)} is no longer being placed, and had no peer.placed`;
      }
    };
  },
};

export const noCompanionCaptain: Invariant = {
  name: "no-companion-captain",
  about: "A companion is never the captain of a formation.",
  check({ formations, units }) {
    for (const { id, captain } of formations.values()) {
      if (captain !== null && units.get(captain)?.tags.includes("companion"))
        return `the companion ${quote(captain)} is the captain of formation ${quote(id)}`;
    }
  },
};

/** Whether a unit is a stay-back: only their views have an opacity. */
const staysBack = ({ units }: Pick<Moment, "units">, unit: string): boolean =>
  units.get(unit)?.opacity !== undefined;

export const stayBacks: Invariant = {
  name: "stay-backs",
  about: "A stay-back holds no slot, never dies, and fades out only after the spawn phase has ended.",
  check({ state, events, units, before }) {
    const isEarly = state === "lobby" || state === "spawning";
    for (const event of events) {
      if (event.type === "unit.died" && staysBack(before, event.unit))
        return `the stay-back ${quote(event.unit)} died`;
      if (event.type === "unit.stayedBack" && isEarly)
        return `the stay-back ${quote(event.unit)} was removed in the spawn phase`;
    }
    for (const { id, slot, opacity } of units.values()) {
      if (opacity === undefined) continue;
      if (slot !== null) return `the stay-back ${quote(id)} holds slot ${quote(slot)}`;
      if (isEarly && opacity < 1) return `the stay-back ${quote(id)} is fading out in the spawn phase`;
    }
  },
};
