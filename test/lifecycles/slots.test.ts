import { describe, expect, it } from "vitest";
import { gap, membersOf, ok } from "../battles.ts";
import { at, company, move } from "../squads/company.ts";

describe("a member who is given a role takes the slot that needs it", () => {
  const post = ["drummer", "pike", "pike"].map((role, index) => ({
    ...at(2 * index, 0),
    roles: [role],
  }));
  const members = ["x", "y", "z"].map((id) => ({ id, role: "pike" }));

  it.each([
    ["at rest", () => undefined],
    ["in the tick of a loss", (battle) => ok(battle.kill("z"))],
  ])("%s", (_, before) => {
    const { battle, squad } = company({ registry: { shapes: { post } } });
    squad("a", { shape: "post", members });
    before(battle);
    ok(battle.setRole("x", "drummer"));
    battle.tick();
    expect(battle.unit("x")).toMatchObject({ role: "drummer", slot: "a/0" });
  });

  it("while the rest of its squad is still to spawn", () => {
    const { battle, squad } = company({
      registry: { shapes: { post } },
      mode: "enlisted",
      figures: { spawnsPerTick: 1 },
    });
    squad("a", { shape: "post", members });
    ok(battle.start());
    battle.tick();
    expect(battle.squad("a").state).toBe("waitingForFormation");
    ok(battle.setRole("x", "drummer"));
    battle.tick(5);
    expect(battle.unit("x")).toMatchObject({ role: "drummer", slot: "a/0" });
  });
});

describe.each([
  ["a new shape", { type: "shape", shape: "line", files: 3 }],
  ["an about-face", { type: "face", facing: at(0, -1) }],
])("after %s", (_, order) => {
  it.each([
    ["by itself", []],
    ["in the tick of a loss", ["unit-1"]],
  ])("%s, no two members would walk less by swapping, and the squad is not activated again", (_, lost) => {
    const { battle, squad, command, of } = company();
    squad("a", { size: 12, files: 6 });
    for (const unit of lost) ok(battle.kill(unit));
    command("a", order);
    battle.tick();
    const cost = (walker, holder) => gap(walker.position, holder.intent.position) ** 2;
    const members = membersOf(battle, "a");
    for (const one of members)
      for (const other of members)
        expect(cost(one, one) + cost(other, other)).toBeLessThan(cost(one, other) + cost(other, one) + 0.5);
    expect(of("squad.activated")).toHaveLength(1);
  });
});

it("a movement given to a squad that is still to spawn replaces the one before, and nothing else", () => {
  const { battle, squad, command, of } = company();
  squad("a", { delay: 5 });
  const first = command("a", move(0, 50));
  command("a", { type: "fire", allowed: false });
  command("a", move(0, -50));
  expect(of("order.ended")).toMatchObject([{ order: first, outcome: "replaced" }]);
  battle.tick(10);
  expect(battle.squad("a")).toMatchObject({ order: move(0, -50), queue: [], mayFire: false });
});
