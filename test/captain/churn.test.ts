import fc from "fast-check";
import { expect, it } from "vitest";
import { expectRestores, ok } from "../battles.ts";
import { begun, chatTo, idsOf, reach, squadOf, wait, wipeOut } from "./matches.ts";

const OTHER = { attacker: "defender", defender: "attacker" };
const match = (more = {}) =>
  begun({ attackers: ["ann"], aiCaptains: true, teamCap: 3, botsPerSide: 12, ...more });
const troopsOf = (battle, owner) => idsOf(battle.units({ owner }));
const wipeOutPlayer = (battle, owner) => troopsOf(battle, owner).forEach((unit) => ok(battle.kill(unit)));

it("one player who changes side forty times leaves every squad whole, and a newcomer gets one", () => {
  const { battle } = match({ teamCap: 20, botsPerSide: 100 });
  const squads = () => battle.squads().map(({ id, members }) => [id, members]);
  const before = squads();
  const held = new Set();
  for (let change = 0; change < 40; change++) {
    ok(battle.changeSide("ann", OTHER[battle.peer("ann").side]));
    held.add(squadOf(battle, "ann").id);
    battle.tick(2);
  }
  expect(squads()).toEqual(before);
  expect([before.length, held.size]).toEqual([40, 2]);
  ok(battle.join({ peer: "new", side: "attacker" }));
  expect(squadOf(battle, "new").members).toHaveLength(6);
});

it.each([
  ["leaves", (battle) => ok(battle.leave("ann"))],
  ["stays away past the grace", (battle) => ok(battle.disconnect("ann")) && wait(battle, 1.1)],
])("one who %s gets back what they left, though another came meanwhile", (_, go) => {
  const { battle } = match({ graceSeconds: 1 });
  ok(battle.kill(squadOf(battle, "ann").members[2]));
  const { unit } = battle.peer("ann");
  const left = troopsOf(battle, "ann");
  go(battle);
  expect(battle.peer(battle.unit(unit).peer).ai).toBe(true);
  ok(battle.join({ peer: "bo", side: "attacker" }));
  expectRestores(battle, 2);
  ok(battle.join({ peer: "ann", side: "attacker" }));
  expect([troopsOf(battle, "ann"), battle.peer("ann").unit]).toEqual([left, unit]);
});

it("the AI captain fights with a squad that was left stopped and holding its fire", () => {
  const { battle } = match({ troops: ["ranged"] });
  const { id, centre } = squadOf(battle, "ann");
  ok(battle.order("ann", { type: "fire", allowed: false }));
  ok(battle.order("ann", { type: "stop" }));
  ok(battle.leave("ann"));
  wait(battle, 4);
  expect(battle.squad(id).mayFire).toBe(true);
  expect(battle.squad(id).centre.y).toBeGreaterThan(centre.y + 3);
});

it("one who is wiped out gets no troops by coming and going, until the next round", () => {
  const run = match({ rounds: 3, deploymentSeconds: 0 });
  const { battle } = run;
  wipeOutPlayer(battle, "ann");
  ok(battle.leave("ann"));
  ok(battle.join({ peer: "ann", side: "attacker" }));
  expect(battle.peer("ann")).toMatchObject({ state: "fallen", squads: [] });
  ok(battle.changeSide("ann", "defender"));
  expect(battle.peer("ann").state).toBe("spectating");
  expect(chatTo(run, "ann").at(-1)).toContain("lost all your troops");
  wipeOut(battle, "attacker");
  reach(battle, "fighting");
  expect(squadOf(battle, "ann").members).toHaveLength(5);
  expect(battle.squads()).toHaveLength(6);
});

it("a place that is given up goes to the spectator who has waited longest", () => {
  const { battle } = match({ teamCap: 1, attackers: ["ann", "bo", "cy"] });
  const left = troopsOf(battle, "ann");
  ok(battle.leave("ann"));
  expect(troopsOf(battle, "bo")).toEqual(left);
  expect(battle.peer("cy").state).toBe("spectating");
});

it("no coming and going, in any phase, changes which units are in which squad", () => {
  const peer = fc.constantFrom("ann", "bo", "cy", "di");
  const side = fc.constantFrom("attacker", "defender");
  const step = fc.oneof(
    fc.record({ type: fc.constantFrom("join", "changeSide"), peer, side }),
    fc.record({ type: fc.constantFrom("leave", "disconnect", "reconnect"), peer }),
  );
  const setup = { teamCap: 2, graceSeconds: 0.05, config: { figures: { spawnsPerTick: 2 } } };
  const squadsOf = (battle) => battle.squads().map(({ members }) => members);
  const expected = squadsOf(match(setup).battle);
  const property = fc.property(fc.array(step, { maxLength: 30, size: "max" }), (steps) => {
    const { battle } = begun({ attackers: ["ann"], aiCaptains: true, botsPerSide: 12, ...setup }, "spawning");
    for (const request of steps) {
      battle.request(request);
      battle.tick();
    }
    battle.tick(20);
    expect(squadsOf(battle)).toEqual(expected);
    expect(new Set(battle.squads().map(({ owner }) => battle.peer(owner).id)).size).toBe(4);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
