import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { battleRoom } from "../../hosts/server/index.ts";
import { ok } from "../battles.ts";
import { textOf } from "./frames.ts";
import { commanding, hostRooms, player, selfOf, until } from "./hosting.ts";
import { scenarioFile, scratch, serve } from "./processes.ts";

const define = hostRooms();
const squadsSeen = ({ mirror }) => [...mirror.squads.keys()].sort();

function armies(battle) {
  ok(battle.createSquad({ id: "guard", side: "red", at: { x: 0, y: 0 }, size: 4 }));
  ok(battle.createSquad({ id: "scouts", side: "blue", at: { x: 0, y: 30 }, size: 2 }));
  const members = [0, 1, 2].map((index) => ({ id: `ambush-${index}` }));
  ok(battle.createSquad({ id: "ambush", side: "blue", at: { x: 7000, y: 0 }, members, troop: "cavalry" }));
  battle.requests$.subscribe(({ request: { type, side, peer } }) => {
    if (type === "join") for (const { id } of battle.squads({ side, owner: null })) battle.setOwner(id, peer);
  });
}

const foggy = (options = {}) => define({ battle: {}, sight: 50, onBattle: armies, ...options });

test("nothing that a player's or a spectator's socket hears names an unseen squad", async () => {
  const registry = { drivers: { broken: { apply: () => JSON.parse("{") } } };
  const room = foggy({ battle: { registry, captain: { debugBroadcast: true } } });
  const blue = await room.join({ side: "blue" });
  const listeners = [await room.joinBare({ side: "red" }), await room.joinBare({})];
  const [battle] = room.battles;
  // A frame is Colyseus's kind and type, and then the feed's bytes.
  const heard = ({ heard }) =>
    heard.map((bytes) => (bytes[1] === 0 ? textOf(bytes.subarray(2)) : String(bytes))).join();
  await until(() => heard(listeners[0]).includes("scouts"));
  ok(await blue.order({ type: "move", to: { x: 7000, y: 9 }, squads: ["ambush"] }));
  ok(battle.kill("ambush-0"));
  ok(battle.setDriver("ambush", "broken"));
  ok(battle.setRelation("blue", "ambushers", "ally"));
  await until(() => room.logged.some(({ message }) => message.includes("ambush")));
  ok(battle.setRelation("red", "green", "neutral"));
  const counts = listeners.map(({ heard }) => heard.length);
  await until(() => listeners.every(({ heard }, index) => heard.length > counts[index] + 5));

  expect(heard(listeners[0])).toMatch(/scouts.*relation\.changed/s);
  expect(heard(listeners[0])).not.toContain("ambush");
  expect(heard(listeners[1])).toContain("welcome");
  expect(heard(listeners[1])).not.toMatch(/ambush|scouts|guard|relation/);
  for (const { socket } of listeners) socket.close();
});

test("an order or a preview gets the same answer for an unseen squad as for none, and no preview finds one", async () => {
  const room = foggy();
  const red = await room.join({ side: "red" });
  const orders = [
    (id) => ({ type: "stop", squads: ["guard", id] }),
    (target) => ({ type: "charge", target }),
    (target) => ({ type: "advance", target, misspelt: true }),
    (target) => ({ type: "fire", allowed: true, target }),
  ];
  const answer = async (method, order) => JSON.stringify(await red[method](order));
  for (const order of orders) {
    const none = await answer("order", order("nobody"));
    expect(none).toContain('"unknown"');
    expect((await answer("order", order("ambush"))).replace("ambush", "nobody")).toBe(none);
    expect((await answer("preview", order("ambush"))).replace("ambush", "nobody")).toBe(none);
  }
  const refused = { ok: false, message: expect.stringContaining("fog of war") };
  for (const order of [{ type: "charge" }, { type: "retreat" }, { type: "face", facing: "enemy" }])
    expect(await red.preview(order)).toMatchObject(refused);
  ok(await red.preview({ type: "shape", shape: "wedge" }));
  ok(await red.order({ type: "charge", target: "scouts" }));
  expect(await red.preview({ type: "shape", shape: "wedge" })).toMatchObject(refused);
  ok(await red.preview({ type: "move", to: { x: 9, y: 9 } }));
  expect(await red.order(null)).toMatchObject({ reason: "invalid" });
});

