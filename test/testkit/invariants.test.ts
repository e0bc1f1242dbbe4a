import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { gridTerrain, restoreBattle } from "../../index.ts";
import { failLater } from "../../testkit/faults.ts";
import { invariants, playTrial, Referee } from "../../testkit/index.ts";
import { NOTHING_THROWS } from "../../testkit/invariants/index.ts";
import { SETTLES } from "../../testkit/settle.ts";

const terrain = gridTerrain([...Array(20).fill(".".repeat(20)), "#".repeat(20)]);
const pair = (...ids) => ({
  type: "createSquad",
  side: "attacker",
  id: ids.join(""),
  at: { x: 10, y: ids[0] === "a" ? 4 : 12 },
  members: ids.map((id) => ({ id })),
});
const order = { type: "order", peer: "ann", order: { type: "stop" } };
const accepted = (request) => ({ type: "request", request, result: { ok: true } });
const stop = { type: "command", squad: "ab", order: { type: "stop" } };
const leave = { type: "leave", peer: "ann" };
const rejoin = { type: "join", peer: "ann", side: "attacker" };
const own = (squad, owner) => ({ type: "setOwner", squad, owner });

/** A request that changes nothing. It asks for AI captains. */
const WITH_AI = { type: "start" };

/** The moment after a tick of a sound battle, and an invariant's check that has seen all before it. */
function watched(name, mode, more = []) {
  const invariant = invariants.find((it) => it.name === name);
  const check = invariant.check ?? invariant.watch();
  let last;
  const referee = new Referee(
    { mode, terrain, captain: { teamCap: 1, botsPerSide: 1, aiCaptains: more.includes(WITH_AI) } },
    [{ name, check: (now) => check((last = now)) }],
  );
  for (const request of [
    pair("a", "b"),
    pair("c", "d"),
    { type: "join", peer: "ann", side: "attacker" },
    { type: "start" },
  ])
    expect(referee.request(request).ok).toBe(true);
  referee.tick(5);
  for (const request of more) expect(referee.request(request).ok).toBe(true);
  const { units, squads, formations, peers } = structuredClone(referee.views);
  return {
    check,
    now: { ...last, before: referee.views, units, squads, formations, peers, events: [], orders: [] },
  };
}

const unit = (id, change) => (now) => Object.assign(now.units.get(id), change);
const squad = (id, change) => (now) => Object.assign(now.squads.get(id), change);
const defined = (kind, spoil) => (now) => {
  now.registry = { definitions: { kind } };
  squad("ab", { definition: "kind" })(now);
  spoil?.(now);
};
const newUnit = (now) => now.units.set("e", { id: "e", peer: null });
const after = (request, spoil) => (now) => ((now.cause = accepted(request)), spoil(now));
const event = (happening) => (now) => now.events.push(happening);

