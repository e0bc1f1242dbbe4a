import { describe, expect, it } from "vitest";
import { createBattle, InputError } from "../../index.ts";
import { membersOf, ok } from "../battles.ts";
import { at, company, expectRefused } from "./company.ts";

const pikes = {
  roles: { captain: { capacity: 1 }, pike: { tags: ["armoured"], topSpeed: 3 }, drummer: { capacity: 1 } },
  members: [{ role: "captain" }, { role: "pike", count: 4 }, { role: "drummer" }],
  leader: "captain",
  capacity: 8,
  shapes: ["square", "line"],
  tags: ["heavy"],
};

describe("a definition", () => {
  it("gives each of its squads members, a shape and tags of their own", () => {
    const { battle, squad } = company({ registry: { definitions: { pikes } } });
    squad("a", { definition: "pikes" });
    ok(battle.kill("unit-2"));
    squad("b", { definition: "pikes", at: at(20, 0) });
    expect(membersOf(battle, "b").map(({ role }) => role)).toEqual([
      "captain",
      "pike",
      "pike",
      "pike",
      "pike",
      "drummer",
    ]);
    expect(battle.squad("b")).toMatchObject({ shape: "square", tags: ["heavy"], state: "active" });
    expect(membersOf(battle, "b")[1]).toMatchObject({
      topSpeed: 3,
      tags: ["armoured"],
      intent: { tags: ["heavy"] },
    });
  });

  it("refuses shapes, roles and numbers that it does not allow", () => {
    const { battle, squad } = company({ registry: { definitions: { pikes } } });
    squad("a", { definition: "pikes" });
    const create = (spec) => () =>
      battle.createSquad({ side: "blue", at: at(30, 0), definition: "pikes", ...spec });
    expectRefused(battle, "invalid", () => battle.command({ squad: "a" }, { type: "shape", shape: "wedge" }));
    expectRefused(battle, "invalid", create({ members: [{ role: "cook" }] }), /"cook"/);
    expectRefused(battle, "overCapacity", create({ size: 9 }));
    expectRefused(battle, "invalid", create({ definition: "pike" }), /"pikes"/);
  });

  it.each([
    [{ members: [{ role: "pyke" }] }, /members\[0\]\.role.*"pike"/],
    [{ leader: "king" }, /leader/],
    [{ shapes: ["sqare"] }, /shapes\[0\].*"square"/],
    [{ capacity: 5 }, /members.*capacity of 5/],
    [{ members: [{ role: "drummer", count: 2 }] }, /members.*"drummer"/],
    [{ slots: [{ where: "front", roles: ["cook"] }] }, /slots\[0\]\.roles/],
    [{ behaviour: "gaurd" }, /behaviour.*"guard"/],
    [{ driver: "none" }, /driver/],
    [{ score: 3 }, /score.*function/],
    [{ capasity: 3 }, /"capacity"/],
  ])("with %j is an error that names the field", (fault, message) => {
    const create = () => createBattle({ registry: { definitions: { pikes: { ...pikes, ...fault } } } });
    expect(create).toThrow(InputError);
    expect(create).toThrow(new RegExp(`registry\\.definitions\\.pikes.*${message.source}`));
  });
});

describe("a query", () => {
  it.each([
    [{ side: "red" }, ["foe"], 2],
    [{ owner: "ann" }, ["anns"], 3],
    [{ owner: null, side: "blue" }, ["pikes"], 6],
    [{ tag: "heavy" }, ["pikes"], 6],
    [{ tag: "armoured" }, ["pikes"], 4],
    [{ role: "drummer" }, ["pikes"], 1],
    [{ near: { at: at(45, 0), within: 30 } }, ["foe", "anns"], 5],
    [{ side: "green" }, [], 0],
  ])("for %j finds %j and %i units", (query, squads, units) => {
    const { battle, squad } = company({ registry: { definitions: { pikes } } });
    ok(battle.join({ peer: "ann", side: "blue" }));
    squad("pikes", { definition: "pikes" });
    squad("anns", { at: at(20, 0), size: 3, owner: "ann" });
    squad("foe", { at: at(40, 0), size: 2, side: "red" });
    expect(battle.squads(query).map(({ id }) => id)).toEqual(squads);
    expect(battle.units(query)).toHaveLength(units);
  });
});
