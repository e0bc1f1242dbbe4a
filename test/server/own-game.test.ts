import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { createMachine } from "xstate";
import { battleRoom } from "../../hosts/server/index.ts";
import { ok } from "../battles.ts";
import registry from "./fixtures/hill.mjs";
import { commanding, hostRooms, player, selfOf, troopsOf, until } from "./hosting.ts";
import { scenarioFile, serve, startRedis } from "./processes.ts";

const define = hostRooms();
const troops = { elephant: { radius: 1.5, health: 20 }, dragon: { radius: 4 } };

/** Waits until the client has had a frame that was made after this call. */
async function nextFrame({ mirror }, battle) {
  const { ticks } = battle;
  await until(() => mirror.tick > ticks);
  return mirror.status;
}

describe("a host's troops", () => {
  const battle = { mode: "captain", captain: { botsPerSide: 3 }, registry: { troops } };

  test("can be asked for on joining", async () => {
    const ann = await define({ battle }).join({ side: "attacker", troop: "elephant" });
    await commanding(ann);
    expect(ann.troops).toEqual(["infantry", "ranged", "cavalry", "horseArcher", "elephant", "dragon"]);
    expect(troopsOf(ann).map(({ troop, radius }) => [troop, radius])).toEqual(
      Array(4).fill(["elephant", 1.5]),
    );
  });

  test("are refused where the room does not offer them, and the player keeps their place", async () => {
    const room = define({ battle, troops: ["infantry", "elephant"] });
    await expect(room.join({ side: "attacker", troop: "dragon" })).rejects.toThrow(
      "not one that this room offers",
    );
    const ann = await room.join({ side: "attacker" });
    await commanding(ann);
    expect(ann.troops).toEqual(["infantry", "elephant"]);
    expect((await ann.enter("attacker", { troop: "elefant" })).message).toContain('"elephant"');
    expect(room.battles.at(-1).peer(ann.peer).state).toBe("commanding");
    expect(() => battleRoom({ battle, troops: ["elefant"] })).toThrow(/options.troops.*"elephant"/);
  });
});

describe("an open battle", () => {
  /** Each step kills a side, or sets a relation. Only the last may decide the battle. */
  test.each([
    ["allies are left alone", ["a ally b", "c", "d"], ["a", "b"]],
    ["the ally of a side that fell has won", ["a ally b", "b", "c", "d"], ["a", "b"]],
    [
      "only a neutral is left beside the winner",
      ["a neutral d", "b neutral d", "c neutral d", "b", "c"],
      ["a"],
    ],
    [
      "the last two make an alliance, and not at their truce",
      ["c", "d", "a neutral b", "a ally b"],
      ["a", "b"],
    ],
    ["an alliance has been broken, and one of it is left", ["a ally b", "c", "a enemy b", "d", "a"], ["b"]],
    ["two allies of one side have settled their own quarrel", ["a ally b", "a ally c", "d", "c"], ["a", "b"]],
  ])("is over once %s", async (_, steps, winners) => {
    const onBattle = (battle) =>
      [..."abcd"].forEach((side, index) =>
        ok(battle.createSquad({ side, at: { x: 50 * index, y: 0 }, size: 2 })),
      );
    const room = define({ battle: {}, onBattle, intervalSeconds: 600, speed: 5 });
    const client = await room.join({ side: "a" });
    const [battle] = room.battles;
    for (const step of steps) {
      expect(await nextFrame(client, battle)).toMatchObject({ winners: null });
      const [side, relation, other] = step.split(" ");
      if (relation) ok(battle.setRelation(side, other, relation));
      else for (const { id } of battle.units({ side })) ok(battle.kill(id));
    }
    const status = await nextFrame(client, battle);
    expect(status.winners.sort()).toEqual(winners);
    expect(status.startsIn).toBeGreaterThan(500);
  });
});

