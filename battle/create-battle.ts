import { toObserver, type InspectionEvent, type Observer } from "xstate";
import * as z from "zod";
import { BATTLE } from "../actors/battle.ts";
import { createRuntime, type Runtime } from "../actors/runtime/runtime.ts";
import { wire } from "../actors/wiring.ts";
import { createWorld, type World } from "../actors/world.ts";
import { battleInput } from "../machines/battle.ts";
import { InputError } from "../model/input-error.ts";
import { readOrThrow } from "../model/problems.ts";
import type {
  AnyOrders,
  CheckedNames,
  NamedSettings,
  Names,
  Offering,
  WithRegistry,
} from "../model/registry-names.ts";
import type { Registry } from "../model/registry.ts";
import {
  BUILT_IN_MODES,
  missingMode,
  settingsFields,
  type BuiltInMode,
  type Settings,
  type SettingsInput,
} from "../model/settings.ts";
import { suggest } from "../model/spelling.ts";
import type { Terrain } from "../model/terrain.ts";
import { BROKEN_TEXT, isBrokenText, quote } from "../model/text.ts";
import type { TroopClass } from "../model/troops.ts";
import { fields } from "../model/values.ts";
import type { Battle } from "./battle.ts";
import { createFacade } from "./facade.ts";
import { addFeatures } from "./features.ts";
import { readRegistry } from "./registry.ts";
import { RequestPath } from "./request-path.ts";
import { checkSettingsTroops } from "./requests/troop-names.ts";
import { openSnapshot, restoreWorld } from "./saved-battle.ts";
import { sourceOf, withSender } from "./senders.ts";
import type { BattleOf } from "./typed-battle.ts";

/** What a battle is given that is not plain data, and so is not in its snapshots. */
export type BattleOptions = {
  /** Default: an open plain. */
  terrain?: Terrain;
  registry?: Registry;
  /** XState's own inspection hook. */
  inspect?: Observer<InspectionEvent> | ((event: InspectionEvent) => void);
};

/** What `createBattle` takes. */
export type BattleConfig = SettingsInput & BattleOptions;

const isTerrain = (value: Partial<Terrain> | null): boolean =>
  typeof value?.id === "string" &&
  typeof value.isWalkable === "function" &&
  typeof value.findPath === "function";

const optionFields = {
  terrain: z
    .custom<Terrain>(
      (value) => isTerrain(value as Terrain),
      "must have an id, isWalkable and findPath; use gridTerrain(rows), or await loadMap(path)",
    )
    .refine(({ id }) => !isBrokenText(id), { path: ["id"], error: BROKEN_TEXT })
    .optional(),
  registry: z.unknown().optional(),
  inspect: z
    .custom<BattleOptions["inspect"]>(
      (value) =>
        typeof value === "function" || typeof (value as Observer<unknown> | null)?.next === "function",
      "must be a function or an observer",
    )
    .optional(),
};
const optionsSchema = fields(optionFields);
const configSchema = fields({ ...settingsFields, ...optionFields });

/** Starts a battle. A wrong configuration throws an error that names the field and the fix. */
export function createBattle<
  Troop extends string = never,
  Orders extends AnyOrders = Record<never, never>,
  Mode extends string = never,
  GivenMode extends Offering<BuiltInMode | Mode> = never,
  GivenTroop extends Offering<TroopClass | Troop> = never,
  Like extends Offering<TroopClass | Troop> = never,
>(
  config?: WithRegistry<Omit<BattleConfig, "mode" | "captain">, CheckedNames<Troop, Orders, Mode, Like>> &
    NamedSettings<GivenMode, NoInfer<Mode>, GivenTroop, NoInfer<Troop>>,
): BattleOf<Names<Troop, Orders>>;
export function createBattle(config: BattleConfig = {}): Battle {
  const { terrain, registry, inspect, ...settings } = readOrThrow(configSchema, config, "config");
  const fault = missingMode(config);
  if (fault) throw new InputError(`config.mode: ${fault}`);
  const { world, path } = assemble(settings, { terrain, registry, inspect }, "config.mode");
  world.battle.spawn(BATTLE, battleInput(settings));
  path.finishRequest();
  return createFacade(world, path);
}

/** Goes on from a snapshot exactly as the original does. `options` carries what a snapshot cannot. */
export function restoreBattle<Troop extends string = never, Orders extends AnyOrders = Record<never, never>>(
  snapshot: Uint8Array,
  options?: WithRegistry<BattleOptions, Names<Troop, Orders>>,
): BattleOf<Names<Troop, Orders>>;
export function restoreBattle(snapshot: Uint8Array, options: BattleOptions = {}): Battle {
  const checked = readOrThrow(optionsSchema, options, "options");
  const saved = openSnapshot(snapshot, checked.terrain);
  const { world, path } = assemble(
    saved.state.settings,
    checked,
    "The snapshot needs the registry that it was taken with",
  );
  restoreWorld(world, path.rateLimit, saved);
  // Squads whose troops have new figures are laid out again.
  if (world.field.reports.length > 0) path.work(() => path.finishRequest());
  return createFacade(world, path);
}

/** `blame` opens the error for a mode that the registry lacks. */
function assemble(
  settings: Settings,
  options: z.output<typeof optionsSchema>,
  blame: string,
): { world: World; path: RequestPath } {
  const observer = options.inspect && toObserver(options.inspect);
  const inspect: Runtime["inspect"] =
    observer &&
    ((event) =>
      runtime.log.tryHostCode(
        () => "The inspect observer threw",
        () => observer.next?.(withSender(world, event)),
      ));
  const registry = readRegistry(settings, options.registry);
  checkSettingsTroops(settings, registry);
  const modes = [...BUILT_IN_MODES, ...registry.modes.keys()];
  if (!modes.includes(settings.mode))
    throw new InputError(`${blame}: ${quote(settings.mode)} is not known; ${suggest(settings.mode, modes)}`);
  const runtime = createRuntime({ settings, registry, inspect }, (news) =>
    inspect ? world.acting.as(sourceOf(world, news), () => wiring.onNews(news)) : wiring.onNews(news),
  );
  const world = createWorld(runtime, options.terrain);
  const wiring = wire(world);
  addFeatures(world);
  return { world, path: new RequestPath(world, wiring) };
}
