import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createBattle, InputError } from "../../index.ts";
import { ok, watched } from "../battles.ts";

function twoPlayers() {
  const scene = watched();
  for (const [peer, x] of [
    ["ana", 0],
    ["bo", 30],
  ]) {
    ok(scene.battle.join({ peer, side: "red" }));
    ok(scene.battle.createSquad({ id: `${peer}'s`, side: "red", at: { x, y: 0 }, size: 4, owner: peer }));
  }
  return scene;
}

const to = { x: 1, y: 1 };
const MEGABYTE = "x".repeat(1 << 20);

describe("a wrong request is refused, and leaves the hash as it was", () => {
  it.each([
    [
      "NaN",
      (b) => b.order("ana", { type: "move", to: { x: NaN, y: 0 } }),
      "invalid",
      "order.to.x: must be a finite number",
    ],
    [
      "a point too far",
      (b) => b.order("ana", { type: "move", to: { x: 1e5, y: 0 } }),
      "overLimit",
      "10000 m",
    ],
    [
      "a zero facing",
      (b) => b.order("ana", { type: "move", to, facing: { x: 0, y: 0 } }),
      "invalid",
      "must not be zero",
    ],
    ["null", (b) => b.order("ana", null), "invalid", "order: must be an object"],
    ["a megabyte for an order", (b) => b.order("ana", MEGABYTE), "invalid", "order: must be an object"],
    ["a megabyte for a type", (b) => b.order("ana", { type: MEGABYTE }), "invalid", '"move"'],
    [
      "a megabyte for a field",
      (b) => b.order("ana", { type: "stop", [MEGABYTE]: 1 }),
      "invalid",
      "unknown field",
    ],
    ["a megabyte for a peer", (b) => b.order(MEGABYTE, { type: "stop" }), "overLimit", "64 characters"],
    ["a misspelt field", (b) => b.order("ana", { type: "move", too: to }), "invalid", 'did you mean "to"?'],
    ["a missing field", (b) => b.order("ana", { type: "move" }), "invalid", "order.to: is needed"],
    ["a misspelt type", (b) => b.order("ana", { type: "fallback" }), "invalid", 'did you mean "fallBack"?'],
    [
      "a misspelt shape",
      (b) => b.order("ana", { type: "shape", shape: "Wedge" }),
      "invalid",
      'did you mean "wedge"?',
    ],
    [
      "another's squad",
      (b) => b.order("ana", { type: "stop", squads: ["ana's", "bo's"] }),
      "notOwner",
      "bo's",
    ],
    ["an unknown peer", (b) => b.order("cy", { type: "stop" }), "unknown", "cy"],
    ["an unknown unit", (b) => b.kill("nobody"), "unknown", "nobody"],
    [
      "a shared formation",
      (b) => b.command({ formation: "red:0" }, { type: "stop" }),
      "sharedFormation",
      "red:0",
    ],
    ["no target", (b) => b.command(undefined, { type: "stop" }), "invalid", "name one"],
    ["no spec", (b) => b.createSquad(), "invalid", "side"],
    ["a squad too large", (b) => b.createSquad({ side: "red", at: to, size: 1001 }), "overLimit", "1000"],
    ["a million members", (b) => b.recruit("ana's", new Array(1e6).fill({})), "overLimit", "1000"],
    [
      "an id in use",
      (b) => b.createSquad({ id: "ana's", side: "red", at: to, size: 1 }),
      "invalid",
      "already",
    ],
    [
      "a getter that throws",
      (b) =>
        b.order("ana", {
          get type() {
            throw new Error("no");
          },
        }),
      "invalid",
      "plain data",
    ],
  ])("%s", (_, request, reason, words) => {
    const { battle } = twoPlayers();
    const hash = battle.hash();
    const result = request(battle);
    expect(result).toMatchObject({ ok: false, reason, message: expect.stringContaining(words) });
    expect(result.message.length).toBeLessThan(400);
    expect(battle.hash()).toBe(hash);
  });

  it("whatever is passed to any method", () => {
    const { battle } = twoPlayers();
    const methods = [
      "createSquad",
      "recruit",
      "dismiss",
      "disband",
      "transfer",
      "merge",
      "split",
      "setRole",
      "setOwner",
      "kill",
      "setPosition",
      "command",
      "preview",
      "addModifier",
      "addObstacle",
      "join",
      "leave",
      "order",
      "request",
      "setBehaviour",
      "assignTask",
    ];
    const argument = fc.oneof(
      fc.anything({ withBigInt: true, withNullPrototype: true, withTypedArray: true }),
      fc.constantFrom("ana", "ana's", "unit-1", { squad: "bo's" }),
    );
    fc.assert(
      fc.property(fc.constantFrom(...methods), argument, argument, (method, first, second) => {
        const hash = battle.hash();
        if (!battle[method](first, second).ok) expect(battle.hash()).toBe(hash);
      }),
      { seed: 1, numRuns: 1500 },
    );
  });
});

it("a flood is cut to 20 at once and 20 a second, and costs nobody else an order", () => {
  const { battle, of } = twoPlayers();
  let y = 0;
  const flood = (peer) =>
    Array.from({ length: 50 }, () => battle.order(peer, { type: "move", to: { x: 0, y: ++y } })).filter(
      (result) => result.ok,
    ).length;
  expect(flood("ana")).toBe(20);
  const hash = battle.hash();
  expect(flood("ana")).toBe(0);
  expect(battle.hash()).toBe(hash);
  expect(flood("bo")).toBe(20);
  battle.tick(30);
  expect(flood("ana")).toBe(10);
  expect(of("order.refused")[0]).toMatchObject({ peer: "ana", reason: "rateLimited" });
});

it.each([
  [{ tickrate: 30 }, 'config: unknown field "tickrate"; did you mean "tickRate"?'],
  [
    { captain: { mergedSide: "Attacker" } },
    'config.captain.mergedSide: "Attacker" is not known; did you mean "attacker"?',
  ],
  [{ captain: { teamCap: 101 } }, "config.captain.teamCap: must be at most 100"],
  [{ seed: 1.5 }, "config.seed: must be a whole number"],
  [{ terrain: ["..."] }, "gridTerrain(rows)"],
  [null, "config: must be an object"],
])("a wrong configuration throws an error that names the field: %j", (config, words) => {
  expect(() => createBattle(config)).toThrow(InputError);
  expect(() => createBattle(config)).toThrow(words);
});

it.each(["__proto__", "<b>x</b>", "Åsa 李", "two\nlines", "\u001b[31mred"])(
  "%j works as an id, and stays text in the log",
  (id) => {
    const { battle, of } = watched();
    ok(battle.join({ peer: id, side: id }));
    ok(battle.createSquad({ id, side: id, owner: id, at: to, members: [{ id, role: id }] }));
    ok(battle.order(id, { type: "move", to: { x: 5, y: 5 }, squads: [id] }));
    battle.tick(200);
    expect(of("squad.arrived")).toMatchObject([{ squad: id }]);
    expect(battle.unit(id)).toMatchObject({ id, squad: id, side: id, role: id });
    expect(of("log").length).toBeGreaterThan(0);
    for (const { message } of of("log")) expect(message).not.toMatch(/\p{Cc}/u);
  },
);

it("a host's id can be used again, and a generated one never is", () => {
  const { battle } = watched();
  const create = (id?) => ok(battle.createSquad({ id, side: "red", at: to, members: [{ id }] })).squad;
  const generated = create();
  ok(battle.disband(generated));
  expect(create()).not.toBe(generated);
  ok(battle.kill(create("own")));
  expect(create("own")).toBe("own");
});
