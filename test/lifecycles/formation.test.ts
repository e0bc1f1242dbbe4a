import fc from "fast-check";
import { expect, it } from "vitest";
import { ok } from "../battles.ts";
import { at, company } from "../squads/company.ts";

const FORMATION = "blue:0";

/** Two players, whose own units stand in another formation. */
function withPlayers() {
  const run = company();
  for (const peer of ["ann", "bob"]) {
    ok(run.battle.join({ peer, side: "blue" }));
    run.squad(`${peer}'s guard`, { owner: peer, formation: "ranged", members: [{ id: peer, peer }] });
  }
  return run;
}

it("a formation is the host's to command while nobody owns a squad of it, and has as captain one who owns them all", () => {
  const step = fc.record({
    id: fc.constantFrom("a", "b", "c"),
    owner: fc.constantFrom(null, "ann", "bob"),
    disbands: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { minLength: 8 }), (steps) => {
    const { battle, squad } = withPlayers();
    const owners = new Map();
    for (const { id, owner, disbands } of steps) {
      if (disbands && owners.delete(id)) ok(battle.disband(id));
      else {
        if (owners.has(id)) ok(battle.setOwner(id, owner));
        else squad(id, { owner: owner ?? undefined, size: 1, at: at(0, 20) });
        owners.set(id, owner);
      }
      const holders = [...new Set(owners.values())];
      const refusal =
        owners.size === 0 ? "wrongState" : holders.some(Boolean) ? "sharedFormation" : undefined;
      expect(battle.command({ formation: FORMATION }, { type: "stop" }).reason).toBe(refusal);
      expect(battle.formation(FORMATION).captain).toBe(holders.length === 1 ? holders[0] : null);
      expect(battle.formations().some(({ id }) => id === FORMATION)).toBe(owners.size > 0);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});
