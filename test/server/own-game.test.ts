import { describe, expect, test } from "vitest";
import { battleRoom } from "../../hosts/server/index.ts";
import { ok } from "../battles.ts";
import { commanding, hostRooms, troopsOf, until } from "./hosting.ts";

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
