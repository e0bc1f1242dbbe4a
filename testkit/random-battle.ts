import fc, { type Arbitrary } from "fast-check";
import type { Request, Settings, SettingsInput, Terrain } from "../index.ts";
import type { RequestType } from "../model/requests.ts";
import { baseMode, BUILT_IN_MODES } from "../model/settings.ts";
import { anyChangesOfCommand, anyChurn, anyRout } from "./bursts.ts";
import type { ListenerFault } from "./faulty-listeners.ts";
import { anyMap, arenaOf, type SmallMap } from "./maps.ts";
import { hasEntries, hostNames, mostly } from "./host-registry.ts";
import type { Invariant } from "./invariant.ts";
import type { RefereeConfig } from "./checked-battle.ts";
import { anyRequest, malformed, orderArbitraries, requestArbitraries } from "./requests.ts";
import { anySettings } from "./settings.ts";
import faultyRegistry from "./faulty-registry.ts";
import { between, fields, listOf, oneIn, troopIn, weighted } from "./values.ts";
import type { Vocabulary } from "./request-options.ts";

/** A request, made `times` times; some ticks, cut short by the first event if `untilNews`; or a restore. */
export type TrialStep =
  { request: Request; times?: number } | { ticks: number; untilNews?: boolean } | { restore: true };

/** One battle and what is done to it, as plain data. */
export type Trial = {
  settings: SettingsInput;
  ground?: SmallMap;
  /** Adds subscribers and handlers that fail in this way. */
  listeners?: ListenerFault;
  steps: TrialStep[];
};

/** The host's part in every trial. */
export type TrialOptions = Pick<Vocabulary, "arena" | "inputs" | "signals"> & {
  /** Default: the test kit's own, which has code of every kind that throws or rejects. */
  registry?: RefereeConfig["registry"];
  /** Default: one made for each trial; null is always the open plain. */
  terrain?: Terrain | null;
  /** Settings that every trial has. Each takes the place of the generated one. */
  settings?: SettingsInput;
  /** Requests with which every trial opens, in place of generated squads and peers. */
  opening?: readonly Request[];
  /** The types of request that follow. Default: all. */
  requests?: readonly RequestType[];
  /** The host's own, checked after those that are built in. */
  invariants?: readonly Invariant[];
};

/** Steps as they are generated: a wait in `seconds` becomes ticks once the tick rate is known. */
type GeneratedStep = TrialStep | { seconds: number; untilNews?: boolean };

const once = (request: Request): TrialStep => ({ request });

function anyStep(vocabulary: Vocabulary, types?: readonly RequestType[]): Arbitrary<GeneratedStep> {
  const request = anyRequest(vocabulary, types);
  // A flood passes the limits on a peer's orders and on a squad's queue.
  const flood = request
    .filter((it) => "order" in it || types !== undefined)
    .map((it) => ({ request: it, times: "order" in it ? 34 : 2 }));
  return weighted<GeneratedStep>(
    [200, request.map(once)],
    [10, malformed(request).map(once)],
    [10, fields({ request, times: fc.constant(2) })],
    [1, flood],
    [35, fields({ ticks: between(1, 3) })],
    [20, fields({ seconds: between(1, 3) })],
    [20, fields({ seconds: between(1, 3), untilNews: fc.constant(true) })],
    [10, fc.constant({ restore: true })],
  );
}

function anyTrialIn(mode: Settings["mode"], options: TrialOptions): Arbitrary<Trial> {
  const {
    registry = faultyRegistry,
    terrain,
    arena = arenaOf(terrain ?? undefined),
    inputs,
    signals,
  } = options;
  const vocabulary = {
    mode,
    arena,
    inputs,
    signals,
    registry: typeof registry === "function" ? registry() : registry,
  };
  const byType = requestArbitraries(vocabulary);
  const { join, createSquad, setBehaviour } = byType;
  const step = weighted<GeneratedStep | GeneratedStep[]>(
    [40, anyStep(vocabulary, options.requests)],
    [options.requests ? 0 : 1, anyChurn(join)],
    [options.requests ? 0 : 1, anyRout(byType)],
    [options.requests ? 0 : 1, anyChangesOfCommand(byType, orderArbitraries(vocabulary).move)],
  );
  const openingSteps = (
    arbitrary: Arbitrary<Request>,
    least: number,
    most: number,
  ): Arbitrary<TrialStep[]> => (options.opening ? fc.constant([]) : listOf(arbitrary.map(once), least, most));
  const [fewest, most] = hasEntries(vocabulary.registry) ? [2, 4] : mode === "captain" ? [0, 1] : [1, 4];
  const steps = fc.tuple(
    openingSteps(join, mode === "open" ? 0 : 1, mode === "captain" ? 6 : 3),
    openingSteps(createSquad, fewest, most),
    listOf(step, 0, 3),
    fc.constant(baseMode(mode) === "open" ? [] : [once({ type: "start" })]),
    listOf(step, 5, 40),
    // Behaviours and matches need a stretch in which nothing interrupts them.
    weighted<GeneratedStep[]>(
      [4, listOf(fields({ seconds: between(2, 8) }), 0, 1)],
      [
        options.requests ? 0 : 1,
        listOf(setBehaviour.map(once), 4, 4).map((steps) => [...steps, { seconds: 15 }]),
      ],
      [options.requests ? 4 : 0, fc.constant([{ seconds: 15 }])],
    ),
  );
  const ground = terrain === undefined ? anyMap : fc.constant(undefined);
  const listeners = options.registry
    ? fc.constant(undefined)
    : oneIn(4, fc.constantFrom<ListenerFault>("throw", "reject"));
  return fields({
    settings: anySettings(
      mode,
      arena,
      troopIn(vocabulary.registry),
      Object.keys(vocabulary.registry.definitions ?? {}),
    ),
    ground,
    listeners,
    steps,
  }).map((generated) => {
    const { tickRate = 60 } = { ...generated.settings, ...options.settings };
    const inTicks = (it: GeneratedStep): TrialStep => {
      if (!("seconds" in it)) return it;
      const { seconds, ...rest } = it;
      return { ticks: seconds * tickRate, ...rest };
    };
    return { ...generated, steps: (generated.steps.flat(2) as GeneratedStep[]).map(inTicks) };
  });
}

/** Small battles in every mode, or in that of `settings`, with faults of every kind. */
export function anyTrial(options: TrialOptions = {}): Arbitrary<Trial> {
  const { registry = faultyRegistry, settings } = options;
  if (settings?.mode) return anyTrialIn(settings.mode, options);
  const own = typeof registry === "function" ? registry() : registry;
  const trialsIn = (modes: readonly string[]): Arbitrary<Trial>[] =>
    modes.map((mode) => anyTrialIn(mode, options));
  const all = fc.oneof(...trialsIn([...BUILT_IN_MODES, ...Object.keys(own.modes ?? {})]));
  return mostly(trialsIn(hostNames(own, "modes")), all);
}
