import fc from "fast-check";
import { expect, it } from "vitest";
import { ok } from "../battles.ts";
import { at, company, move } from "../squads/company.ts";

/** Each leader sends the squad somewhere else, and none is reached in the time of a test. */
const GOALS = { host: at(0, -500), task: at(500, 0), patrol: at(-500, 0) };

/** Whose order the squad is carrying out. Only the team AI goes for the enemy. */
function leaderOf({ order }) {
  if (!order) return "nobody";
  const isAimedAt = ({ x, y }) => order.to?.x === x && order.to.y === y;
  return Object.keys(GOALS).find((leader) => isAimedAt(GOALS[leader])) ?? "team AI";
}

/** Each makes a request, and notes what it should bring about. */
const ACTS = {
  march({ command }, model) {
    command("a", move(GOALS.host.x, GOALS.host.y));
    model.host = "march";
  },
  stop({ command }, model) {
    command("a", { type: "stop" });
    model.host = "stop";
  },
  stepAside({ battle, command }, model) {
    command("a", { type: "move", to: battle.squad("a").centre });
    model.host = null;
  },
  delegate({ command }, model) {
    command("a", { type: "delegate", on: true });
    Object.assign(model, { host: null, isDelegated: true });
  },
  takeBack({ command }, model) {
    command("a", { type: "delegate", on: false });
    model.isDelegated = false;
  },
  patrol({ battle }, model) {
    ok(battle.setBehaviour("a", "patrol", { points: [GOALS.patrol, at(0, 0)] }));
    Object.assign(model, { host: model.host === "stop" ? null : model.host, patrols: true });
  },
  endPatrol({ battle }, model) {
    ok(battle.setBehaviour("a", null));
    model.patrols = false;
  },
  toggleTask({ battle }, model) {
    const task = { id: "t", side: "blue", goal: { type: "hold", at: GOALS.task } };
    ok(model.hasTask ? battle.cancelTask("t") : battle.assignTask(task));
    model.hasTask = !model.hasTask;
  },
};

function expectedLeader({ host, isDelegated, hasTask, patrols }) {
  if (host) return host === "march" ? "host" : "nobody";
  return isDelegated ? "team AI" : hasTask ? "task" : patrols ? "patrol" : "nobody";
}

function play(acts) {
  const run = company({ tickRate: 10 });
  run.squad("a", { size: 1 });
  run.squad("enemy", { side: "red", size: 1, at: at(0, 500) });
  const model = { host: null, isDelegated: false, hasTask: false, patrols: false };
  for (const act of acts) {
    ACTS[act](run, model);
    run.battle.tick(30);
    const [squad, leader] = [run.battle.squad("a"), expectedLeader(model)];
    expect([leaderOf(squad), squad.task]).toEqual([leader, leader === "task" ? "t" : undefined]);
  }
  expect(run.errors()).toEqual([]);
}

it("a squad follows the host, or else the team AI that it is given to, a task, or its behaviour", () => {
  const acts = fc.array(fc.constantFrom(...Object.keys(ACTS)), { minLength: 10 });
  fc.assert(fc.property(acts, play), { seed: 1, numRuns: 40 });
});

it("a squad whose behaviour has ended is the team AI's again, on a side with no captain", () => {
  const { battle, squad } = company({ mode: "captain", tickRate: 10, captain: { botsPerSide: 1 } });
  squad("a", { side: "attacker", behaviour: "guard", at: at(100, 0) });
  ok(battle.start());
  battle.tick(50);
  expect([battle.state, battle.squad("a").order]).toEqual(["fighting", null]);
  ok(battle.setBehaviour("a", null));
  battle.tick(20);
  expect(leaderOf(battle.squad("a"))).toBe("team AI");
});

it("a squad on a task keeps it, with no break, when it is given a behaviour", () => {
  const { battle, squad, of } = company();
  squad("a");
  ok(battle.assignTask({ side: "blue", goal: { type: "hold", at: GOALS.task } }));
  ok(battle.setBehaviour("a", "guard"));
  battle.tick(60);
  expect([leaderOf(battle.squad("a")), of("task.released"), of("order.ended")]).toEqual(["task", [], []]);
});
