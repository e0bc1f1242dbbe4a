import type { Request } from "../../model/requests.ts";
import type { Refusal } from "../../model/result.ts";
import { suggest } from "../../model/spelling.ts";
import { printable, quote } from "../../model/text.ts";
import { firstIndexAtTick } from "../tick-search.ts";
import { expand } from "./expand.ts";
import type { Scenario, Step } from "./schema.ts";
import type { ScenarioBattle } from "./scenario-battle.ts";

/** A step that did not go as its scenario says. `message` begins with its line. */
export type Surprise = {
  line: number;
  tick: number;
  message: string;
  expected: Step["expect"];
  refusal?: Refusal;
};

/** Why a scenario is over. */
export type Ending = Scenario["end"]["when"];

/** Makes the requests of the battle's present tick. Call it once on a new battle; `advance` does the rest. */
export function playSteps({ timeline }: Scenario, battle: ScenarioBattle): Surprise[] {
  const surprises: Surprise[] = [];
  for (
    let index = firstIndexAtTick(timeline, battle.ticks);
    timeline[index]?.tick === battle.ticks;
    index++
  ) {
    const step = timeline[index];
    const { line, tick, expect, each, side } = step;
    const report = (what: string, refusal?: Refusal): number =>
      surprises.push({
        line,
        tick,
        expected: expect,
        refusal,
        message: `Line ${line}: at tick ${tick}, ${what}`,
      });
    let made = 0;
    for (const request of expand(step, battle)) {
      made++;
      const result = battle.request(request);
      if (expect === "anything" || expect === (result.ok ? undefined : result.reason)) continue;
      const wanted = expect ? `, where a refusal as ${expect} was expected` : "";
      if (result.ok) report(`${nameOf(request)} was accepted${wanted}`);
      else report(`${nameOf(request)} was refused as ${result.reason}${wanted}: ${result.message}`, result);
    }
    if (made > 0 || expect === "anything") continue;
    const sides = [...new Set(battle.squads().map((squad) => squad.side))];
    const hint =
      side === undefined || sides.includes(side) || sides.length === 0 ? "" : `; ${suggest(side, sides)}`;
    report(`there is no ${each}${side ? ` on the side ${quote(side)}` : ""} to make the request for${hint}`);
  }
  return surprises;
}

/** Runs one tick and makes its requests. It keeps no state, so it goes on from a battle restored after any call. */
export function advance(scenario: Scenario, battle: ScenarioBattle): Surprise[] {
  battle.tick();
  return playSteps(scenario, battle);
}

/** Why the scenario is over, or undefined while it goes on. */
export function endingOf({ end, timeline }: Scenario, battle: ScenarioBattle): Ending | undefined {
  const { ticks } = battle;
  if (end.when !== "time" && battle.state === "ended") return "ended";
  // Views of every squad cost many ticks, so they are read once a second.
  const mayHaveSettled = ticks > (timeline.at(-1)?.tick ?? 0) && ticks % battle.settings.tickRate === 0;
  if (end.when === "settled" && mayHaveSettled && hasSettled(battle)) return "settled";
  return ticks >= end.ticks ? "time" : undefined;
}

const nameOf = ({ type }: Request): string =>
  typeof type === "string" ? printable(type.slice(0, 64)) : "it";

/** Orders that stay in force while a squad stands still. */
const STATIONARY_ORDERS = new Set([undefined, "stop", "follow"]);

const hasSettled = (battle: ScenarioBattle): boolean =>
  battle.state === "lobby" ||
  (battle.state === "fighting" &&
    battle
      .squads()
      .every(
        ({ state, stayBacks, order }) =>
          state === "active" && stayBacks === "none" && STATIONARY_ORDERS.has(order?.type),
      ) &&
    battle.peers().every((peer) => peer.state !== "placing") &&
    battle.units().every((unit) => !(unit.intent?.shouldMove && unit.intent.speed > 0)));
