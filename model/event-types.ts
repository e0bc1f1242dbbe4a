import type { BattleEvent } from "./events.ts";

/** Every type of event, and what it means. */
export const EVENTS: Record<BattleEvent["type"], string> = {
  "squad.activated": "A squad has its first slots. Once in its life.",
  "squad.arrived": "A move has ended with the members on their slots.",
  "squad.blocked":
    "A move has ended short: `noPath` if no way leads there, `stuck` if most members cannot get on.",
  "squad.rerouted":
    "An obstacle has made a squad on the march plan again, or its going has opened a quicker way.",
  "obstacle.added": "Ground has been blocked.",
  "obstacle.removed": "Ground has been cleared.",
  "squad.disbanded": "A squad has no members left.",
  "order.ended": "Once for each order and squad: `done`, `blocked`, `replaced` or `dropped`.",
  "order.refused": "A peer's order was refused.",
  "unit.spawned": "A unit has appeared.",
  "unit.slotless": "A member fits no free slot, and trails its squad.",
  "unit.teleported":
    "The battle has moved a unit in one go: to place a party, or out from under an obstacle.",
  "unit.hit": "A blow, a missile or the host's `damage` has struck. `amount` is in foot soldiers' health.",
  "unit.died": "A casualty. `by` is the unit that killed it, if any is known.",
  "unit.dismissed": "A unit has left the field alive.",
  "unit.stayedBack": "A companion who stays back has faded out.",
  "relation.changed": "Two sides have become allies, neutrals or enemies.",
  "peer.joined": "A peer has arrived. `troop` is what they asked for, if anything.",
  "peer.changedSide": "A peer has gone over to another side.",
  "peer.left": "A peer has gone for good.",
  "peer.placed": "An enlisted player's placement has ended.",
  "peer.tookOver": "A fallen captain has taken over one of their bots.",
  "task.assigned": "A squad has been chosen for a task.",
  "task.waiting":
    "A task is short of squads. `reason` says why in plain words, once each time that it changes.",
  "task.released": "A squad is off a task.",
  "task.ended": "A task is done or cancelled.",
  "round.began": "A round has begun.",
  "round.ended": "A round has ended. A null winner is a draw.",
  "match.ended": "The last round has been played.",
  "mode.ended": "A host's mode has ended the battle. `result` is its output, and `winner` that field of it.",
  "flag.taken": "A side has taken a flag.",
  log: "A line of the log. The level is `info`, `warning` or `error`.",
  chat: "A line for one peer, or with `to: null` for everyone.",
};
