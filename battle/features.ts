import type { AnyStateMachine } from "xstate";
import * as featureList from "../features/index.ts";
import * as modeList from "../modes/index.ts";
import type { Mode } from "../actors/feature.ts";
import type { FeatureModule, World } from "../actors/world.ts";
import { InputError } from "../model/input-error.ts";
import type { FeatureSections } from "../model/registry.ts";
import { baseMode } from "../model/settings.ts";
import { suggest } from "../model/spelling.ts";
import { createQueries } from "./reading.ts";
import { createSquad } from "./requests/create-squad.ts";
import { messageHandlers } from "./requests/messages.ts";
import { existenceChecks } from "./requests/named.ts";
import { obstacleHandlers } from "./requests/obstacles.ts";
import { orderHandlers } from "./requests/orders.ts";
import { peerRequests } from "./requests/peers.ts";
import { relationHandlers } from "./requests/relations.ts";
import { reorganiseHandlers } from "./requests/reorganise.ts";
import { troopChecks } from "./requests/troop-names.ts";
import { unitHandlers } from "./requests/units.ts";

const FEATURES = Object.entries<FeatureModule>(featureList)
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .map(([, feature]) => feature);

const MODES: Partial<Record<string, (world: World) => Mode>> = modeList;

export const featureSections: FeatureSections = Object.assign(
  {},
  ...FEATURES.map(({ registry }) => registry),
);

/** The behaviours that every battle knows, by name. */
export const builtInBehaviours: ReadonlyMap<string, AnyStateMachine> =
  featureSections.behaviours?.builtIn ?? new Map();

/** Starts a world's features and its mode, and says who answers which request. */
export function addFeatures(world: World): void {
  const { settings, features, requests } = world;
  const startMode = MODES[baseMode(settings.mode)];
  if (!startMode) throw new InputError(`config.mode: ${suggest(settings.mode, Object.keys(MODES))}`);
  const queries = createQueries(world);
  features.push(...FEATURES.map((feature) => feature.start(world, queries)), startMode(world));
  for (const feature of [{ checks: [existenceChecks(world), troopChecks(world.registry)] }, ...features])
    requests.add(feature);
  requests.add(peerRequests(world));
  requests.add({
    handlers: {
      createSquad: (spec) => createSquad(world, spec),
      ...reorganiseHandlers(world),
      ...unitHandlers(world),
      ...messageHandlers(world),
      ...obstacleHandlers(world),
      ...relationHandlers(world),
      ...orderHandlers(world),
    },
  });
}
