import { SIDES } from "../../model/captain.ts";
import { quote } from "../../model/text.ts";
import { FORMATIONS_PER_SIDE } from "../../model/troops.ts";
import type { Invariant } from "../invariant.ts";

export const oneOwnerABot: Invariant = {
  name: "one-owner-a-bot",
  about:
    "Except while its wave is spawning, every unit that was not detached is in a squad: a captain's, or the AI's.",
  watch() {
    let lastSpawn = -1;
    const detached = new Set<string>();
    return ({ battle, state, cause, events, units }) => {
      if (cause.type === "request" && cause.result.ok && cause.request.type === "detach")
        detached.add(cause.request.unit);
      for (const id of detached) if (units.get(id)?.squad !== null) detached.delete(id);
      if (events.some(({ type }) => type === "unit.spawned")) lastSpawn = battle.ticks;
      if (state === "spawning" || lastSpawn === battle.ticks) return;
      for (const { id, squad } of units.values())
        if (squad === null && !detached.has(id)) return `unit ${quote(id)} has been dealt to nobody`;
    };
  },
};

export const teamCap: Invariant = {
  name: "team-cap",
  about: "In Captain mode no side has more captains than its cap, and a spectator has no unit and no squad.",
  check({ battle, peers, cause }) {
    const { mode, captain } = battle.settings;
    if (mode !== "captain" || cause.type === "stop") return;
    const captains: string[] = [];
    for (const { id, side, state, unit, squads } of peers.values()) {
      // The view of one who is disconnected does not say whether they hold a place.
      const spectates =
        state === "disconnected"
          ? battle
              .actor("peer", id)
              ?.getSnapshot()
              .matches({ present: { standing: "spectating" } })
          : state === "spectating";
      if (!spectates) captains.push(side);
      else if (unit !== null || squads.length > 0) return `the spectator ${quote(id)} has troops`;
    }
    for (const side of SIDES) {
      const isMerged = captain.enabled && (captain.mergedSide === "both" || captain.mergedSide === side);
      const cap = Math.min(captain.teamCap, isMerged ? Infinity : FORMATIONS_PER_SIDE);
      const count = captains.filter((own) => own === side).length;
      if (count > cap) return `the ${side} side has ${count} captains, past its cap of ${cap}`;
    }
  },
};

export const oneEndingARound: Invariant = {
  name: "one-ending-a-round",
  about: "Rounds begin and end in turn, once each, and the match ends once, with its last round.",
  watch() {
    let [began, ended, isOver] = [0, 0, false];
    return ({ events, state }) => {
      for (const event of events) {
        if (event.type === "round.began" && (isOver || began !== ended || event.round !== ++began))
          return `round ${event.round} began out of turn`;
        if (event.type === "round.ended" && (event.round !== began || event.round !== ++ended))
          return `round ${event.round} ended twice, or before it began`;
        if (event.type === "mode.ended") {
          if (isOver) return "the mode ended twice";
          isOver = true;
        }
        if (event.type !== "match.ended") continue;
        if (isOver || began !== ended) return "the match ended twice, or in the middle of a round";
        isOver = true;
      }
      return isOver !== (state === "ended") && `the battle is ${state}, which its events do not bear out`;
    };
  },
};