describe("a host's mode", () => {
  const hill = (options = {}) =>
    define({ battle: { mode: "hill", registry }, sides: ["red", "blue"], ...options });
  const toTheHill = { type: "move", to: { x: 0, y: 17 } };

  test("lets a client give the host's orders, under the same checks as any other", async () => {
    const room = hill();
    const [red, blue] = [await room.join({ side: "red" }), await room.join({ side: "blue" })];
    const { squads } = selfOf(red);
    expect(red.hostOrders).toEqual([
      { name: "braceUp", needsFields: false },
      { name: "digIn", needsFields: true },
    ]);
    expect(await red.order({ type: "digIn", depth: "deep" })).toMatchObject({ reason: "invalid" });
    expect(
      await red.order(JSON.parse('{ "type": "digIn", "depth": 1, "more": { "__proto__": 1 } }')),
    ).toMatchObject({ reason: "invalid" });
    expect(await blue.order({ type: "braceUp", squads })).toMatchObject({ reason: "notOwner" });
    ok(await red.order({ type: "digIn", depth: 2 }));
    await until(() => blue.mirror.squads.get(squads[0]).shape === "square");
    await until(() => red.mirror.orders.get(squads[0]).order?.depth === 2);
    expect(blue.mirror.orders.has(squads[0])).toBe(false);
  });

  test("goes on while a side waits to come back, ends when the mode says, and is played again", async () => {
    const room = hill({ speed: 8, intervalSeconds: 4, sight: 5 });
    const [red, blue] = [
      await room.join({ side: "red", troop: "warElephant" }),
      await room.join({ side: "blue" }),
    ];
    const [battle] = room.battles;
    const statuses = [];
    blue.frames$.subscribe(() => statuses.push(blue.mirror.status));
    const fallen = troopsOf(red).map(({ id }) => id);
    for (const id of fallen) ok(battle.kill(id));
    await until(() => troopsOf(red).some(({ id, troop }) => !fallen.includes(id) && troop === "warElephant"));
    expect(statuses.filter(({ winners, startsIn }) => winners !== null || startsIn !== null)).toEqual([]);

    ok(await red.order(toTheHill));
    await until(
      () => room.battles.length === 2 && blue.mirror.status.winners === null && troopsOf(blue).length === 3,
    );
    expect(statuses.find(({ winners }) => winners)).toMatchObject({
      state: "ended",
      mode: "hill",
      winners: ["red"],
      startsIn: 4,
    });
    expect(blue.events).toContainEqual(expect.objectContaining({ type: "mode.ended", winner: "red" }));
  });

  test("that fails leaves the battle to end as an open one does", async () => {
    const broken = createMachine({ on: { "relation.changed": { guard: () => JSON.parse("{") } } });
    const onBattle = (battle) =>
      ["a", "b"].forEach((side) => ok(battle.createSquad({ side, at: { x: 0, y: 0 }, size: 1 })));
    const room = define({ battle: { mode: "broken", registry: { modes: { broken } } }, onBattle });
    const client = await room.join({ side: "a" });
    const [battle] = room.battles;
    ok(battle.kill(battle.units({ side: "b" })[0].id));
    expect(await nextFrame(client, battle)).toMatchObject({ winners: null, startsIn: null });
    ok(battle.setRelation("x", "y", "neutral"));
    expect(await nextFrame(client, battle)).toMatchObject({ winners: ["a"], startsIn: 10 });
  });

  test("is played to its end by another process, from a checkpoint, with the fog still in place", async () => {
    const redis = await startRedis();
    const timeline = ["red", "blue"].map((side) => ({ request: { type: "join", peer: side, side } }));
    const setup = fileURLToPath(new URL("fixtures/hill.mjs", import.meta.url));
    const options = [
      scenarioFile({ settings: { mode: "hill" }, timeline }),
      "--setup",
      setup,
      "--sight",
      "5",
      "--redis",
      redis.url,
    ];
    const first = await serve(...options);
    await player(first.url, {});
    const second = await serve(...options);
    const red = await player(second.url, { side: "red", troop: "warElephant" });
    const blue = await player(second.url, { side: "blue" });
    first.child.kill("SIGTERM");
    await until(() =>
      [red, blue].every(({ links }) => links.length > 2 && links.at(-1).state === "connected"),
    );

    expect(await red.enter("blue")).toMatchObject({ reason: "wrongState" });
    ok(await red.order(toTheHill));
    expect(await until(() => blue.mirror.status.winners)).toEqual(["red"]);
    expect(blue.mirror.units().map(({ side }) => side)).toEqual(["blue", "blue", "blue"]);
    expect(second.logged("room resumed")).toHaveLength(1);
  });
});