test.each([true, false])("a squad that bars a march is named only if it is seen (%s)", async (isSeen) => {
  const wall = (from, to) => ({ min: { x: from, y: 10 }, max: { x: to, y: 14 } });
  const onBattle = (battle) => {
    for (const box of [wall(-200, -1.5), wall(1.5, 200)]) ok(battle.addObstacle(box));
    ok(battle.createSquad({ id: "guard", side: "red", at: { x: 0, y: 0 }, size: 2 }));
    ok(battle.createSquad({ id: "ambush", side: "blue", at: { x: 0, y: 12 }, size: 3, spacing: 0.9 }));
  };
  const room = foggy({ onBattle, canSee: () => isSeen, speed: 20 });
  const red = await room.join({ side: "red" });
  ok(room.battles[0].setOwner("guard", red.peer));
  ok(await red.order({ type: "move", to: { x: 0, y: 30 } }));
  const blocked = () => red.events.find(({ type }) => type === "squad.blocked");
  await until(blocked);
  expect(blocked().by).toBe(isSeen ? "ambush" : undefined);
});

test("a player cannot look through the fog by changing side, spectating, or leaving and joining again", async () => {
  const room = foggy({ authenticate: ({ token }) => ({ peer: token }), intervalSeconds: 60 });
  const keeper = await room.join({ auth: "keeper" });
  let ann = await room.join({ auth: "ann", side: "red" });
  const refused = { ok: false, reason: "wrongState", message: expect.stringContaining('play for "red"') };
  expect(await ann.enter("blue")).toMatchObject(refused);
  ok(await ann.enter(null));
  await until(() => ann.mirror.units().length === 0);
  expect(await ann.enter("blue")).toMatchObject(refused);
  ok(await ann.enter("red"));

  ann.disconnect();
  await until(() => keeper.mirror.peers.get("ann")?.state === "disconnected");
  ann = await room.join({ auth: "ann", ticket: ann.ticket });
  expect(squadsSeen(ann)).toEqual(["guard", "scouts"]);
  ann.leave();
  await until(() => !keeper.mirror.peers.has("ann"));
  await expect(room.join({ auth: "ann", side: "blue" })).rejects.toThrow("keeps to one side");

  ann = await room.join({ auth: "ann", side: "red" });
  for (const { id } of room.battles[0].units({ side: "red" })) ok(room.battles[0].kill(id));
  ok(await ann.enter("blue"));
  await until(() => squadsSeen(ann).includes("ambush"));
});

test("in Captain mode a side is free to be changed in the lobby, and a round's end does not count the enemy", async () => {
  const captain = { botsPerSide: 3, rounds: 3, deploymentSeconds: 0, roundSeconds: 1 };
  const room = define({ battle: { mode: "captain", captain }, sight: 5, quorum: 2, speed: 4 });
  const ann = await room.join({ side: "defender" });
  ok(await ann.enter("attacker"));
  await room.join({ side: "defender" });
  await commanding(ann);
  expect(await ann.enter("defender")).toMatchObject({ reason: "wrongState" });
  const ended = await until(() => ann.events.find(({ type }) => type === "round.ended"));
  const result = await until(() => ann.mirror.status.match.results[0]);
  for (const { survivors } of [ended, result]) expect(survivors).toEqual({ attacker: 4, defender: 0 });
});

test("a room whose canSee throws logs that once, hides the enemy and plays on", async () => {
  const room = foggy({ canSee: () => JSON.parse("{") });
  const red = await room.join({ side: "red" });
  await until(() => red.mirror.tick > 15);
  expect(squadsSeen(red)).toEqual(["guard"]);
  expect(room.logged.filter(({ err }) => err).map(({ message }) => message)).toEqual([
    expect.stringContaining("canSee failed"),
  ]);
  expect(() => battleRoom({ battle: {}, sight: -5 })).toThrow("options.sight");
});

test("`musterline serve` takes --sight, and the rest from its set-up module", async () => {
  const setup = join(scratch(), "setup.mjs");
  writeFileSync(
    setup,
    `export default {}; export const feed = { canSee: (_, { id }) => id !== "spies", sideData: (side) => side };`,
  );
  const timeline = [
    ["guard", "red", 0],
    ["scouts", "blue", 20],
    ["spies", "blue", -20],
    ["army", "blue", 500],
  ].map(([id, side, y]) => ({
    request: { type: "createSquad", id, side, at: { x: 0, y }, size: 2 },
  }));
  const server = await serve(scenarioFile({ timeline }), "--sight", "40.5", "--setup", setup);
  const red = await player(server.url, { side: "red" });
  expect([selfOf(red).squads, squadsSeen(red)]).toEqual([["guard"], ["guard", "scouts"]]);
  expect([red.mirror.status.fog, red.mirror.data]).toEqual([{ sight: 40.5 }, "red"]);
});
