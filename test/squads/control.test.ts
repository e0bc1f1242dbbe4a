import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { expectRestores, gap, membersOf, ok, tickUntil } from "../battles.ts";
import { at, company, move } from "./company.ts";

const DELEGATE = { type: "delegate", on: true };
const STOP = { type: "stop" };

/** The ways to have something other than explicit orders march a squad toward +y. */
const LEADERS = {
  patrol: (battle) => battle.setBehaviour("a", "patrol", { points: [at(0, 150), at(0, 0)] }),
  task: (battle) => battle.assignTask({ id: "t", side: "blue", goal: { type: "hold", at: at(0, 150) } }),
  "team AI": (battle) => battle.command({ squad: "a" }, DELEGATE),
};

function led(leader) {
  const run = company();
  run.squad("a");
  run.squad("enemy", { side: "red", at: at(0, 200) });
  /** Metres that the squad gains along y in three seconds. */
  const gain = () => {
    const before = run.battle.squad("a").centre.y;
    run.battle.tick(180);
    return run.battle.squad("a").centre.y - before;
  };
  if (leader) ok(LEADERS[leader](run.battle));
  return { ...run, gain };
}

describe.each(Object.keys(LEADERS))("a squad that is led by its %s", (leader) => {
  it("stays stopped, through other orders and a restore", () => {
    const { battle, command, gain } = led(leader);
    expect(gain()).toBeGreaterThan(4);
    command("a", STOP);
    expect(gain()).toBe(0);
    command("a", { type: "shape", shape: "shieldWall" });
    command("a", { type: "face", facing: at(1, 0) });
    expectRestores(battle, 120);
    expect(gain()).toBe(0);
    expect(battle.explain("unit-1")).toContain("told to stop");
  });

  it("obeys an explicit move to its end, and is then led again", () => {
    const { battle, command, gain, of } = led(leader);
    gain();
    command("a", STOP);
    const order = command("a", move(20, 0));
    const end = () => of("order.ended").find((event) => event.order === order);
    tickUntil(battle, end, 30);
    expect(end().outcome).toBe("done");
    expect(gap(battle.squad("a").centre, at(20, 0))).toBeLessThan(0.1);
    expect(gain()).toBeGreaterThan(4);
  });

  it("gives way at once to an explicit move that is queued", () => {
    const { command, gain } = led(leader);
    gain();
    command("a", move(0, -100, { queue: true }));
    expect(gain()).toBeLessThan(-4);
  });

  it("is led again when a player who had stopped it has left", () => {
    const { battle, gain } = led();
    ok(battle.join({ peer: "ann", side: "blue" }));
    ok(battle.setOwner("a", "ann"));
    ok(LEADERS[leader](battle));
    ok(battle.order("ann", STOP));
    expect(gain()).toBe(0);
    ok(battle.leave("ann"));
    expect(gain()).toBeGreaterThan(4);
  });
});

it.each(["patrol", "team AI"])(
  "a stopped squad is led again when it is given to its %s once more",
  (leader) => {
    const { battle, command, gain } = led(leader);
    for (let turn = 0; turn < 2; turn++) {
      command("a", STOP);
      expect(gain()).toBe(0);
      ok(LEADERS[leader](battle));
      expect(gain()).toBeGreaterThan(4);
    }
  },
);

it("delegating again takes a squad back from an explicit move, and taking it back halts it", () => {
  const { command, gain } = led("team AI");
  command("a", move(0, -100));
  expect(gain()).toBeLessThan(-4);
  command("a", DELEGATE);
  expect(gain()).toBeGreaterThan(4);
  command("a", { ...DELEGATE, on: false });
  expect(gain()).toBe(0);
});

it("orders that wait for a squad to spawn decide who leads it in the order in which they were given", () => {
  for (const [orders, moves] of [
    [[DELEGATE, STOP], false],
    [[STOP, DELEGATE], true],
  ]) {
    const { battle, squad, command } = company();
    squad("a", { delay: 5 });
    squad("enemy", { side: "red", at: at(0, 200) });
    for (const order of orders) command("a", order);
    battle.tick(300);
    expect(battle.squad("a").centre.y > 1).toBe(moves);
  }
});

describe("an order that was given before", () => {
  /** Of a squad that faces along y, whose members stand `spacing` apart. */
  const filesOf = (battle, spacing) => {
    const across = membersOf(battle, "a").map(({ position }) => position.x);
    return Math.round((Math.max(...across) - Math.min(...across)) / spacing) + 1;
  };

  it.each([
    ["a move", move(0, 10, { files: 26 })],
    ["a shape order", { type: "shape", shape: "square", files: 26 }],
  ])("makes a square again after %s has widened it", (_, widen) => {
    const { battle, squad, command } = company();
    squad("a", { size: 36 });
    command("a", { type: "shape", shape: "square" });
    command("a", widen);
    battle.tick(900);
    expect(filesOf(battle, 0.8)).toBeGreaterThan(20);
    command("a", { type: "shape", shape: "square" });
    battle.tick(900);
    expect(filesOf(battle, 0.8)).toBe(6);
  });

  it("keeps the width that the squad was created with", () => {
    const { battle, squad, command } = company();
    squad("a", { size: 12, files: 3 });
    command("a", move(0, 10, { files: 12 }));
    command("a", { type: "shape", shape: "line" });
    battle.tick(900);
    expect(filesOf(battle, 1.5)).toBe(3);
  });

  it("is ignored only if it would change nothing", () => {
    const facing = (x, y) => ({ type: "face", facing: at(x, y) });
    const order = fc.constantFrom(
      move(0, 30),
      move(0, 30, { files: 2 }),
      move(0, 30, { facing: at(0, -1) }),
      move(30, 30, { queue: true }),
      facing(1, 0),
      facing(0, 1),
      STOP,
      { type: "shape", shape: "line" },
      { type: "shape", shape: "line", files: 3 },
    );
    // In the second battle a tiny nudge makes each order a new one.
    const property = fc.property(fc.array(order, { minLength: 2, maxLength: 5 }), (orders) => {
      const [plain, forced] = [false, true].map((isForced) => {
        const { battle, squad, command } = company({ tickRate: 10 });
        squad("a", { size: 6 });
        [...orders, orders[0]].forEach((given, index) => {
          const nudge = isForced ? (index + 1) * 1e-9 : 0;
          if (given.to) command("a", { ...given, to: at(given.to.x + nudge, given.to.y) });
          else if (given.facing) command("a", facing(given.facing.x + nudge, given.facing.y + nudge));
          else command("a", given);
          battle.tick(2);
        });
        battle.tick(300);
        return { ...battle.squad("a"), slots: membersOf(battle, "a").map(({ position }) => position) };
      });
      expect(gap(plain.facing, forced.facing)).toBeLessThan(0.1);
      for (const slot of plain.slots)
        expect(Math.min(...forced.slots.map((other) => gap(slot, other)))).toBeLessThan(1);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

it("the host's stop outlasts a player who had stopped the squad already", () => {
  const { battle, gain } = led("patrol");
  ok(battle.join({ peer: "ann", side: "blue" }));
  ok(battle.setOwner("a", "ann"));
  ok(battle.order("ann", STOP));
  ok(battle.command({ squad: "a" }, STOP));
  ok(battle.leave("ann"));
  expect(gain()).toBeCloseTo(0);
});
