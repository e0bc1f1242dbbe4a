import { quote } from "../../model/text.ts";
import type { DriverCall, Invariant, Moment } from "../invariant.ts";

export const oneSquadAUnit: Invariant = {
  name: "one-squad-a-unit",
  about: "Each member is a living unit, listed once, by the one squad that its own view names.",
  check({ units, squads }) {
    const listed = new Map<string, string>();
    for (const { id: squad, members } of squads.values()) {
      for (const unit of members) {
        const other = listed.get(unit);
        if (other !== undefined)
          return `unit ${quote(unit)} is listed by squad ${quote(other)} and again by ${quote(squad)}`;
        if (!units.has(unit)) return `squad ${quote(squad)} lists ${quote(unit)}, who is not on the field`;
        listed.set(unit, squad);
      }
    }
    for (const { id, squad } of units.values()) {
      if (squad !== (listed.get(id) ?? null))
        return `unit ${quote(id)} names the squad ${squad}, but is listed by ${listed.get(id) ?? "none"}`;
    }
  },
};

export const oneUnitASlot: Invariant = {
  name: "one-unit-a-slot",
  about: "No two units hold one slot, and a unit in no squad holds none.",
  check({ units }) {
    const holders = new Map<string, string>();
    for (const { id, slot, squad } of units.values()) {
      if (slot === null) continue;
      if (squad === null) return `unit ${quote(id)} is in no squad, but holds slot ${quote(slot)}`;
      const other = holders.get(slot);
      if (other !== undefined) return `units ${quote(other)} and ${quote(id)} both hold slot ${quote(slot)}`;
      holders.set(slot, id);
    }
  },
};

function checkSquadLinks({ units, squads, formations, peers }: Moment): string | undefined {
  for (const { id, side, formation, owner, members } of squads.values()) {
    const wrong = members.find(
      (it) => units.get(it)?.side !== side || units.get(it)?.formation !== formation,
    );
    if (wrong !== undefined)
      return `unit ${quote(wrong)} is not in formation ${quote(formation)}, as its squad ${quote(id)} is`;
    if (!formations.get(formation)?.squads.includes(id))
      return `formation ${quote(formation)} does not list its squad ${quote(id)}`;
    const peer = owner === null ? undefined : peers.get(owner);
    if (owner !== null && !(peer?.squads.includes(id) && peer.side === side))
      return `squad ${quote(id)} is owned by ${quote(owner)}, who is gone, is its enemy or does not list it`;
  }
}

function checkFormationLinks({ units, squads, formations }: Moment): string | undefined {
  for (const { id, squads: listed, captain } of formations.values()) {
    const wrong = listed.find((squad) => squads.get(squad)?.formation !== id);
    if (wrong !== undefined) return `formation ${quote(id)} lists squad ${quote(wrong)}, which is not in it`;
    if (captain !== null && !units.has(captain))
      return `the captain of formation ${quote(id)} is ${quote(captain)}, who is not on the field`;
  }
}

function checkPeerLinks({ units, squads, peers }: Moment): string | undefined {
  for (const { id, unit, squads: listed } of peers.values()) {
    const wrong = listed.find((squad) => squads.get(squad)?.owner !== id);
    if (wrong !== undefined) return `peer ${quote(id)} lists squad ${quote(wrong)}, which is not theirs`;
    if (unit !== null && units.get(unit)?.peer !== id)
      return `peer ${quote(id)} has the unit ${quote(unit)}, which is gone or is not theirs`;
  }
  for (const { id, peer, side } of units.values()) {
    if (peer !== null && !(peers.get(peer)?.unit === id && peers.get(peer)?.side === side))
      return `unit ${quote(id)} is the body of ${quote(peer)}, who is gone, is its enemy or has another`;
  }
}

export const mirrorsAgree: Invariant = {
  name: "mirrors-agree",
  about: "Units, squads, formations and peers say the same of each other.",
  check: (now) => checkSquadLinks(now) ?? checkFormationLinks(now) ?? checkPeerLinks(now),
};

export const eventsAgree: Invariant = {
  name: "events-agree",
  about: "A unit comes and goes with one event each, and a squad or a peer goes with one.",
  watch() {
    const told = new Set<string>();
    return ({ events, units, squads, peers, before }) => {
      for (const event of events) {
        if (event.type === "unit.spawned") {
          if (told.has(event.unit)) return `unit ${quote(event.unit)} spawned twice`;
          told.add(event.unit);
        } else if ("last" in event && "unit" in event && !told.delete(event.unit))
          return `${event.type} came for ${quote(event.unit)}, who was not on the field`;
      }
      if (told.size !== units.size)
        return `events have told of ${told.size} living units, but ${units.size} are on the field`;
      for (const id of before.squads.keys()) {
        if (!squads.has(id) && !events.some((it) => it.type === "squad.disbanded" && it.squad === id))
          return `squad ${quote(id)} went with no squad.disbanded`;
      }
      for (const id of before.peers.keys()) {
        if (!peers.has(id) && !events.some((it) => it.type === "peer.left" && it.peer === id))
          return `peer ${quote(id)} went with no peer.left`;
      }
    };
  },
};

export const oneActivation: Invariant = {
  name: "one-activation",
  about: "A squad is active only after its squad.activated, which comes once in its life.",
  watch() {
    const activated = new Set<string>();
    return ({ events, squads }) => {
      for (const event of events) {
        if (event.type === "squad.disbanded") activated.delete(event.squad);
        if (event.type !== "squad.activated") continue;
        if (activated.has(event.squad)) return `squad ${quote(event.squad)} was activated twice`;
        activated.add(event.squad);
      }
      for (const { id, state } of squads.values()) {
        if (state === (activated.has(id) ? "waitingForFormation" : "active"))
          return `squad ${quote(id)} is ${state}, ${activated.has(id) ? "after its" : "with no"} squad.activated`;
      }
    };
  },
};

export const oneReleaseAnAcquire: Invariant = {
  name: "one-release-an-acquire",
  about: "A driver releases each unit that it acquired, once, as soon as the unit is no longer its to move.",
  watch() {
    const held = new Map<string, DriverCall>();
    return ({ driverCalls, units, squads, cause }) => {
      for (const made of driverCalls) {
        const { call, driver, unit, squad } = made;
        const holder = held.get(unit);
        if (call === "acquire" && holder)
          return `driver ${quote(driver)} acquired ${quote(unit)} before ${quote(holder.driver)} released it`;
        if (call === "release" && !(holder?.driver === driver && holder.squad === squad))
          return `driver ${quote(driver)} released ${quote(unit)} of ${quote(squad)} without acquiring it`;
        if (call === "acquire") held.set(unit, made);
        else held.delete(unit);
      }
      for (const { driver, unit, squad } of held.values()) {
        if (cause.type === "stop" || units.get(unit)?.squad !== squad || squads.get(squad)?.driver !== driver)
          return `driver ${quote(driver)} never released ${quote(unit)}, who is no longer its to move`;
      }
    };
  },
};
