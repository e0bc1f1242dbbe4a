import { describe, expect, it } from "vitest";
import { assign, createMachine, emit } from "xstate";
import { createBattle, LIMITS } from "../../index.ts";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "../squads/company.ts";
import { answering, command, listener, usurper } from "./machines.ts";

const echo = answering({
  HORN: { actions: assign({ last: ({ event }) => [event.notes, event.tick, event.view.id] }) },
});
const errand = answering({ GO: { actions: command(move(20, 0)) } });
const registry = { behaviours: { listener, echo, errand } };
const contextOf = (battle, squad, name) => battle.actor("behaviour", squad, name).getSnapshot().context;

describe("a signal", () => {
  it("reaches each behaviour of one squad, with a copy of its data, the tick and the view", () => {
    const { battle, squad } = company({ registry });
    squad("a", { behaviour: ["listener", "echo"] });
    squad("b", { at: at(30, 0), behaviour: "listener" });
    battle.tick(3);
    const notes = [1, 2];
    ok(battle.signal("a", { type: "HORN", notes, tick: 99 }));
    notes.push(3);
    expect(contextOf(battle, "a", "echo").last).toEqual([[1, 2], 3, "a"]);
    expect(contextOf(battle, "a", "listener").heard).toContain("HORN");
    expect(contextOf(battle, "b").heard).not.toContain("HORN");
  });

  it.each([
    [{ type: "xstate.stop" }, "invalid", /event.type: types that begin with "xstate."/],
    [{ type: "enemy.near" }, "invalid", /the battle's own/],
    [{}, "invalid", /event.type/],
    ["HORN", "invalid", /event/],
    [{ type: "HORN", when: new Date(0) }, "invalid", /plain data/],
    [{ type: "HORN", text: "x".repeat(LIMITS.dataCharacters) }, "overLimit", /characters/],
  ])("is refused if it is malformed (%#)", (event, reason, message) => {
    const { battle, squad } = company({ registry });
    squad("a", { behaviour: "listener" });
    expectRefused(battle, reason, () => battle.signal("a", event), message);
  });

  it("passes from a behaviour to its squad's others, or to another squad", () => {
    const relay = answering({
      HORN: {
        actions: [
          emit({ type: "signal", event: { type: "HORN" } }),
          emit({ type: "signal", squad: "b", event: { type: "GO" } }),
        ],
      },
    });
    const { battle, squad, errors } = company({
      registry: { behaviours: { ...registry.behaviours, relay } },
    });
    squad("a", { behaviour: ["relay", "listener"] });
    squad("b", { at: at(30, 0), behaviour: "errand" });
    battle.signal("a", { type: "HORN" });
    expect(contextOf(battle, "a", "listener").heard.filter((type) => type === "HORN")).toHaveLength(2);
    expect(battle.squad("b").order).toEqual(move(20, 0));
    expect(errors()).toEqual([]);
  });
});

describe("several behaviours on a squad", () => {
  it("are added and removed one by one, and setBehaviour replaces them all", () => {
    const { battle, squad } = company({ registry });
    squad("a", { behaviour: "patrol" });
    ok(battle.addBehaviour("a", "listener"));
    expect(battle.squad("a")).toMatchObject({ behaviour: "patrol", behaviours: ["patrol", "listener"] });
    ok(battle.removeBehaviour("a", "listener"));
    expect(battle.squad("a").order.type).toBe("move");
    ok(battle.addBehaviour("a", "listener"));
    ok(battle.removeBehaviour("a", "patrol"));
    expect(battle.squad("a")).toMatchObject({ behaviours: ["listener"], order: null });
    ok(battle.addBehaviour("a", "echo"));
    ok(battle.setBehaviour("a", "guard"));
    expect(battle.squad("a").behaviours).toEqual(["guard"]);
  });

  it("are refused twice, past the limit, or with wrong input", () => {
    const names = Array.from({ length: LIMITS.behaviours + 1 }, (_, n) => `b${n}`);
    const { battle, squad } = company({
      registry: { behaviours: Object.fromEntries(names.map((name) => [name, listener])) },
    });
    squad("a", { behaviour: names.slice(2) });
    const create = (behaviour) => () => battle.createSquad({ side: "red", at: at(9, 9), size: 1, behaviour });
    expectRefused(battle, "invalid", () => battle.addBehaviour("a", "b2"), /already runs/);
    expectRefused(battle, "invalid", () => battle.addBehaviour("a", "guard", { radius: 0 }), /input.radius/);
    expectRefused(battle, "unknown", () => battle.removeBehaviour("a", "b0"), /runs no behaviour "b0"/);
    ok(battle.addBehaviour("a", "b1"));
    expectRefused(battle, "overLimit", () => battle.addBehaviour("a", "b0"), /limit of 8/);
    expectRefused(battle, "overLimit", create(names), /behaviour: past the limit of 8/);
    expectRefused(battle, "invalid", create(["b0", "b0"]), /listed twice/);
    expectRefused(battle, "invalid", create({ name: "guard", input: { radius: 0 } }), /input.radius/);
  });

  it("get their input from a definition or from createSquad, and pass with it to a split", () => {
    class Vector {
      x = 0;
      y = 7;
    }
    const definitions = { sentries: { behaviour: [{ name: "guard", input: { radius: 5 } }, "morale"] } };
    const { battle, squad } = company({ registry: { definitions } });
    squad("a", { definition: "sentries", size: 4 });
    squad("b", { at: at(30, 0), behaviour: { name: "guard", input: { at: new Vector() } } });
    const part = ok(battle.split("a", battle.squad("a").members.slice(2))).squad;
    expect(battle.squad(part).behaviours).toEqual(["guard", "morale"]);
    expect(contextOf(battle, part, "guard").radius).toBe(5);
    expect(battle.squad("b").order.to).toEqual(at(0, 7));
    const wrong = { sentries: { behaviour: { name: "guard", input: { radius: 0 } } } };
    expect(() => createBattle({ registry: { definitions: wrong } })).toThrow(
      /definitions.sentries.behaviour: input.radius/,
    );
  });

  it.each([[["patrol", "errand"]], [["errand", "patrol"]]])(
    "interrupt each other's march, which is then taken up again: %j",
    (behaviour) => {
      const { battle, squad, errors } = company({ registry, tickRate: 10 });
      squad("a", { behaviour });
      const patrolling = battle.squad("a").order;
      battle.signal("a", { type: "GO" });
      expect(battle.squad("a").order).toEqual(move(20, 0));
      expectRestores(battle, 5, { registry });
      tickUntil(battle, () => battle.squad("a").order.to.x !== 20, 30);
      expect(gap(battle.squad("a").centre, at(20, 0))).toBeLessThan(0.5);
      expect(battle.squad("a").order).toEqual(patrolling);
      expect(errors()).toEqual([]);
    },
  );

  it("hear hits on their own members, and watch only for enemies", () => {
    const { battle, squad } = company({ registry });
    squad("a", { behaviour: "listener" });
    squad("b", { side: "red", at: at(0, 10) });
    battle.setRelation("blue", "red", "neutral");
    battle.damage(battle.squad("b").members[0], 0.1);
    battle.tick(30);
    expect(contextOf(battle, "a").heard).toEqual(["behaviour.started", "squad.activated"]);
    battle.damage(battle.squad("a").members[0], 0.1);
    for (const relation of ["enemy", "ally"]) {
      battle.setRelation("blue", "red", relation);
      battle.tick(30);
    }
    expect(contextOf(battle, "a").heard.slice(2)).toEqual(["unit.hit", "enemy.near", "enemy.gone"]);
  });

  const ping = answering({ PING: { actions: emit({ type: "signal", event: { type: "PING" } }) } });
  const rival = (x) =>
    createMachine({
      context: { n: 0 },
      on: Object.fromEntries(
        ["PING", "order.ended"].map((type) => [
          type,
          {
            actions: [
              assign({ n: ({ context }) => context.n + 1 }),
              emit(({ context }) => ({ type: "command", order: move(x, context.n) })),
            ],
          },
        ]),
      ),
    });

  it("may take and give up control only so often in one tick", () => {
    const { battle, squad, errors } = company({ registry: { behaviours: { usurper } } });
    squad("a", { behaviour: "usurper" });
    const flap = () => {
      for (let n = 0; n < LIMITS.behaviourActs; n++) battle.signal("a", { type: n % 4 ? "YIELD" : "SEIZE" });
    };
    flap();
    battle.tick();
    flap();
    flap();
    expect(errors()).toEqual([]);
    flap();
    expect(errors()).toEqual([expect.stringMatching(/more than 200/)]);
  });

  it.each([
    ["signals", ping, ping],
    ["orders", rival(5), rival(-5)],
  ])("that answer each other's %s for ever are stopped, and the rest go on", (_, one, other) => {
    const { battle, squad, errors } = company({ registry: { behaviours: { one, other, listener } } });
    squad("a", { behaviour: ["listener", "one", "other"] });
    ok(battle.signal("a", { type: "PING" }));
    expect(errors()[0]).toMatch(/The behaviour "(one|other)" of squad "a" failed.*more than 200/);
    expect(battle.squad("a").behaviours).toContain("listener");
    expect(battle.explain(battle.squad("a").members[0])).toMatch(/failed and was stopped at tick 0/);
  });
});
