import fc from "fast-check";
import { expect, it } from "vitest";
import { restoreBattle } from "../../index.ts";
import { lobby, names, reach, wipeOut } from "./matches.ts";

const SIDES = ["attacker", "defender"];
const peer = fc.constantFrom(...names("p", 6));
const side = fc.constantFrom(...SIDES);
const point = fc.record({ x: fc.integer({ min: -40, max: 40 }), y: fc.integer({ min: -40, max: 40 }) });
const order = fc.oneof(
  fc.record({ type: fc.constantFrom("move", "steer"), to: point }),
  fc.record({ type: fc.constantFrom("charge", "advance", "follow", "retreat", "stop") }),
  fc.record({ type: fc.constant("shape"), shape: fc.constantFrom("circle", "shieldWall") }),
  fc.record({ type: fc.constant("delegate"), on: fc.boolean() }),
  side.map((name) => ({ type: "fallBack", formation: `${name}:0` })),
);

const step = (weight, type, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...fields }),
});
const steps = (longestWait) =>
  fc.array(
    fc.oneof(
      step(4, "join", { peer, side }),
      step(2, "start"),
      ...["leave", "disconnect", "reconnect", "fall"].map((type) => step(1, type, { peer })),
      step(1, "changeSide", { peer, side }),
      step(2, "kill", { index: fc.nat() }),
      step(1, "wipeOut", { side }),
      step(4, "order", { peer, order }),
      step(5, "wait", { ticks: fc.integer({ min: 1, max: longestWait }) }),
    ),
    { minLength: 15, maxLength: 60, size: "max" },
  );

const sides = {
  teamCap: fc.integer({ min: 1, max: 3 }),
  botsPerSide: fc.integer({ min: 0, max: 9 }),
  mergedSide: fc.constantFrom("both", "attacker"),
  waves: fc.constantFrom([], [{ after: 9, bots: 4 }]),
  aiCaptains: fc.boolean(),
};

function take(battle, request) {
  const units = battle.units();
  if (request.type === "wait") battle.tick(request.ticks);
  else if (request.type === "wipeOut") wipeOut(battle, request.side);
  else if (request.type === "kill") battle.kill(units[request.index % units.length]?.id);
  else if (request.type === "fall") battle.kill(battle.peer(request.peer)?.unit);
  else if (request.type === "order") giveOrder(battle, request);
  else battle.request(request);
}

/** Beside a copy that never had the order, everyone else's units mean to do the same. */
function giveOrder(battle, request) {
  const without = restoreBattle(battle.snapshot());
  if (!battle.request(request).ok) return expect(battle.hash()).toBe(without.hash());
  const others = (it) =>
    it
      .squads()
      .filter(({ owner }) => owner !== request.peer)
      .map(({ order, queue, shape, members }) => [
        order,
        queue,
        shape,
        members.map((id) => it.unit(id).intent),
      ]);
  expect(others(battle)).toEqual(others(without));
}

function checkInvariants(battle, { teamCap, aiCaptains }, wipedOut = new Set()) {
  const [peers, squads] = [battle.peers(), battle.squads()];
  for (const name of SIDES) {
    const ofSide = peers.filter((it) => it.side === name);
    const holders = ofSide.filter(
      ({ id }) =>
        !battle
          .actor("peer", id)
          .getSnapshot()
          .matches({ present: { standing: "spectating" } }),
    );
    expect(holders.length).toBeLessThanOrEqual(teamCap);
    const someWait = holders.length < ofSide.length;
    if (someWait && battle.state === "lobby") expect(holders).toHaveLength(teamCap);
    // One who has been wiped out waits for the next round, rather than take an AI captain's troops.
    const isKeptOut = ofSide.some((it) => !holders.includes(it) && !wipedOut.has(it.id));
    if (isKeptOut && battle.state !== "ended") expect(holders.filter((it) => it.ai)).toEqual([]);
    if (!aiCaptains) expect(ofSide.filter((it) => it.ai)).toEqual([]);

    for (const { owner } of squads.filter((it) => it.side === name))
      expect(holders.length === 0 ? [null] : holders.map(({ id }) => id)).toContain(owner);
  }
  const members = squads.flatMap((squad) => squad.members);
  expect(new Set(members).size).toBe(members.length);
  for (const unit of battle.units()) {
    if (unit.squad !== null) expect(battle.squad(unit.squad).members).toContain(unit.id);
    else expect(battle.state === "spawning" || isWaveLanding(battle)).toBe(true);
    if (unit.peer !== null)
      expect(battle.peer(unit.peer)).toMatchObject({ unit: unit.id, squads: [unit.squad] });
  }
  for (const { unit, id } of peers) if (unit !== null) expect(battle.unit(unit).peer).toBe(id);
}

const landing = new WeakMap();
const isWaveLanding = (battle) => landing.get(battle) === battle.ticks;

function play(captain, config, script) {
  const watch = lobby({ ...captain, config });
  const { battle } = watch;
  battle.spawnTicks$.subscribe(({ tick }) => landing.set(battle, tick));
  const wipedOut = new Set();
  const noteWipedOut = () => {
    for (const { id, squads, state } of battle.peers())
      if (squads.length === 0 && state !== "spectating" && battle.state !== "lobby") wipedOut.add(id);
  };
  battle.on("round.began", () => wipedOut.clear());
  for (const request of script) {
    noteWipedOut();
    take(battle, request);
    checkInvariants(battle, captain, wipedOut);
  }
  battle.start();
  return watch;
}

it("keeps the cap and gives each bot one owner, whatever happens in the spawn phase", () => {
  fc.assert(
    fc.property(fc.record(sides), steps(3), (captain, script) => {
      const { battle, of } = play(captain, { figures: { spawnsPerTick: 2 } }, script);
      battle.tick(30);
      checkInvariants(battle, captain);
      expect(battle.squads().filter(({ state }) => state !== "active")).toEqual([]);
      expect(of("log").filter(({ level }) => level === "error")).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
}, 60_000);

it("does the same through whole matches, and ends each round once", () => {
  const clocks = { deploymentSeconds: 1, roundSeconds: 12, graceSeconds: 2, takeoverSeconds: 1 };
  const grounds = Object.fromEntries(
    SIDES.map((name, index) => [
      name,
      { at: { x: 0, y: 12 * index - 6 }, facing: { x: 0, y: 1 - 2 * index } },
    ]),
  );
  const flags = {
    flags: [{ x: 3, y: -6 }],
    capture: { seconds: 1 },
    morale: { rate: 0.1, lastFlagSeconds: 4 },
  };
  const match = fc.record({ ...sides, rounds: fc.integer({ min: 1, max: 5 }) });
  fc.assert(
    fc.property(match, fc.nat(), steps(200), (terms, seed, script) => {
      const captain = { ...terms, ...clocks, ...flags, grounds, troops: ["infantry", "ranged", "cavalry"] };
      const { battle, of } = play(captain, { seed, combat: "builtin" }, script);
      reach(battle, "ended", 14 * terms.rounds);
      battle.tick(60);
      checkInvariants(battle, captain);
      const rounds = names("", battle.match().round).map(Number);
      for (const type of ["round.began", "round.ended"])
        expect(of(type).map(({ round }) => round)).toEqual(rounds);
      expect(of("match.ended")).toHaveLength(1);
      expect(rounds.length).toBeLessThanOrEqual(terms.rounds);
    }),
    { seed: 1, numRuns: 60 },
  );
}, 60_000);