// Each spoils what a sound battle showed. The planted faults are in the views, since the battle has none.
const SPOILT = [
  ["no-error-logged", /it threw/, event({ type: "log", level: "error", message: "it threw" })],
  [
    "one-squad-a-unit",
    /"a" is listed by squad "ab" and again by "cd"/,
    (now) => now.squads.get("cd").members.push("a"),
  ],
  ["one-unit-a-slot", /both hold/, (now) => (now.units.get("a").slot = now.units.get("b").slot)],
  ["keeps-to-definition", /2 members, past its capacity of 1/, defined({ capacity: 1 })],
  ["keeps-to-definition", /the role "soldier", which it lacks/, defined({ roles: { leader: {} } })],
  [
    "keeps-to-definition",
    /2 in the role "leader", past its capacity of 1/,
    defined({ roles: { leader: { capacity: 1 } } }, unit("b", { role: "leader" })),
  ],
  [
    "keeps-to-definition",
    /was dealt "c", whose troop/,
    defined({ roles: { leader: { troop: "ranged" } } }, (now) => {
      squad("ab", { members: ["c"] })(now);
      unit("c", { squad: "ab" })(now);
    }),
    "captain",
  ],
  ["one-sergeant", /"ab" has two/, (now) => ["a", "b"].forEach((id) => unit(id, { role: "sergeant" })(now))],
  ["one-sergeant", /the companion "a"/, unit("a", { role: "sergeant", tags: ["companion"] }), "enlisted"],
  ["control-holds", /is on the task/, squad("ab", { controlledBy: "morale", task: "t" })],
  ["mirrors-agree", /"a" is not in formation/, unit("a", { side: "defender" })],
  ["mirrors-agree", /"a" is the body of "ann"/, unit("a", { peer: "ann" })],
  ["events-agree", /spawned twice/, event({ type: "unit.spawned", unit: "a" })],
  ["events-agree", /no squad.disbanded/, (now) => now.squads.delete("ab")],
  ["one-activation", /activated twice/, event({ type: "squad.activated", squad: "ab" })],
  [
    "one-release-an-acquire",
    /never released "a"/,
    (now) => (now.driverCalls = [{ call: "acquire", driver: "x", unit: "a", squad: "ab" }]),
  ],
  [
    "no-order-leaks",
    /reached squad "ab"/,
    (now) => Object.assign(now, { cause: accepted(order), orders: [{ squad: "ab", ...order }] }),
  ],
  [
    "no-order-leaks",
    /intent of unit "c"/,
    (now) => ((now.cause = accepted(order)), now.units.get("c").intent.position.x++),
  ],
  ["one-ending-an-order", /ended twice/, event({ type: "order.ended", order: "order-1", squad: "ab" })],
  ["one-ending-an-order", /have not ended/, (now) => now.orders.push({ id: "order-9", squad: "ab" })],
  ["stop-holds", /has the order charge/, squad("ab", { order: { type: "charge" } }), "open", [stop]],
  ["stop-holds", /is marching/, squad("ab", { path: [{ x: 0, y: 0 }] }), "open", [own("ab", "ann"), order]],
  [
    "stop-holds",
    /is on the task/,
    squad("ab", { task: "t" }),
    "open",
    [own("ab", "ann"), order, stop, leave],
  ],
  [
    "stop-holds",
    /was given a shape/,
    (now) => now.orders.push({ id: "order-9", squad: "ab", peer: null, order: { type: "shape" } }),
    "open",
    [stop],
  ],
  ["churn-keeps-troops", /destroyed unit "a"/, after(leave, (now) => now.units.delete("a"))],
  ["churn-keeps-troops", /made unit "e"/, after(rejoin, newUnit), "captain"],
  ["churn-keeps-troops", /made 1 units, where 0/, after(rejoin, newUnit), "enlisted", [leave]],
  [
    "churn-keeps-troops",
    /gave "ann" the squads of two places/,
    after(rejoin, squad("cd", { owner: "ann" })),
    "open",
    [own("ab", "ann")],
  ],
  [
    "churn-keeps-troops",
    /took unit "a" from "ann"/,
    after({ ...rejoin, peer: "bo" }, squad("ab", { owner: "bo" })),
    "open",
    [own("ab", "ann")],
  ],
  [
    "churn-keeps-troops",
    /left squad "ab" with no captain/,
    after(leave, squad("ab", { owner: null })),
    "captain",
    [WITH_AI, own("ab", "ann")],
  ],
  [
    "no-refill",
    /"ann" was wiped out/,
    after(rejoin, (now) => now.peers.set("ann", { id: "ann", unit: "a", squads: [] })),
    "enlisted",
    [{ type: "kill", unit: "unit-1" }, leave],
  ],
  ["one-owner-a-bot", /dealt to nobody/, unit("a", { squad: null }), "captain"],
  ["team-cap", /past its cap of 1/, (now) => now.peers.set("bo", now.peers.get("ann")), "captain"],
  [
    "one-ending-a-round",
    /ended twice/,
    (now) => now.events.push(...Array(2).fill({ type: "round.ended", round: 1 })),
    "captain",
  ],
  ["one-placement", /placed twice/, event({ type: "peer.placed", peer: "ann", attempts: 1 }), "enlisted"],
  [
    "no-companion-captain",
    /companion "a"/,
    (now) => ((now.formations.get("attacker:0").captain = "a"), now.units.get("a").tags.push("companion")),
  ],
  ["stay-backs", /holds slot/, unit("a", { opacity: 1 })],
  [
    "stay-backs",
    /removed in the spawn phase/,
    (now) => ((now.state = "spawning"), now.events.push({ type: "unit.stayedBack", unit: "e" })),
  ],
  ["finite-numbers", /position of unit "a"/, unit("a", { position: { x: NaN, y: 0 } })],
  ["nobody-in-a-wall", /"a" is in a wall/, unit("a", { position: { x: 3, y: 20.5 } })],
  ["speed-limits", /"a" moved at/, (now) => now.units.get("a").position.x++],
  ["weight-limits", /"a" turned at/, unit("a", { facing: { x: 1, y: 0 } })],
  ["weight-limits", /"a" is asked to speed up/, (now) => now.units.get("a").intent.speed++],
  [
    "bodies-keep-apart",
    /have come within 0.00%/,
    (now) => now.battle.setPosition("a", now.units.get("c").position),
  ],
  [
    "nobody-shakes",
    /moves were reversals/,
    (now, check) => {
      for (let tick = 0; tick < 10; tick++) {
        now.battle.setPosition("a", { x: 3 + (tick % 2) / 10, y: 4 });
        check(now);
      }
      now.cause = { type: "end" };
    },
  ],
  ["only-enemies-fight", /"a" hit unit "c"/, event({ type: "unit.hit", unit: "c", by: "a", kind: "melee" })],
  ["hits-explain-wounds", /"a" lost 0.5 of health to hits of 0/, unit("a", { health: 0.5 })],
  [
    "refusal-changes-nothing",
    /changed the hash/,
    (now) => (now.cause = { ...accepted(order), result: { ok: false }, hashBefore: "0" }),
  ],
  [
    "restore-agrees",
    /another hash: .*unit "a"/,
    (now) => {
      now.cause = { type: "restore", copy: restoreBattle(now.battle.snapshot(), { terrain }) };
      now.cause.copy.setPosition("a", { x: 1, y: 1 });
    },
  ],
];

