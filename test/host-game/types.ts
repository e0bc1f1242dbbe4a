// Compiled by types.test.ts, and never run.
import { createMachine } from "xstate";
import * as z from "zod";
import { battleRoom } from "../../hosts/server/index.ts";
import { checkBattles } from "../../testkit/index.ts";
import { createBattle, Feed, restoreBattle } from "../../index.ts";
import type {
  Battle,
  BattleConfig,
  BattleOf,
  BehaviourEffect,
  ModeEffect,
  Registry,
  SquadSpec,
} from "../../index.ts";

const chart = createMachine({});
const registry = {
  troops: { elephant: { like: "cavalry", health: 25 }, mahout: {} },
  orders: {
    brace: { behaviour: chart, fields: z.object({ seconds: z.number() }) },
    cheer: { behaviour: chart },
  },
  modes: { hill: chart },
} satisfies Registry;
const place = { side: "red", at: { x: 0, y: 0 } };
const squad = { squad: "a" };

const battle = createBattle({ mode: "hill", registry, captain: { troops: ["elephant", "ranged"] } });
battle.createSquad({ ...place, troop: "elephant", members: [{ troop: "mahout" }, { troop: "ranged" }, {}] });
battle.recruit("a", [{ troop: battle.units()[0].troop }]);
battle.join({ peer: "ann", side: "red", troop: String(1) });
battle.command(squad, { type: "brace", seconds: 5, queue: true });
battle.command(squad, { type: "cheer" });
battle.request({ type: "command", ...squad, order: { type: "cheer" } });
battle.request({ type: "start" });
const order = battle.squad("a")?.order;
export const shown: number | undefined =
  order?.type === "brace" ? order.seconds : order?.type === "move" ? order.to.x : 0;

// @ts-expect-error A misspelt troop.
battle.createSquad({ ...place, troop: "elefant" });
// @ts-expect-error A member's misspelt troop, beside a right one.
battle.createSquad({ ...place, members: [{ troop: "mahout" }, { troop: "mahuot" }] });
// @ts-expect-error A misspelt field.
battle.createSquad({ ...place, sise: 3 });
// @ts-expect-error A misspelt troop.
battle.recruit("a", [{ troop: "mahuot" }]);
// @ts-expect-error A misspelt troop.
battle.join({ peer: "ann", side: "red", troop: "elefant" });
// @ts-expect-error A misspelt order.
battle.command(squad, { type: "brase", seconds: 5 });
// @ts-expect-error A field of the wrong type.
battle.command(squad, { type: "brace", seconds: "5" });
// @ts-expect-error An order that has no fields.
battle.command(squad, { type: "cheer", seconds: 5 });
// @ts-expect-error A misspelt mode.
createBattle({ mode: "hil", registry });
// @ts-expect-error A misspelt troop.
createBattle({ registry, captain: { troops: ["elefant"] } });
// @ts-expect-error A misspelt figure.
createBattle({ registry: { troops: { ox: { helth: 2 } } } });
// @ts-expect-error A misspelt troop, after a restore.
restoreBattle(battle.snapshot(), { registry }).createSquad({ ...place, troop: "elefant" });
// @ts-expect-error With no registry, only the built-in troops.
createBattle().createSquad({ ...place, troop: "elephant" });
const shapesOnly = createBattle({ registry: { shapes: { pair: ({ count }) => Array(count) } } });
// @ts-expect-error With no orders in the registry, only the built-in ones.
shapesOnly.command(squad, { type: "cheer" });

// It is a Battle, a Battle may take its place, and its type can be named.
export const plain: Battle = battle;
export const named: BattleOf<typeof registry> = battle;
export let either = createBattle();
either = plain;
new Feed(battle);

// What is not known until the program runs is left to the battle's own checks.
declare const [config, spec]: [BattleConfig, SquadSpec];
const unknown = createBattle({ ...config, ...battle.settings });
unknown.createSquad(spec);
unknown.createSquad({ ...place, troop: "elephant" });
unknown.command(squad, { type: "brace", seconds: 5 });
const [{ order: known }] = unknown.squads();
export const x: number = known?.type === "move" ? known.to.x : 0;

type Brace = { type: "brace"; seconds: number };
export const effects: [BehaviourEffect<Brace>, ModeEffect<Brace>] = [
  { type: "command", order: { type: "brace", seconds: 1 } },
  { type: "request", request: { type: "command", squad: "a", order: { type: "brace", seconds: 1 } } },
];

battle.assignTask({ side: "red", goal: { type: "attack", squad: "b" }, filter: { troop: "elephant" } });
// @ts-expect-error A misspelt troop.
battle.assignTask({ side: "red", goal: { type: "attack", squad: "b" }, filter: { troop: "elefant" } });
createBattle({
  registry: { troops: { ox: { like: "cavalry" }, calf: { like: "ox" }, dog: { like: String(1) } } },
});
createBattle({ registry: { troops: { ox: { like: "cavalry" }, calf: { like: "ox" }, dog: {} } } });
// @ts-expect-error A misspelt troop.
createBattle({ registry: { troops: { ox: { like: "cavlry" } } } });

interface Horn {
  type: "HORN";
  notes: number[];
}
declare const horn: Horn;
battle.signal("a", horn);
battle.signal("a", { type: "HORN", notes: [1] });
battle.setData(squad, horn);
battle.createSquad({ ...place, data: horn, members: [{ data: horn }] });

battleRoom({
  battle: { mode: "hill", registry },
  onBattle(played) {
    played.command(squad, { type: "brace", seconds: 3 });
    // @ts-expect-error A misspelt troop.
    played.createSquad({ ...place, troop: "elefant" });
  },
});
battleRoom({ battle: config, step: (played: Battle) => played.tick() });
checkBattles({ registry, opening: [{ type: "command", ...squad, order: { type: "brace", seconds: 3 } }] });
checkBattles({
  registry: () => registry,
  opening: [{ type: "command", ...squad, order: { type: "cheer" } }],
});
// @ts-expect-error A misspelt order.
checkBattles({ registry, opening: [{ type: "command", ...squad, order: { type: "chear" } }] });
