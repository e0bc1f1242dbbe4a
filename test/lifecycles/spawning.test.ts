import { expect, it } from "vitest";
import { company } from "../squads/company.ts";

it("nothing is published or logged in the ticks in which a squad only waits to spawn", () => {
  const { battle, squad, events } = company();
  squad("a", { delay: 5 });
  events.length = 0;
  battle.tick(10);
  expect(new Set(events.map(({ tick }) => tick))).toEqual(new Set([5]));
});
