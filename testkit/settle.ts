import type { Battle, Request, SquadView } from "../index.ts";
import { isHostOrder } from "../model/orders.ts";
import { quote } from "../model/text.ts";
import { distance } from "../model/vec.ts";
import { Violation, type BattleViews } from "./invariant.ts";
import type { Referee } from "./checked-battle.ts";

/** Seconds of battle time for each order. Longer than the slowest march across the arena. */
const MOST_SECONDS = 240;

export const SETTLES = {
  name: "settles",
  about: "Once the faults stop, every spawn, placement, fade and march ends, and those at rest stand still.",
};

/** Seconds that a host's order, which need never end, is given to end by itself. */
const HOST_ORDER_SECONDS = 20;

/** Whether a squad's order may go on for ever, as a pursuit does, once the faults have stopped for `seconds`. */
function isEndless(battle: Battle, { id, order }: SquadView, seconds: number): boolean {
  if (order === null) return false;
  if (isHostOrder(order)) return seconds >= HOST_ORDER_SECONDS;
  return battle.actor("squad", id)?.getSnapshot().hasTag("pursuing") === true;
}

/** Requests that take away what could keep a battle busy for ever. Obstacles stay where they are. */
function calmingRequests({ timeline, views }: Referee): Request[] {
  const requests: Request[] = views.state === "lobby" ? [{ type: "start" }] : [];
  for (const { result } of timeline) {
    const { task, modifier } = result as { task?: string; modifier?: string };
    if (task !== undefined) requests.push({ type: "cancelTask", task });
    if (modifier !== undefined) requests.push({ type: "removeModifier", modifier });
  }
  for (const { id: squad, behaviour } of views.squads.values())
    if (behaviour !== undefined) requests.push({ type: "setBehaviour", squad, behaviour: null });
  return requests;
}

/** What a squad has yet to finish, if anything. */
function unfinished(
  { views, battle }: Referee,
  { state, stayBacks, order, members, driver }: SquadView,
  isLed: boolean,
): string | undefined {
  if (state !== "active") return `is ${state}`;
  if (stayBacks !== "none") return `has stay-backs who are ${stayBacks}`;
  if (isLed) return undefined;
  if (order) return `has not ended its ${order.type}${describeDriver(views, driver, members)}`;
  // In a fight, those at rest step up to strike.
  if (battle.settings.combat === "builtin") return undefined;
  // One who is cut off from its slot, or barred from it, still should move, but at no speed once it is as near as it can get.
  const restless = members.find((id) => (views.units.get(id)?.intent?.speed ?? 0) > 0.01);
  return (
    restless &&
    `has no order, but ${quote(restless)} does not stand still${describeDriver(views, driver, [restless])}`
  );
}

/** Stops the faults, and ticks until every squad has come to rest, or has been given new work by the battle's own AI. */
export function settle(referee: Referee, tick: () => void): void {
  const { battle } = referee;
  for (const request of calmingRequests(referee)) referee.request(request);
  const began = battle.ticks;
  let progress = began;
  const led = new Set<string>();
  // A whole second, since a unit that jitters stands still now and then.
  for (let calm = 0; calm < battle.settings.tickRate;) {
    const seconds = (battle.ticks - began) / battle.settings.tickRate;
    for (const squad of referee.views.squads.values())
      if (!led.has(squad.id) && squad.controlledBy === undefined && isEndless(battle, squad, seconds))
        referee.request({ type: "command", squad: squad.id, order: { type: "stop" } });
    tick();
    for (const { squad, partOf } of referee.latest.orders) if (partOf === undefined) led.add(squad);
    if (referee.latest.events.some((it) => it.type === "order.ended" && !led.has(it.squad)))
      progress = battle.ticks;
    const waited = (battle.ticks - progress) / battle.settings.tickRate;
    const waiting = waitingFor(referee, led);
    calm = waiting ? 0 : calm + 1;
    if (waiting && waited >= MOST_SECONDS)
      throw new Violation(SETTLES.name, battle.ticks, `after ${MOST_SECONDS} s with no fault, ${waiting}`);
  }
}

function waitingFor(referee: Referee, led: ReadonlySet<string>): string | undefined {
  const { state, squads, peers } = referee.views;
  if (state !== "fighting" && state !== "ended") return `the battle is ${state}`;
  for (const { id, state } of peers.values())
    if (state === "placing") return `${quote(id)} has not been placed`;
  for (const squad of squads.values()) {
    const what = unfinished(referee, squad, led.has(squad.id));
    if (what) return `squad ${quote(squad.id)} ${what}`;
  }
}

/** For a driven squad: its driver, and which of `members` that has left furthest from its slot. */
function describeDriver(views: BattleViews, driver: string | undefined, members: string[]): string {
  if (driver === undefined) return "";
  const [furthest] = members
    .flatMap((id) => {
      const unit = views.units.get(id);
      return unit?.intent ? [{ id, metres: distance(unit.position, unit.intent.position) }] : [];
    })
    .sort((a, b) => b.metres - a.metres);
  const left = furthest
    ? `, which has left ${quote(furthest.id)} ${furthest.metres.toFixed(2)} m from its slot`
    : "";
  return `; it is moved by the driver ${quote(driver)}${left}`;
}
