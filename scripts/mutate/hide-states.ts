import type { Battle } from "../../battle/battle.ts";
import type { BattleOptions } from "../../battle/create-battle.ts";
import { current } from "./mutants.ts";

/** The parts of a battle that show its charts' states by name. */
const SHOWS_STATES = ["transitions$", "actor", "explain"] as const;

/** Makes battles whose hash says nothing, and which note a test that looks at their charts. */
export const hideStates =
  <Given extends unknown[]>(create: (...given: Given) => Battle) =>
  (...given: Given): Battle => {
    const battle = Object.assign(create(...given), { hash: () => "hidden" });
    current.readsStates ||= given.some(
      (options) => !ArrayBuffer.isView(options) && (options as BattleOptions | undefined)?.inspect,
    );
    for (const key of SHOWS_STATES) {
      const value = battle[key];
      Object.defineProperty(battle, key, {
        get() {
          current.readsStates = true;
          return value;
        },
      });
    }
    return battle;
  };
