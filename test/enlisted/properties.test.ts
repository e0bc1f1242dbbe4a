import fc from "fast-check";
import { expect, it } from "vitest";
import { restoreBattle } from "../../index.ts";
import { lobby } from "./armies.ts";

const peer = fc.constantFrom("a", "b", "c");
const pick = fc.nat(500);
const coordinate = fc.integer({ min: -80, max: 80 });
const point = fc.record({ x: coordinate, y: coordinate });
const troop = fc.constantFrom("infantry", "ranged", "cavalry");
const of = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const join = of("join", {
  peer,
  at: fc.option(point, { nil: undefined }),
  tier: fc.constantFrom(1, 4, 7, 9),
  retinue: fc.nat(12),
  gear: fc.record({ ranged: fc.boolean(), mounted: fc.boolean() }),
  companions: fc.array(fc.record({ stayBack: fc.boolean(), troop }), { maxLength: 3 }),
});
const raise = of("raise", { at: point, troop, size: fc.integer({ min: 1, max: 12 }), delay: fc.nat(40) });
const tick = of("tick", { count: fc.integer({ min: 1, max: 25 }) });
const step = fc.oneof(
  join,
  raise,
  tick,
  tick,
  of("start"),
  of("leave", { peer }),
  of("fall", { peer }),
  of("order", { peer, to: point, kind: fc.constantFrom("move", "steer") }),
  ...["kill", "appoint", "disband"].map((type) => of(type, { pick })),
  of("transfer", { pick, other: pick }),
);
const story = fc.record({
  kind: fc.constantFrom("field", "siege", "naval"),
  formationByGear: fc.boolean(),
  before: fc.array(fc.oneof(join, raise), { maxLength: 5 }),
  after: fc.array(step, { minLength: 5, maxLength: 25 }),
});

/** The request that a step stands for in a battle as it is. Ids tell stay-backs from other companions. */
function requestOf(battle, { type, ...step }, serial) {
  const units = battle.units();
  const unit = units[step.pick % units.length] ?? { id: "none", squad: "none", formation: "none" };
  switch (type) {
    case "join": {
      const companions = step.companions.map((it, n) => ({
        ...it,
        id: `${it.stayBack ? "shy" : "friend"}-${serial}-${n}`,
      }));
      return { ...step, type, side: "lord", companions, retinue: step.tier < 7 ? 0 : step.retinue };
    }
    case "raise":
      return { ...step, type: "createSquad", side: "lord" };
    case "fall":
      return { type: "kill", unit: battle.peer(step.peer)?.unit ?? "none" };
    case "order":
      return { type, peer: step.peer, order: { type: step.kind, to: step.to } };
    case "kill":
      return { type, unit: unit.id };
    case "appoint":
      return { type, unit: unit.id, formation: unit.formation };
    case "disband":
      return { type, squad: unit.squad };
    case "transfer":
      return { type, unit: unit.id, to: units[step.other % units.length]?.squad ?? "none" };
    default:
      return { ...step, type };
  }
}

function play(battle, steps, first, each = () => undefined) {
  steps.forEach((step, index) => {
    if (step.type !== "tick") battle.request(requestOf(battle, step, first + index));
    for (let count = step.count ?? 0; count > 0; count--) {
      battle.tick();
      each();
    }
    each();
  });
}

const ENDING = [{ type: "start" }, { type: "tick", count: 200 }];
const open = ({ kind, formationByGear }) =>
  lobby({ kind, formationByGear }, { figures: { spawnsPerTick: 5 } });

it("keeps its promises over any order and timing of spawns, deaths and departures", () => {
  fc.assert(
    fc.property(story, (told) => {
      const { battle, of, attempts } = open(told);
      const faults = [];
      const waiting = new Map();
      let spawnedAt = Infinity;
      let windows = 0;
      battle.transitions$.subscribe(({ kind, from, to, tick }) => {
        if (kind === "battle" && from === "spawning") spawnedAt = tick;
        if (to.present?.standing === "placing" && from.present.standing !== "placing") windows++;
      });
      battle.retryWindows$.subscribe(({ peer, attempt }) => {
        if (attempt !== (waiting.get(peer) ?? 0) + 1) faults.push(`${peer} skipped to attempt ${attempt}`);
        waiting.set(peer, attempt);
      });
      battle.on("peer.placed", ({ peer, attempts: made }) => {
        if (made !== (waiting.get(peer) ?? 0)) faults.push(`${peer} reported ${made} attempts`);
        waiting.delete(peer);
      });
      play(battle, [...told.before, { type: "start" }, ...told.after, ...ENDING], 0, () => {
        for (const { captain } of battle.formations())
          if (/^(shy|friend)/.test(captain)) faults.push(`${captain} is a captain`);
        for (const { id, slot } of battle.units({ tag: "companion" }))
          if (id.startsWith("shy") && slot !== null) faults.push(`${id} holds a slot`);
        for (const peer of waiting.keys())
          if (battle.peer(peer)?.state !== "placing") faults.push(`${peer} has a window but is not placing`);
      });
      const shy = (type) => of(type).filter(({ unit }) => unit.startsWith("shy"));
      expect(faults).toEqual([]);
      expect(of("peer.placed")).toHaveLength(windows);
      expect(attempts.filter(({ attempt }) => attempt > 120)).toEqual([]);
      expect(shy("unit.stayedBack").filter(({ tick }) => tick >= spawnedAt + 30)).toHaveLength(
        shy("unit.spawned").length,
      );
      expect(of("log").filter(({ level }) => level === "error")).toEqual([]);
    }),
    { seed: 5, numRuns: 60 },
  );
}, 60_000);

it("goes on from a snapshot at any step with the same attempts, events and hash", () => {
  fc.assert(
    fc.property(story, pick, (told, cut) => {
      const { battle } = open(told);
      const steps = [...told.before, { type: "start" }, ...told.after];
      const at = cut % steps.length;
      play(battle, steps.slice(0, at), 0);
      const [original, restored] = [battle, restoreBattle(battle.snapshot())].map((copy) => {
        const heard = [];
        for (const stream$ of [copy.events$, copy.retryWindows$])
          stream$.subscribe((value) => heard.push(value));
        play(copy, [...steps.slice(at), ...ENDING], at);
        return [heard, copy.hash()];
      });
      expect(restored).toEqual(original);
    }),
    { seed: 6, numRuns: 40 },
  );
}, 60_000);

it("never lets an order from below tier 7 change another unit's intent", () => {
  const order = fc.oneof(
    ...["move", "steer"].map((type) => of(type, { to: point })),
    ...["follow", "charge", "retreat", "stop"].map((type) => of(type)),
    of("shape", { shape: fc.constant("circle") }),
  );
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 6 }), fc.nat(20), order, (tier, ticks, given) => {
      const [ordered, left] = [true, false].map((orders) => {
        const { battle, raise, enlist } = lobby();
        raise({ delay: 10 });
        enlist({ tier, companions: [{}] });
        battle.start();
        battle.tick(ticks);
        if (orders) battle.order("p", given);
        battle.tick(2);
        return battle.units().flatMap(({ peer, intent }) => (peer ? [] : [intent?.position]));
      });
      expect(ordered).toEqual(left);
    }),
    { seed: 7, numRuns: 60 },
  );
});
