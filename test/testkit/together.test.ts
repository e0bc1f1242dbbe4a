import { expect, it } from "vitest";
import { loadScenario } from "../../hosts/node/index.ts";
import { playTrial, Referee, Simulator } from "../../testkit/index.ts";

it.each(["open", "captain", "enlisted"])(
  "the simulator plays %s mode with definitions, behaviours, combat, external movement and walls at once",
  (mode) => {
    let seen;
    const note = ({ squads, events }) => {
      for (const { owner, definition, behaviour } of squads.values()) {
        if (definition !== null && (owner !== null || mode === "open")) seen.add("definition");
        if (behaviour !== undefined) seen.add("behaviour");
      }
      if (events.some(({ type, kind }) => type === "unit.hit" && kind !== "host")) seen.add("blow");
    };
    const options = {
      settings: { mode, movement: "external", combat: "builtin" },
      invariants: [{ name: "note", check: note }],
    };
    const simulator = new Simulator(options);
    for (let seed = 1; seed <= 100 && seen?.size !== 3; seed++) {
      const trial = simulator.trialOf(seed);
      if (!trial.ground) continue;
      seen = new Set();
      expect(playTrial(trial, options).violation).toBeUndefined();
    }
    expect([...seen].sort()).toEqual(["behaviour", "blow", "definition"]);
  },
);

it.each([
  ["squad-roles", ["officer", "scout", "spear"]],
  ["captain-roles", ["banner", "bow", "sergeant", "soldier", "spear"]],
  ["enlisted-roles", ["bow", "companion", "drummer", "guard", "leader", "pike", "sergeant", "soldier"]],
])("%s opens with its roles filled", async (name, roles) => {
  const { settings, timeline } = await loadScenario(name);
  const referee = new Referee(settings);
  for (const { tick, request } of timeline) if (tick === 0) expect(referee.request(request).ok).toBe(true);
  referee.tick(10);
  expect([...new Set(referee.battle.units().map(({ role }) => role))].sort()).toEqual(roles);
});
