// The types that features, modes and handlers name to say what they need.
export type { Field } from "../field/field.ts";
export type { BattleActor } from "./battle.ts";
export type { Departures } from "./departures.ts";
export type { Checks, Feature, Handlers, Hooks, Mode, Saved } from "./feature.ts";
export type { Formations } from "./formations.ts";
export type { Departure, Spawn } from "./news.ts";
export type { Peers } from "./peers.ts";
export type { Requests } from "./requests.ts";
export type { Logger } from "./runtime/logger.ts";
export type { Clock, Ids, Runtime } from "./runtime/runtime.ts";
export type { Spawner } from "./spawner.ts";
export type { Orders } from "./squad/orders.ts";
export type { Squads } from "./squad/squads.ts";
export type { Movement } from "./squad/movement.ts";
export type { SubFormations } from "./sub-formation/sub-formations.ts";
export type { Views } from "./views.ts";
