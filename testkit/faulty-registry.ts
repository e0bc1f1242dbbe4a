import { emit, setup } from "xstate";
import type { Driver, Registry, SquadDefinition } from "../index.ts";
import type { BehaviourEffect, BehaviourEvent } from "../model/behaviour.ts";
import { stepOf } from "./mover.ts";

/** The start of every name in this registry, and of every error that its code throws. */
export const FAULTY_PREFIX = "faulty-";

function fail(what: string): never {
  throw new Error(`${FAULTY_PREFIX}${what} throws on purpose`);
}

const mover: Driver = {
  apply: (units, { seconds }) =>
    units.map(({ id, position, intent }) => ({ unit: id, at: stepOf(position, intent, seconds) })),
};

const thrower: Driver = {
  acquire: () => fail("acquire"),
  apply: (units, step) => (step.tick % 7 === 0 ? fail("apply") : mover.apply(units, step)) ?? undefined,
  release: () => fail("release"),
};

const restless = setup({
  types: { events: {} as BehaviourEvent<"BORED">, emitted: {} as BehaviourEffect },
  actions: {
    slowDown: emit({ type: "addModifier", modifier: { speedShare: 0.5 } }),
    stepBack: emit({ type: "command", order: { type: "fallBack" } }),
    wait: emit({ type: "deadline", event: "BORED", seconds: 1 }),
    fail: () => fail("behaviour"),
  },
}).createMachine({
  id: `${FAULTY_PREFIX}restless`,
  initial: "waiting",
  on: { "members.changed": { actions: "fail" } },
  states: {
    waiting: { entry: "wait", on: { BORED: "backing" } },
    backing: { entry: ["slowDown", "stepBack", "wait"], on: { BORED: "waiting" } },
  },
});

const withRoles: SquadDefinition = {
  capacity: 6,
  roles: { leader: { capacity: 1 }, soldier: {}, banner: { capacity: 2, tags: ["flag"], topSpeed: 3 } },
  members: [{ role: "leader" }, { role: "soldier", count: 2 }],
  slots: [
    { where: "flanks", roles: ["soldier"] },
    { where: "frontCentre", preferredRoles: ["leader"], priority: 1 },
  ],
};

/** Host code of every kind, some of which throws. The simulator uses it where it is given no registry. */
const faultyRegistry: Registry = {
  definitions: {
    [`${FAULTY_PREFIX}roles`]: withRoles,
    [`${FAULTY_PREFIX}driven`]: { driver: `${FAULTY_PREFIX}mover`, behaviour: "guard" },
    [`${FAULTY_PREFIX}scored`]: { score: ({ role }, { x }) => (role === "banner" ? fail("score") : x * x) },
  },
  shapes: {
    [`${FAULTY_PREFIX}slant`]: ({ count }) =>
      count === 3 ? fail("shape") : Array.from({ length: count }, (_, slot) => ({ x: slot, y: -slot })),
    [`${FAULTY_PREFIX}pair`]: [
      { x: 0, y: 0 },
      { x: 1, y: 0 },
    ],
  },
  drivers: { [`${FAULTY_PREFIX}mover`]: mover, [`${FAULTY_PREFIX}thrower`]: thrower },
  behaviours: { [`${FAULTY_PREFIX}restless`]: restless },
};

export default faultyRegistry;
