import type { Driver, Registry, SquadDefinition } from "../index.ts";
import { fail, failLater, FAULTY_PREFIX } from "./faults.ts";
import { behaviours, modes, orders } from "./faulty-machines.ts";
import { stepOf } from "./mover.ts";

const mover: Driver = {
  apply: (units, { seconds }) =>
    units.map(({ id, position, intent }) => ({ unit: id, at: stepOf(position, intent, seconds) })),
};

const thrower: Driver = {
  acquire: () => fail("acquire"),
  apply: (units, step) => (step.tick % 7 === 0 ? fail("apply") : mover.apply(units, step)) ?? undefined,
  release: () => fail("release"),
};

/** A driver's faults are logged once a minute for each squad, so each squad's id chooses one call that fails. */
const failsIn = (call: string, squad: string): boolean =>
  ["acquire", "apply", "release"][squad.charCodeAt(squad.length - 1) % 3] === call;

const asyncMover: Driver = {
  acquire: (_, squad) => (failsIn("acquire", squad) ? failLater("acquire") : undefined),
  apply: (units, step) =>
    failsIn("apply", step.squad) && step.tick % 7 === 0 ? failLater("apply") : mover.apply(units, step),
  release: (_, squad) => (failsIn("release", squad) ? failLater("release") : undefined),
};

const withRoles: SquadDefinition = {
  capacity: 6,
  roles: { leader: { capacity: 1 }, soldier: {}, banner: { capacity: 2, tags: ["flag"], topSpeed: 3 } },
  members: [{ role: "leader" }, { role: "soldier", count: 2 }],
  slots: [
    { where: "flanks", roles: ["soldier"] },
    { where: "frontCentre", preferredRoles: ["leader"], priority: 1 },
  ],
};

/** Host code of every kind, some of which throws or rejects. The simulator uses it where it is given no registry. */
const faultyRegistry: Registry = {
  troops: {
    [`${FAULTY_PREFIX}beast`]: {
      like: "cavalry",
      radius: 1.2,
      topSpeed: 5,
      health: 4,
      melee: { damage: 0.6 },
    },
    [`${FAULTY_PREFIX}engine`]: {
      like: "ranged",
      radius: 0.9,
      topSpeed: 2,
      turnRate: 45,
      missile: { range: 15, damage: 1 },
    },
    [`${FAULTY_PREFIX}hound`]: { radius: 0.2, topSpeed: 7, acceleration: 15, health: 0.4 },
  },
  damage: ({ by, kind, amount }) =>
    by.role === "banner" ? fail("damage") : kind === "melee" ? 2 * amount : amount,
  definitions: {
    [`${FAULTY_PREFIX}roles`]: withRoles,
    [`${FAULTY_PREFIX}mixed`]: {
      roles: { pike: { capacity: 2, troop: "infantry" }, bow: { capacity: 2, troop: "ranged" } },
      members: [{ role: "pike", count: 2 }, { role: "bow" }],
      slots: [{ where: "rear", preferredRoles: ["bow"] }],
      behaviour: "skirmish",
    },
    [`${FAULTY_PREFIX}driven`]: { driver: `${FAULTY_PREFIX}mover`, behaviour: "guard" },
    [`${FAULTY_PREFIX}rabble`]: {
      behaviour: ["guard", { name: "morale", input: { level: 0.4, recovery: 0.25 } }],
    },
    [`${FAULTY_PREFIX}scored`]: { score: ({ role }, { x }) => (role === "banner" ? fail("score") : x * x) },
    [`${FAULTY_PREFIX}async`]: { score: ({ role }, { x }) => (role === "soldier" ? failLater("score") : x) },
  },
  shapes: {
    [`${FAULTY_PREFIX}async`]: () => failLater("shape"),
    [`${FAULTY_PREFIX}slant`]: ({ count }) =>
      count === 3 ? fail("shape") : Array.from({ length: count }, (_, slot) => ({ x: slot, y: -slot })),
    [`${FAULTY_PREFIX}pair`]: [
      { x: 0, y: 0 },
      { x: 1, y: 0 },
    ],
  },
  drivers: {
    [`${FAULTY_PREFIX}mover`]: mover,
    [`${FAULTY_PREFIX}thrower`]: thrower,
    [`${FAULTY_PREFIX}async`]: asyncMover,
  },
  behaviours,
  orders,
  modes,
};

export default faultyRegistry;
