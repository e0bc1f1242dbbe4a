import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { createBattle } from "../../index.ts";
import { reach, wipeOut } from "./matches.ts";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

/** Bytes by which the heap and its buffers grow over `times` calls, after three times as many, in which the engine compiles the code. */
function growth(times, run) {
  const [, , before, after] = [0, 1, 2, 3].map(() => {
    for (let done = 0; done < times; done++) run(done);
    collect();
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  });
  return after - before;
}

const create = (captain) =>
  createBattle({
    mode: "captain",
    combat: "builtin",
    captain: { aiCaptains: true, deploymentSeconds: 0, ...captain },
  });

// Bytes. It is 12 KB for each round, and 600 for each battle.
const LEVEL = 600_000;

it("keeps the heap level over 50 rounds", () => {
  const battle = create({ teamCap: 4, rounds: 1000 });
  battle.start();
  const grown = growth(50, (round) => {
    reach(battle, "fighting");
    battle.tick(70);
    wipeOut(battle, round % 2 ? "attacker" : "defender");
  });
  expect(battle.match().round).toBe(201);
  expect(grown).toBeLessThan(LEVEL);
}, 60_000);

it("keeps the heap level over 1,000 battles that are created and stopped", () => {
  const grown = growth(1000, () => {
    const battle = create({ teamCap: 1, botsPerSide: 2, rounds: 1 });
    battle.events$.subscribe();
    battle.start();
    battle.tick(6);
    battle.stop();
  });
  expect(grown).toBeLessThan(LEVEL);
}, 60_000);
