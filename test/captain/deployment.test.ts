import { expect, it } from "vitest";
import { loadScenario } from "../../hosts/node/index.ts";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { begun, reach, squadOf, wait } from "./matches.ts";

function atTheLine(troop, more = {}) {
  const run = begun(
    { attackers: ["ann"], defenders: ["bo"], rounds: 1, deploymentSeconds: 60, troops: [troop], ...more },
    "deploying",
  );
  const { battle } = run;
  const start = squadOf(battle, "ann").centre;
  const send = (x, y) => ok(battle.order("ann", { type: "move", to: { x: start.x + x, y: start.y + y } }));
  const why = () => battle.explain(battle.peer("ann").unit);
  send(0, 45);
  wait(battle, 12);
  return { ...run, start, send, why };
}

it.each(["cavalry", "infantry"])(
  "%s who are sent past the line are held there until the fight begins",
  (troop) => {
    const { battle, of, start, why } = atTheLine(troop);
    expect(why()).toContain("held at the deployment line");
    expect(squadOf(battle, "ann").centre.y - start.y).toBeLessThan(20);
    expectRestores(battle, 10);
    reach(battle, "fighting", 60);
    tickUntil(battle, () => of("squad.arrived").length > 0, 20);
    expect(gap(squadOf(battle, "ann").centre, { x: start.x, y: start.y + 45 })).toBeLessThan(0.1);
  },
);

const GOALS = [
  [40, 0],
  [-40, 10],
  [25, -20],
  [60, 8],
  [-15, 8],
  [0, -30],
];

it.each(["cavalry", "infantry"].flatMap((troop) => GOALS.map(([x, y]) => [troop, x, y])))(
  "%s who are held, and then sent back to (%d, %d), go there at once",
  (troop, x, y) => {
    const { battle, of, start, send } = atTheLine(troop);
    send(x, y);
    tickUntil(battle, () => of("squad.arrived").length > 0, troop === "cavalry" ? 15 : 30);
    expect(gap(squadOf(battle, "ann").centre, { x: start.x + x, y: start.y + y })).toBeLessThan(0.1);
    expect(battle.state).toBe("deploying");
  },
);

it.each([
  [-84, 8],
  [51, 9],
  [88, 2],
  [92, 7],
])("riders who are held on a map go back to (%d, %d) by a path that bends toward the line", async (x, y) => {
  const { terrain, settings } = await loadScenario("captain-20v20");
  const { battle, start, send } = atTheLine("cavalry", {
    grounds: settings.captain.grounds,
    config: { terrain },
  });
  send(x, y);
  tickUntil(battle, () => gap(squadOf(battle, "ann").centre, { x: start.x + x, y: start.y + y }) < 3, 30);
  const members = battle.units({ owner: "ann" });
  wait(battle, 5);
  for (const { id } of members)
    expect(gap(battle.unit(id).position, squadOf(battle, "ann").centre)).toBeLessThan(20);
});

it("riders whose goal is inside the line, but some of whose slots are not, are held until the fight begins", () => {
  const { battle, of, send } = atTheLine("cavalry");
  send(40, 16);
  wait(battle, 42);
  expect([battle.state, squadOf(battle, "ann").order?.type]).toEqual(["deploying", "move"]);
  reach(battle, "fighting", 60);
  tickUntil(battle, () => of("squad.arrived").length > 0, 10);
  expect(of("squad.blocked")).toEqual([]);
});

it("a facing that is given to a squad at the line is the one that it arrives with", () => {
  const { battle, of } = atTheLine("cavalry");
  ok(battle.order("ann", { type: "face", facing: { x: 1, y: 0 } }));
  reach(battle, "fighting", 60);
  tickUntil(battle, () => of("squad.arrived").length > 0, 20);
  expect(squadOf(battle, "ann").facing).toEqual({ x: 1, y: 0 });
});