it.each(SPOILT)("%s says what broke: %s", (name, message, spoil, mode = "open", more = []) => {
  const { check, now } = watched(name, mode, more);
  spoil(now, check);
  expect(check(now)).toMatch(message);
});

it("sees each invariant fail, and lists each in the guide", () => {
  const guide = readFileSync(new URL("../../docs/testing.md", import.meta.url), "utf8");
  expect(new Set(SPOILT.map(([name]) => name))).toEqual(new Set(invariants.map(({ name }) => name)));
  for (const { name, about } of [...invariants, NOTHING_THROWS, SETTLES])
    expect(guide.replace(/ +/g, " ")).toContain(`| \`${name}\` | ${about} |`);
});

it("reports a rejection that nothing handles", () => {
  const careless = { name: "careless", check: () => void failLater("check") };
  const { violation } = playTrial({ settings: {}, steps: [] }, { invariants: [careless] });
  expect(violation).toMatchObject({ invariant: "rejections-handled", tick: 1 });
});

it("passes on a real rejection in the host's driver, for the battle to log", async () => {
  const late = { acquire: () => Promise.reject(new Error("no body")), apply() {} };
  const referee = new Referee({ registry: { drivers: { late } } });
  referee.request({ ...pair("a", "b"), driver: "late" });
  referee.tick();
  await Promise.resolve();
  expect(() => referee.tick()).toThrow(/^no-error-logged.*no body/);
});

it("reports a squad that never comes to rest", () => {
  const pacer = {
    apply: (units, { tick }) => units.map(({ id }) => ({ unit: id, at: { x: 5 * (tick % 2), y: 0 } })),
  };
  const steps = [{ request: { ...pair("a", "b"), driver: "pacer" } }];
  const { violation } = playTrial({ settings: { tickRate: 5 }, steps }, { registry: { drivers: { pacer } } });
  expect(violation).toMatchObject({
    invariant: "settles",
    detail: expect.stringContaining("does not stand still"),
  });
});

it("blames what a battle throws on nothing-throws", () => {
  const referee = new Referee();
  referee.battle.snapshot = () => new Uint8Array(3);
  expect(() => referee.restore()).toThrow(/^nothing-throws, at tick 0: .*not a Musterline snapshot/);
});
