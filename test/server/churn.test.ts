import { Protocol } from "@colyseus/core";
import { expect, test } from "vitest";
import { ok } from "../battles.ts";
import { commanding, hostRooms, player, selfOf, troopsOf, until } from "./hosting.ts";
import { serve } from "./processes.ts";

const define = hostRooms();

async function nextFrames({ mirror }) {
  const { tick } = mirror;
  await until(() => mirror.tick >= tick + 6);
}

/** A change of side is rate-limited, and the frames between them keep the client within the limit. */
async function enter(client, side) {
  ok(
    await until(async () => {
      await nextFrames(client);
      const result = await client.enter(side);
      return result.reason !== "rateLimited" && result;
    }),
  );
}

const idsOf = (units) => units.map(({ id }) => id).sort();

test("a captain who changes side 40 times leaves 40 squads, and a newcomer gets one", async () => {
  const { url } = await serve("captain-20v20");
  // With nobody else playing, a match in which Ann had no place would be started afresh.
  await player(url, { side: "attacker" });
  const ann = await player(url, { side: "attacker" });
  await until(() => ann.mirror.status.state === "deploying");
  for (let turn = 1; turn <= 40; turn++) await enter(ann, turn % 2 ? "defender" : "attacker");
  const bob = await player(url, { side: "defender" });
  await until(() => selfOf(bob).state === "commanding" && troopsOf(bob).length > 0);
  expect([
    bob.mirror.squads.size,
    selfOf(bob).squads.length,
    bob.mirror.peers.get(ann.peer).squads.length,
  ]).toEqual([40, 1, 1]);
});

test("an enlisted player who spectates, or leaves for good, and joins again gets the same party", async () => {
  const { url } = await serve("enlisted-field");
  const watcher = await player(url, {});
  const [side] = watcher.sides;
  let ann = await player(url, { side });
  await commanding(ann);
  // A companion who stays back has to fade out first. The player's own unit is new each time.
  await until(() => troopsOf(ann).length === 22);
  const followers = () => idsOf(troopsOf(ann)).filter((id) => id !== selfOf(ann).unit);
  const party = followers();
  const units = ann.mirror.units().length;
  for (let turn = 0; turn < 6; turn++) {
    if (turn % 2) {
      ann.leave();
      await until(() => !watcher.mirror.peers.has(ann.peer));
      ann = await player(url, { side });
    } else for (const chosen of [null, side]) await enter(ann, chosen);
    await nextFrames(ann);
    await commanding(ann);
    expect([followers(), ann.mirror.units().length]).toEqual([party, units]);
  }
});

test("a party that is left goes to a stranger of the same rank, unless its player had fallen", async () => {
  const room = define({
    battle: { mode: "enlisted" },
    proxies: 1,
    authenticate: ({ headers }) => ({ enlistment: { tier: Number(headers.get("tier") ?? 7), retinue: 0 } }),
  });
  await room.join();
  const people = () => room.battles[0].peers();
  async function visit(address, { tier = "7", falls = false } = {}) {
    const { socket } = await room.joinBare({ side: "attacker" }, { "x-forwarded-for": address, tier });
    const [{ id }] = people();
    if (falls) ok(room.battles[0].kill(await until(() => people()[0].unit)));
    socket.send(Uint8Array.of(Protocol.LEAVE_ROOM));
    await until(() => people().length === 0);
    return id;
  }
  await until(() => room.battles[0].state === "fighting");
  const first = await visit("192.0.2.1");
  expect(await visit("192.0.2.2", { tier: "2" })).not.toBe(first);
  expect(await visit("192.0.2.3", { falls: true })).toBe(first);
  expect(await visit("192.0.2.4")).not.toBe(first);
  expect(await visit("192.0.2.3")).toBe(first);
});

test("a captain with no account who is wiped out gets no troops by leaving and connecting again", async () => {
  let battle;
  const captain = { aiCaptains: true, teamCap: 3, botsPerSide: 6 };
  const room = define({ battle: { mode: "captain", captain }, onBattle: (opened) => void (battle = opened) });
  await room.join({ side: "defender" });
  const ann = await room.join({ side: "attacker" });
  await commanding(ann);
  for (const { id } of battle.units({ owner: ann.peer })) ok(battle.kill(id));
  ann.leave();
  await until(() => !battle.peer(ann.peer));
  const again = await room.join({ side: "attacker" });
  expect(battle.units({ owner: again.peer })).toEqual([]);
  expect(battle.units({ side: "attacker" })).toHaveLength(6);
});
