import { expect, it } from "vitest";
import { LIMITS } from "../../model/limits.ts";
import { ok, watched } from "../battles.ts";

it("a host writes to everyone's chat or to one peer's, on one line", () => {
  const { battle, of } = watched();
  ok(battle.join({ peer: "ann", side: "blue" }));
  ok(battle.chat("Hold <the> gate"));
  ok(battle.chat("Two\nlines", "ann"));
  expect(of("chat")).toMatchObject([
    { to: null, message: "Hold <the> gate" },
    { to: "ann", message: "Two\\u000alines" },
  ]);
});

it("a host writes to the log, and an error reaches the chat too", () => {
  const { battle, of } = watched();
  for (const level of ["info", "warning", "error"]) ok(battle.log(level, "Gate"));
  expect(of("log").map(({ level, channel, message }) => `${level} ${channel} ${message}`)).toEqual([
    "info Host Gate",
    "warning Host Gate",
    "error Error Gate",
  ]);
  expect(of("chat")).toMatchObject([{ to: null, message: "[Musterline][Error] Gate" }]);
});

it("a wrong line is refused, and nothing is written", () => {
  const { battle, events } = watched();
  const refusals = [
    battle.chat("Hi", "bo"),
    battle.chat(""),
    battle.chat("x".repeat(LIMITS.message + 1)),
    battle.log("debug", "Hi"),
  ];
  expect(refusals.map(({ reason }) => reason)).toEqual(["unknown", "invalid", "overLimit", "invalid"]);
  expect(events).toEqual([]);
});
