import { expect, it } from "vitest";
import { expectRestores, leastGap, ok, watched } from "../battles.ts";

it("a hundred players who arrive in one tick take turns, and each is placed once on a spot of their own", () => {
  const { battle, of } = watched({ mode: "enlisted" });
  ok(battle.createSquad({ side: "crown", at: { x: 0, y: 0 }, size: 200 }));
  battle.start();
  battle.tick(10);
  for (let player = 0; player < 100; player++) {
    const party = player % 2 ? { tier: 9, retinue: 40 } : { tier: 1 };
    ok(battle.join({ peer: `p${player}`, side: "crown", at: { x: 15 * player, y: -200 }, ...party }));
  }
  const attempts = [];
  battle.retryWindows$.subscribe(({ attempt }) => attempts.push(attempt));
  battle.tick(3);
  expect(of("peer.placed").length).toBeLessThan(20);
  expectRestores(battle, 100);
  expect(of("peer.placed").map((event) => event.outcome)).toEqual(Array(100).fill("teleported"));
  expect(attempts).toEqual(Array(100).fill(1));
  expect(of("peer.placed").map((event) => event.attempts)).toEqual(attempts);
  expect(leastGap(battle.units().map((unit) => unit.position))).toBeGreaterThan(0.3);
});
