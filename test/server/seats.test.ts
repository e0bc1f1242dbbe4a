import fc from "fast-check";
import { expect, test } from "vitest";
import { MatchSeries } from "../../hosts/server/room/match-series.ts";
import { readRoomOptions } from "../../hosts/server/room/room-options.ts";

const listeners = { onEvent() {} };

const act = fc.record({
  kind: fc.constantFrom("come", "come", "move", "drop", "return", "leave", "wait", "wait", "failOver"),
  peer: fc.constantFrom("ann", "bob", "__proto__"),
  side: fc.constantFrom("attacker", "defender", null),
  troop: fc.constantFrom(undefined, "cavalry"),
  ticks: fc.integer({ min: 1, max: 25 }),
});

test("seats and peers agree through any comings, goings, matches and checkpoints", () => {
  const property = fc.property(
    fc.boolean(),
    fc.array(act, { maxLength: 40, size: "max" }),
    (aiCaptains, acts) => {
      const captain = {
        aiCaptains,
        teamCap: 1,
        botsPerSide: 2,
        graceSeconds: 2,
        rounds: 1,
        deploymentSeconds: 0,
        roundSeconds: 2,
      };
      const settings = readRoomOptions({
        battle: { mode: "captain", tickRate: 10, captain },
        lobbySeconds: 0.5,
        intervalSeconds: 0.5,
      });
      let matches = new MatchSeries(settings, "room", listeners);
      const connected = new Set();
      for (const { kind, peer, side, troop, ticks } of acts) {
        const seat = matches.seats.get(peer);
        if (kind === "come" && !seat && matches.admit({ peer, side, troop, name: peer, digest: peer }).ok)
          connected.add(peer);
        if (kind === "move" && connected.has(peer))
          expect(matches.move(seat, { side, troop })).toEqual({ ok: true });
        if (kind === "drop" && connected.delete(peer)) matches.drop(peer);
        if (kind === "return" && seat && connected.add(peer)) matches.reconnect(peer);
        if (kind === "leave" && connected.delete(peer)) matches.remove(peer);
        if (kind === "wait") for (let tick = 0; tick < ticks; tick++) matches.step();
        if (kind === "wait" && ticks > 21) expect(new Set(matches.seats.keys())).toEqual(connected);
        if (kind === "failOver") {
          const { seats, match, startsIn } = matches;
          matches = new MatchSeries(settings, "room", listeners, matches.checkpoint());
          expect([matches.seats, matches.match, matches.startsIn]).toEqual([seats, match, startsIn]);
          connected.clear();
        }
        const playing = [...matches.seats.values()].filter((held) => held.side !== null);
        const people = matches.battle.peers().filter(({ ai }) => !ai);
        expect(new Map(people.map(({ id, side, state }) => [id, [side, state !== "disconnected"]]))).toEqual(
          new Map(playing.map(({ peer, side }) => [peer, [side, connected.has(peer)]])),
        );
        expect([...connected].filter((held) => !matches.seats.has(held))).toEqual([]);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
