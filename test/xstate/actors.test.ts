import { createInspector } from "@statelyai/inspect";
import { distinctUntilChanged, from, lastValueFrom, map, toArray } from "rxjs";
import { describe, expect, it, vi } from "vitest";
import { createMachine, emit, waitFor } from "xstate";
import { createBattle } from "../../index.ts";
import { ok } from "../battles.ts";

const MOVE = { type: "move", to: { x: 0, y: 5 } };

function scene(config = {}) {
  const battle = createBattle(config);
  ok(battle.createSquad({ id: "pikes", side: "blue", at: { x: 0, y: 0 }, size: 4 }));
  return { battle, pikes: battle.actor("squad", "pikes") };
}

describe("battle.actor()", () => {
  it("is a stream for from(), which completes with its actor", async () => {
    const { battle, pikes } = scene();
    const orders = lastValueFrom(
      from(pikes).pipe(
        map(({ value }) => JSON.stringify(value.serving?.order ?? value)),
        distinctUntilChanged(),
        toArray(),
      ),
    );
    ok(battle.command({ squad: "pikes" }, MOVE));
    battle.tick(300);
    ok(battle.disband("pikes"));
    expect(await orders).toEqual(['{"underWay":"moving"}', '"holding"', '"disbanded"']);
    expect(await lastValueFrom(from(pikes).pipe(toArray()))).toEqual([]);
  });

  it("can be waited for, and the wait ends with the battle", async () => {
    const { battle, pikes } = scene();
    const moving = waitFor(pikes, (snapshot) => snapshot.hasTag("endsOnArrival"));
    const never = waitFor(pikes, (snapshot) => snapshot.hasTag("pursuing"));
    ok(battle.command({ squad: "pikes" }, MOVE));
    battle.stop();
    expect((await moving).matches({ serving: { order: "underWay" } })).toBe(true);
    await expect(never).rejects.toThrow(/terminated/);
    await expect(waitFor(pikes, () => false)).rejects.toThrow(/terminated/);
  });

  it("has what useSelector needs: a stable actor and snapshot, and an unsubscribe that stands alone", () => {
    const { battle, pikes } = scene();
    const first = pikes.getSnapshot();
    const heard = [];
    const { unsubscribe } = pikes.subscribe({
      next: (snapshot) => heard.push(snapshot),
      error: () => undefined,
    });
    expect(battle.actor("squad", "pikes")).toBe(pikes);
    expect(pikes.getSnapshot()).toBe(first);
    ok(battle.command({ squad: "pikes" }, { type: "fire", allowed: false }));
    expect(heard).toHaveLength(1);
    expect(heard[0]).toBe(pikes.getSnapshot());
    expect(heard[0].context.members).toBe(first.context.members);
    unsubscribe();
    ok(battle.command({ squad: "pikes" }, MOVE));
    expect(heard).toHaveLength(1);
  });

  it("cannot be sent to or changed", () => {
    const { battle, pikes } = scene();
    ok(battle.setBehaviour("pikes", "patrol"));
    const before = battle.hash();
    const [snapshot, patrol] = [pikes.getSnapshot(), battle.actor("behaviour", "pikes").getSnapshot()];
    const changes = [
      () => pikes.send({ type: "LEFT", units: [] }),
      () => pikes.stop(),
      () => (snapshot.context.owner = "eve"),
      () => snapshot.context.members.pop(),
      () => (snapshot.context.members[0].role = "king"),
      () => (snapshot.value.serving.order = "holding"),
      () => snapshot.tags.add("mine"),
      () => snapshot.tags.clear(),
      () => (snapshot.historyValue.mine = []),
      () => snapshot._nodes.pop(),
      () => (snapshot.status = "done"),
      () => (patrol.context.points[0].x = 9),
    ];
    for (const change of changes) expect(change).toThrow(TypeError);
    expect(battle.hash()).toBe(before);
  });
});

it("Stately's inspector, set up as in the manual, gets charts that build and the sender of every event", async () => {
  const heard = [];
  const inspector = createInspector({ send: (event) => heard.push(event) }, { serializationDepthLimit: 50 });
  const { battle } = scene({ inspect: inspector.inspect });
  ok(battle.join({ peer: "ann", side: "blue" }));
  ok(battle.setOwner("pikes", "ann"));
  ok(battle.setBehaviour("pikes", "patrol"));
  ok(battle.order("ann", MOVE));
  await vi.waitFor(() => expect(heard.filter(({ event }) => event?.type === "GO").length).toBeGreaterThan(3));

  const actors = heard.filter(({ type }) => type === "@xstate.actor");
  expect(actors).toHaveLength(6);
  for (const { definition } of actors) {
    expect(definition).not.toMatch(/\[Object\]|\[Array\]|musterline\./);
    expect(Object.keys(createMachine(JSON.parse(definition)).states).length).toBeGreaterThan(1);
  }
  const names = new Map(actors.map(({ sessionId, name }) => [sessionId, name]));
  const sent = heard
    .filter(({ type }) => type === "@xstate.event")
    .map(({ sourceId, sessionId, event }) => `${names.get(sourceId)} ${event.type} ${names.get(sessionId)}`);
  expect(sent.filter((line) => line.startsWith("undefined"))).toEqual([]);
  expect(sent).toEqual(
    expect.arrayContaining([
      "battle:battle JOINED squad:pikes",
      "squad:pikes SQUAD_JOINED formation:blue:0",
      "subFormation:pikes SLOTS_READY squad:pikes",
      "behaviour:pikes ORDER squad:pikes",
      "peer:ann ORDER squad:pikes",
      "squad:pikes GO subFormation:pikes",
    ]),
  );
});

it("a host's machine runs with every node of it just as XState built it", () => {
  const slow = emit({ type: "addModifier", modifier: { speedShare: 0.5 } });
  const wary = createMachine({
    initial: { target: "slow", actions: () => undefined },
    states: { slow: { entry: slow, on: { HORN: [{ guard: () => false }, "fast"] } }, fast: {} },
  });
  const { battle } = scene({ registry: { behaviours: { wary } } });
  ok(battle.setBehaviour("pikes", "wary"));
  const { machine } = battle.actor("behaviour", "pikes").getSnapshot();
  expect(wary.states.slow.entry).toEqual([slow]);
  expect(machine.states.slow.entry).toEqual(machine.states.slow.config.entry);
  expect(battle.modifiers({ squad: "pikes" })).toHaveLength(1);
  ok(battle.signal("pikes", { type: "HORN" }));
  expect(battle.modifiers({ squad: "pikes" })).toEqual([]);
});
