import fc, { type Arbitrary } from "fast-check";
import type { AnyOrders, RequestOf, With } from "../model/registry-names.ts";
import { createBattle, type Registry } from "../index.ts";
import { readOrThrow } from "../model/problems.ts";
import { builtInCharts, ChartCoverage, chartsOf, describeUnreached, type ChartReport } from "./coverage.ts";
import faultyRegistry from "./faulty-registry.ts";
import { optionsSchema } from "./options.ts";
import { playTrial } from "./play.ts";
import { scenarioOf } from "./scenario.ts";
import { shrinkTrial } from "./shrink.ts";
import { anyTrial, type Trial, type TrialOptions } from "./random-battle.ts";

/** What to simulate. */
export type SimulateOptions = TrialOptions & {
  /** How many battles. Default 100. */
  seeds?: number;
  /** That of the first battle; the others count up from it. Default 1. */
  seed?: number;
};

type RegistryWith<Orders> = With<Registry, { orders?: Orders }>;

/** The same, where the opening may give the registry's own orders. */
type OptionsWith<Orders extends AnyOrders> = With<
  SimulateOptions,
  {
    registry?: RegistryWith<Orders> | (() => RegistryWith<Orders>);
    opening?: readonly NoInfer<RequestOf<{ orders: Orders }>>[];
  }
>;

/** A battle that broke an invariant. */
export type Failure = { seed: number; invariant: string; message: string };

/** A failure, shrunk. `scenario` is YAML for `musterline run`, and `trial` is the same for `playTrial`. */
export type ShrunkFailure = Failure & { scenario: string; trial: Trial; cause?: unknown };

/** What a simulation found. It ends at its first failure. */
export type Report = {
  battles: number;
  ticks: number;
  coverage: ChartReport[];
  /** A sentence for each of the host's charts with a state that was never reached. */
  unreached: string[];
  failure?: ShrunkFailure;
};

/** Plays battles by their seeds, and counts what they reach. */
export class Simulator {
  /** Of the charts in the host's registry, and then of the built-in charts. */
  readonly coverage: ChartCoverage;
  ticks = 0;
  private readonly trials: Arbitrary<Trial>;

  constructor(private readonly options: TrialOptions = {}) {
    readOrThrow(optionsSchema, options, "options");
    const { registry } = options;
    const own = typeof registry === "function" ? registry() : registry;
    // A registry or settings that are wrong are refused here, in the battle's own words.
    createBattle({
      ...options.settings,
      registry: own ?? faultyRegistry,
      terrain: options.terrain ?? undefined,
    }).stop();
    // The host's come first, and take the place of built-in ones of the same name.
    this.coverage = new ChartCoverage({ ...chartsOf(own), ...builtInCharts, ...chartsOf(own) });
    this.trials = anyTrial(options);
  }

  /** The trial that a seed stands for. */
  trialOf(seed: number): Trial {
    return fc.sample(this.trials, { seed, numRuns: 1, unbiased: true, examples: [] })[0];
  }

  /** Plays one seed. */
  play(seed: number): Failure | undefined {
    const { referee, violation } = playTrial(this.trialOf(seed), this.options, this.coverage);
    this.ticks += referee.battle.ticks;
    return violation && { seed, invariant: violation.invariant, message: violation.message };
  }

  /** Shrinks a failure of `play`. */
  shrink(failure: Failure): ShrunkFailure {
    const { trial, played } = shrinkTrial(this.trialOf(failure.seed), this.options);
    const { message = `${failure.message} (it did not recur: your code keeps state, or is random)`, cause } =
      played.violation ?? {};
    return { ...failure, message, cause, trial, scenario: scenarioOf(trial, played, this.options) };
  }
}

/** Plays seeded battles with faults until one breaks an invariant, and shrinks that one. */
export function simulate<Orders extends AnyOrders = Record<never, never>>(
  options?: OptionsWith<Orders>,
): Report;
export function simulate(given: object = {}): Report {
  const options: SimulateOptions = given;
  const simulator = new Simulator(options);
  const { seeds = 100, seed: first = 1 } = options;
  let battles = 0;
  let failure: Failure | undefined;
  while (battles < seeds && !failure) failure = simulator.play(first + battles++);
  const coverage = simulator.coverage.report();
  const unreached = describeUnreached(coverage);
  return {
    battles,
    ticks: simulator.ticks,
    coverage,
    unreached,
    failure: failure && simulator.shrink(failure),
  };
}

/** `simulate` for a test: a failure is thrown, with its seed and its shrunk scenario. A state of the host's that was never reached is a printed warning. */
export function checkBattles<Orders extends AnyOrders = Record<never, never>>(
  options?: OptionsWith<Orders>,
): Report;
export function checkBattles(options: object = {}): Report {
  const report = simulate(options);
  if (!report.failure) {
    for (const sentence of report.unreached) console.warn(`[Musterline] ${sentence}`);
    return report;
  }
  const { seed, message, scenario, cause } = report.failure;
  throw new Error(`Seed ${seed} broke ${message}\n\n${scenario}`, cause === undefined ? {} : { cause });
}
