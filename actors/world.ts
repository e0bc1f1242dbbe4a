import { Field } from "../field/field.ts";
import { createGround } from "../field/navigation/create-ground.ts";
import type { FeatureSections } from "../model/registry.ts";
import type { Terrain } from "../model/terrain.ts";
import { BattleActor } from "./battle.ts";
import { Departures } from "./departures.ts";
import type { Feature, Mode } from "./feature.ts";
import { Formations } from "./formations.ts";
import { Peers } from "./peers.ts";
import { Requests } from "./requests.ts";
import type { Runtime } from "./runtime/runtime.ts";
import { Spawner } from "./spawner.ts";
import { Movement } from "./squad/movement.ts";
import type { Actors } from "./squad/ordered-squad.ts";
import { Orders } from "./squad/orders.ts";
import { Squads } from "./squad/squads.ts";
import { Slots } from "./sub-formation/slots.ts";
import { SubFormations } from "./sub-formation/sub-formations.ts";
import { Views } from "./views.ts";

/** Everything in a battle. Only the files that put a battle or a feature together take all of it. */
export type World = Runtime &
  Actors & {
    readonly terrain: Terrain | undefined;

    readonly battle: BattleActor;

    readonly slots: Slots;
    readonly orders: Orders;
    readonly movement: Movement;
    readonly spawner: Spawner;
    readonly departures: Departures;
    readonly views: Views;
    readonly requests: Requests;
    /** The features in the order of their names, and then the mode. They hear news in that order. */
    readonly features: Feature[];
    readonly mode: () => Mode;
  };

/** The few things in a battle that a function works on. It can reach no others. */
export type Needs<Name extends keyof World> = Pick<World, Name>;

/** A feature's folder exports one of these. */
export type FeatureModule = {
  /** `queries` are the battle's, to pass on to a host's code. */
  start(world: World, queries: object): Feature;
  registry?: FeatureSections;
};

/** A world with no actors and no features yet. */
export function createWorld(runtime: Runtime, terrain: Terrain | undefined): World {
  const { settings, registry, log } = runtime;
  const ground = createGround(terrain, (fault) => log.error("The terrain failed", fault));
  ground.prepare(
    [...registry.troops.values()].flatMap(({ onFoot, riding }) => [onFoot.radius, riding.radius]),
  );
  const field = new Field(ground, settings, registry.troops);
  const features: Feature[] = [];
  const peers = new Peers(runtime);
  const formations = new Formations(runtime);
  const subFormations = new SubFormations(runtime, field);
  const squads = new Squads(runtime, field, subFormations);
  const spawner = new Spawner(runtime, field, squads);
  const actors = { field, squads, subFormations, peers, formations };
  const views = new Views({ ...actors, registry, features });
  return {
    ...runtime,
    ...actors,
    terrain,
    battle: new BattleActor(runtime),
    slots: new Slots(runtime, field, squads, subFormations),
    orders: new Orders(runtime, actors),
    movement: new Movement({ ...actors, clock: runtime.clock }),
    spawner,
    departures: new Departures({ ...runtime, field, squads, spawner, views }),
    views,
    requests: new Requests(),
    features,
    mode: () => features[features.length - 1] as Mode,
  };
}
