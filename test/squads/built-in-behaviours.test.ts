import { describe, expect, it } from "vitest";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, move } from "./company.ts";

function behaving(name, input, config = {}) {
  const made = company(config);
  made.squad("a");
  ok(made.battle.setBehaviour("a", name, input));
  const stops = [];
  made.battle.on("squad.arrived", ({ squad }) => squad === "a" && stops.push(made.battle.squad("a").centre));
  return {
    ...made,
    stops,
    isIn: (state) => () => made.battle.actor("behaviour", "a").getSnapshot().matches(state),
  };
}

const wallIn = (battle, { x, y }) => {
  for (const [left, low, right, high] of [
    [-6, -6, 6, -5],
    [-6, 5, 6, 6],
    [-6, -6, -5, 6],
    [5, -6, 6, 6],
  ])
    ok(battle.addObstacle({ min: at(x + left, y + low), max: at(x + right, y + high) }));
};

describe("a guard", () => {
  it("charges one who comes near its post, and goes back rather than be drawn off", () => {
    const { battle, squad, command, isIn } = behaving("guard", { at: at(0, 5), radius: 12 });
    squad("foe", { side: "red", at: at(0, 30) });
    tickUntil(battle, isIn({ onDuty: "standing" }), 5);
    command("foe", move(0, 14));
    tickUntil(battle, () => battle.squad("a").order?.type === "charge", 10);
    expectRestores(battle, 60);
    command("foe", move(0, 80));
    tickUntil(battle, isIn({ onDuty: "standing" }), 30);
    expect(battle.squad("a")).toMatchObject({ centre: at(0, 5), facing: at(0, 1) });
  });

  it("goes back to its post after an explicit order", () => {
    const { battle, command, stops } = behaving("guard");
    battle.tick(30);
    command("a", move(8, 0));
    battle.tick(900);
    expect(stops).toEqual([at(0, 0), at(8, 0), at(0, 0)]);
  });
});

describe("a patrol", () => {
  const points = [at(0, 10), at(10, 10), at(10, 0)];

  it("goes round its points, and skips none for an explicit order", () => {
    const { battle, command, stops } = behaving("patrol", { points, pause: 1 });
    tickUntil(battle, () => stops.length === 1, 10);
    battle.tick(90);
    command("a", move(-5, 5));
    expectRestores(battle, 400);
    tickUntil(battle, () => stops.length === 5, 60);
    expect(stops).toEqual([points[0], at(-5, 5), points[1], points[2], points[0]]);
  });

  it("starts once its squad has left the lobby and spawned", () => {
    const { battle, squad, of } = company({ mode: "enlisted" });
    squad("a", { behaviour: "patrol" });
    battle.tick(5);
    ok(battle.start());
    tickUntil(battle, () => of("squad.arrived").length === 2, 30);
    expect(battle.squad("a").centre).toEqual(at(0, 0));
  });

  it("gives up when it can reach none of its points", () => {
    const { battle, of, squad } = company();
    squad("a");
    wallIn(battle, at(0, 0));
    ok(battle.setBehaviour("a", "patrol", { points: [at(0, 20), at(20, 0)] }));
    tickUntil(battle, () => battle.squad("a").behaviour === undefined, 60);
    expect(of("squad.blocked")).toHaveLength(2);
  });

  it("starts again when its squad goes over to the enemy", () => {
    const { battle, stops } = behaving("patrol", { points });
    ok(battle.join({ peer: "foe", side: "red" }));
    battle.tick(30);
    ok(battle.setOwner("a", "foe"));
    tickUntil(battle, () => stops.length === 2, 30);
    expect(stops).toEqual(points.slice(0, 2));
  });
});

describe("skirmishers", () => {
  it("close on an enemy in sight, give ground when it comes on, and follow when it leaves", () => {
    const { battle, squad, command, stops } = behaving("skirmish");
    const range = () => gap(battle.squad("a").centre, battle.squad("foe").centre);
    squad("foe", { side: "red", at: at(0, 70) });
    tickUntil(battle, () => stops.length > 0, 30);
    expect(range()).toBeCloseTo(25);
    command("foe", move(0, 20, { speed: 2 }));
    tickUntil(
      battle,
      () => !battle.squad("foe").order,
      60,
      () => expect(range()).toBeGreaterThan(12),
    );
    command("foe", move(0, 90));
    expectRestores(battle, 2400);
    expect(range()).toBeGreaterThan(15);
    expect(range()).toBeLessThan(39);
  });
});
