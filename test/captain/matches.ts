import { ok, tickUntil, watched } from "../battles.ts";

/** A battle in its lobby, with these captains on each side. Other fields are Captain mode's settings. */
export function lobby({ attackers = [], defenders = [], config = {}, ...captain } = {}) {
  const watch = watched({ mode: "captain", captain, ...config });
  for (const peer of attackers) ok(watch.battle.join({ peer, side: "attacker" }));
  for (const peer of defenders) ok(watch.battle.join({ peer, side: "defender" }));
  return watch;
}

export const reach = (battle, state, seconds = 30) =>
  tickUntil(battle, () => battle.state === state, seconds);

/** The same battle, started and run until it is in `state`. */
export function begun(setup, state = "fighting") {
  const watch = lobby(setup);
  ok(watch.battle.start());
  reach(watch.battle, state);
  return watch;
}

export const names = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);
export const squadOf = (battle, peer) => battle.squad(battle.peer(peer).squads[0]);
export const botsOf = (battle, owner) => battle.units({ owner }).filter((unit) => unit.peer === null);
export const idsOf = (views) => views.map((view) => view.id).sort();
export const intentsOf = (battle, owner) => battle.units({ owner }).map((unit) => unit.intent);
export const statesOf = (battle, ...peers) => peers.map((peer) => battle.peer(peer)?.state);
export const wait = (battle, seconds) => battle.tick(Math.round(seconds * battle.settings.tickRate));

export const chatTo = ({ of }, peer) =>
  of("chat")
    .filter((chat) => chat.to === peer)
    .map((chat) => chat.message);

export function wipeOut(battle, side) {
  for (const unit of battle.units({ side })) ok(battle.kill(unit.id));
}

/** Every order that reaches a squad from now on. */
export function ordersOf(battle) {
  const orders = [];
  battle.orders$.subscribe((routed) => orders.push(routed));
  return orders;
}
