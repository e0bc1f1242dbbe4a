import { describe, expect, it } from "vitest";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "./company.ts";

const hold = (more = {}) => ({ side: "blue", goal: { type: "hold", at: at(0, 20) }, ...more });

function army() {
  const made = company();
  ok(made.battle.join({ peer: "ann", side: "blue" }));
  made.squad("anns", { at: at(0, 10), owner: "ann" });
  made.squad("near", { at: at(0, 0) });
  made.squad("bows", { at: at(20, 0), troop: "ranged", members: [{}, { role: "medic", tags: ["veteran"] }] });
  made.squad("large", { at: at(-40, 0), size: 12 });
  made.squad("foe", { side: "red", at: at(60, 60) });
  const workers = (task) => made.battle.squads().flatMap((squad) => (squad.task === task ? [squad.id] : []));
  return { ...made, workers, assign: (task) => ok(made.battle.assignTask(task)).task };
}

describe("a task", () => {
  it.each([
    [{}, ["near"]],
    [{ count: 2 }, ["near", "bows"]],
    [{ count: 9, filter: { within: 30 } }, ["near", "bows"]],
    [{ filter: { troop: "ranged" } }, ["bows"]],
    [{ filter: { role: "medic" } }, ["bows"]],
    [{ filter: { tag: "veteran" } }, ["bows"]],
    [{ filter: { minMembers: 5 } }, ["large"]],
    [{ filter: { owner: "ann" } }, ["anns"]],
    [{ score: { members: -5 } }, ["large"]],
    [{ score: { tags: [{ tag: "veteran", cost: -10 }] } }, ["bows"]],
  ])("with %j goes to %j", (terms, chosen) => {
    const { assign, workers } = army();
    expect(workers(assign(hold(terms)))).toEqual(chosen);
  });

  it.each([
    ["lost", ({ battle }) => ok(battle.disband("near"))],
    ["lost", ({ battle }) => ok(battle.setOwner("near", "ann"))],
    ["calledAway", ({ command }) => command("near", move(0, -30))],
    ["calledAway", ({ command }) => command("near", { type: "stop" })],
  ])("chooses again at once when a squad is %s", (reason, act) => {
    const made = army();
    const task = made.assign(hold());
    made.battle.tick(10);
    act(made);
    expect(made.of("task.released")).toMatchObject([{ task, squad: "near", reason }]);
    expect(made.workers(task)).toEqual(["bows"]);
    expectRestores(made.battle, 900);
    expect(gap(made.battle.squad("bows").centre, at(0, 20))).toBeLessThan(0.01);
  });

  it("waits for a squad to come free", () => {
    const { battle, assign, workers, command } = army();
    command("bows", move(25, 0));
    const task = assign(hold({ filter: { troop: "ranged" } }));
    expect(workers(task)).toEqual([]);
    tickUntil(battle, () => workers(task).length > 0, 5);
  });

  it("takes a squad from a task of lower priority, and from no other", () => {
    const { assign, workers } = army();
    const tasks = [0, 0, 1].map((priority) => assign(hold({ priority })));
    expect(tasks.map(workers)).toEqual([["large"], ["bows"], ["near"]]);
  });

  it("passes over a squad that cannot get there, and tries it only once when no other is left", () => {
    const { battle, assign, workers, of } = army();
    for (const [left, low, right, high] of [
      [-6, -4, 6, -3],
      [-6, 3, 6, 4],
      [-6, -4, -5, 4],
      [5, -4, 6, 4],
    ])
      ok(battle.addObstacle({ min: at(left, low), max: at(right, high) }));
    const task = assign(hold());
    battle.tick(1);
    expect(workers(task)).toEqual(["bows"]);
    const lastResort = assign({ ...hold(), squads: ["near"] });
    battle.tick(1800);
    expect(of("task.released")).toMatchObject([{ squad: "near", reason: "blocked" }]);
    expect(workers(lastResort)).toEqual([]);
  });

  it("to attack goes past a nearer enemy to one that moves, and ends when that is gone", () => {
    const { battle, squad, assign, command, of } = army();
    squad("decoy", { side: "red", at: at(35, 0) });
    const task = assign({ side: "blue", goal: { type: "attack", squad: "foe" }, squads: ["large"] });
    command("foe", move(10, 60, { speed: 2 }));
    battle.tick(100);
    expectRestores(battle, 300);
    tickUntil(battle, () => gap(battle.squad("large").centre, battle.squad("foe").centre) < 4, 40);
    ok(battle.disband("foe"));
    expect(of("task.ended")).toMatchObject([{ task, outcome: "done" }]);
    expect(battle.squad("large").order).toBeNull();
  });

  it("outranks a behaviour until it is cancelled", () => {
    const { battle, assign } = army();
    ok(battle.setBehaviour("near", "guard"));
    const task = assign(hold());
    battle.tick(900);
    expect(battle.squad("near").centre).toEqual(at(0, 20));
    ok(battle.cancelTask(task));
    battle.tick(900);
    expect(battle.squad("near").centre).toEqual(at(0, 0));
  });

  it("is refused whole if it makes no sense", () => {
    const { battle, assign } = army();
    const attack = (squad) => () => battle.assignTask({ side: "blue", goal: { type: "attack", squad } });
    assign(hold({ id: "hill" }));
    expectRefused(battle, "unknown", attack("nobody"));
    expectRefused(battle, "invalid", attack("near"), /no enemy/);
    expectRefused(battle, "invalid", () => battle.assignTask(hold({ id: "hill" })), /taken/);
    expectRefused(
      battle,
      "invalid",
      () => battle.assignTask(hold({ score: { distance: NaN } })),
      /score\.distance/,
    );
    expectRefused(battle, "invalid", () => battle.assignTask(hold({ filter: { definition: "x" } })));
    expectRefused(battle, "unknown", () => battle.cancelTask("dale"));
  });
});
