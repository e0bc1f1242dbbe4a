import { emit, setup } from "xstate";
import type { Driver, Registry, SquadDefinition } from "../index.ts";
import type { BehaviourEffect, BehaviourEvent } from "../model/behaviour.ts";
import { stepOf } from "./mover.ts";

/** Opens every name in this registry, and every error that its code throws. */
export const DELIBERATE = "unruly-";

function fail(what: string): never {
  throw new Error(`${DELIBERATE}${what} throws on purpose`);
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

const fidget = setup({
  types: { events: {} as BehaviourEvent<"BORED">, emitted: {} as BehaviourEffect },
  actions: {
    slowDown: emit({ type: "addModifier", modifier: { speedShare: 0.5 } }),
    stepBack: emit({ type: "command", order: { type: "fallBack" } }),
    wait: emit({ type: "deadline", event: "BORED", seconds: 1 }),
    fail: () => fail("behaviour"),
  },
}).createMachine({
  id: `${DELIBERATE}fidget`,
  initial: "waiting",
  on: { "members.changed": { actions: "fail" } },
  states: {
    waiting: { entry: "wait", on: { BORED: "backing" } },
    backing: { entry: ["slowDown", "stepBack", "wait"], on: { BORED: "waiting" } },
  },
});

const picky: SquadDefinition = {
  capacity: 6,
  roles: { leader: { capacity: 1 }, soldier: {}, banner: { capacity: 2, tags: ["flag"], topSpeed: 3 } },
  members: [{ role: "leader" }, { role: "soldier", count: 2 }],
  slots: [
    { where: "flanks", roles: ["soldier"] },
    { where: "frontCentre", preferredRoles: ["leader"], priority: 1 },
  ],
};

/** Host code of every kind, some of which throws. The simulator uses it where it is given no registry. */
const unruly: Registry = {
  definitions: {
    [`${DELIBERATE}picky`]: picky,
    [`${DELIBERATE}driven`]: { driver: `${DELIBERATE}mover`, behaviour: "guard" },
    [`${DELIBERATE}scored`]: { score: ({ role }, { x }) => (role === "banner" ? fail("score") : x * x) },
  },
  shapes: {
    [`${DELIBERATE}slant`]: ({ count }) =>
      count === 3 ? fail("shape") : Array.from({ length: count }, (_, slot) => ({ x: slot, y: -slot })),
    [`${DELIBERATE}pair`]: [
      { x: 0, y: 0 },
      { x: 1, y: 0 },
    ],
  },
  drivers: { [`${DELIBERATE}mover`]: mover, [`${DELIBERATE}thrower`]: thrower },
  behaviours: { [`${DELIBERATE}fidget`]: fidget },
};

export default unruly;
