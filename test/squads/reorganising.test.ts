import { describe, expect, it } from "vitest";
import { expectRestores, gap, leastGap, membersOf, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "./company.ts";

const named = (ids) => [...ids].map((id) => ({ id }));

function squads() {
  const small = { capacity: 3, roles: { leader: { capacity: 1 }, soldier: {}, medic: { capacity: 1 } } };
  const registry = { definitions: { small } };
  const made = company({ registry });
  made.squad("big", { members: named("abcd") });
  made.squad("small", {
    at: at(20, 0),
    definition: "small",
    members: [{ id: "e" }, { id: "f", role: "medic" }],
  });
  made.squad("foe", { at: at(0, 50), side: "red", members: named("gh") });
  for (const [peer, side] of [
    ["ally", "blue"],
    ["enemy", "red"],
  ])
    ok(made.battle.join({ peer, side }));
  return { ...made, registry };
}

describe("reorganising", () => {
  it.each([
    ["recruit", ["big", named("z")], ["abcdz", "ef"]],
    ["dismiss", ["b"], ["acd", "ef"]],
    ["transfer", ["a", "small"], ["bcd", "efa"]],
    ["merge", ["big", "small"], ["abcdef"]],
    ["split", ["big", ["b", "d"]], ["ac", "ef", "bd"]],
    ["split", ["small", ["e", "f"]], ["abcd", "ef"]],
    ["disband", ["big"], ["ef"]],
  ])("by %s%j leaves squads of %j, each with one leader and in its slots", (request, given, expected) => {
    const { battle, of } = squads();
    ok(battle[request](...given));
    battle.tick(900);
    const blue = battle.squads({ side: "blue" });
    expect(blue.map(({ members }) => members.join(""))).toEqual(expected);
    for (const { id } of blue)
      expect(membersOf(battle, id).filter(({ role }) => role === "leader")).toHaveLength(1);
    for (const { position, intent } of battle.units())
      expect(gap(position, intent.position)).toBeLessThan(0.4);
    expect(leastGap(battle.units().map(({ position }) => position))).toBeGreaterThan(0.7);
    expect(of("unit.died")).toEqual([]);
    expect(of("squad.activated").length - of("squad.disbanded").length).toBe(battle.squads().length);
  });

  it.each([
    ["recruit", ["small", named("yz")], "overCapacity"],
    ["recruit", ["small", [{ role: "medic" }]], "overCapacity"],
    ["recruit", ["big", named("za")], "invalid"],
    ["recruit", ["big", named("zz")], "invalid"],
    ["recruit", ["none", named("z")], "unknown"],
    ["transfer", ["a", "foe"], "invalid"],
    ["transfer", ["z", "big"], "unknown"],
    ["merge", ["small", "big"], "overCapacity"],
    ["merge", ["big", "foe"], "invalid"],
    ["merge", ["big", "big"], "invalid"],
    ["split", ["big", ["a", "e"]], "invalid"],
    ["split", ["big", ["a", "a"]], "invalid"],
    ["split", ["big", ["a", "z"]], "unknown"],
    ["split", ["big", []], "invalid"],
    ["setRole", ["e", "medic"], "overCapacity"],
    ["setRole", ["e", "cook"], "invalid"],
    ["setOwner", ["big", "nobody"], "unknown"],
    ["dismiss", ["z"], "unknown"],
  ])("by %s%j is refused whole as %s", (request, given, reason) => {
    const { battle } = squads();
    expectRefused(battle, reason, () => battle[request](...given));
  });

  it("assigns slots once, however many changes came in a tick", () => {
    const { battle } = squads();
    const assigned = [];
    battle.transitions$.subscribe(({ event, id }) => event === "ASSIGNED" && assigned.push(id));
    for (const result of [battle.kill("b"), battle.recruit("big", named("yz")), battle.setRole("c", "cook")])
      ok(result);
    battle.tick(5);
    expect([assigned, battle.unit("c").role]).toEqual([["big"], "cook"]);
  });

  it.each([
    ["enemy", ["dropped", "dropped"]],
    ["ally", ["done", "done"]],
  ])("a squad over to an %s ends its queued orders as %j", (owner, outcomes) => {
    const { battle, command, of } = squads();
    command("big", move(0, 10));
    command("big", move(-10, 10, { queue: true }));
    battle.tick(30);
    ok(battle.setOwner("big", owner));
    battle.tick(900);
    expect(of("order.ended").map(({ outcome }) => outcome)).toEqual(outcomes);
    expect(battle.unit("a").side).toBe(battle.peer(owner).side);
  });

  it("passes a fallen leader's role to a successor, and the march goes on", () => {
    const { battle, command, of, registry } = squads();
    const order = command("big", move(0, 30));
    battle.tick(120);
    ok(battle.kill("a"));
    expect(membersOf(battle, "big").map(({ role }) => role)).toEqual(["leader", "soldier", "soldier"]);
    expectRestores(battle, 10, { registry });
    tickUntil(battle, () => of("squad.arrived").length > 0, 15);
    expect(of("order.ended")).toMatchObject([{ order, outcome: "done" }]);
  });
});
