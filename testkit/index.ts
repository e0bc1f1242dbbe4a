export { battleCommands, type BattleCommand } from "./commands.ts";
export {
  builtInCharts,
  ChartCoverage,
  chartsOf,
  describeCoverage,
  type ChartReport,
  type Reach,
} from "./coverage.ts";
export { invariants } from "./invariants/index.ts";
export { Violation } from "./invariant.ts";
export { MotionMeter, type Motion } from "./motion.ts";
export { chartPaths, graphOptions, type ChartPath, type GraphOptions } from "./paths.ts";
export type { PathOptions } from "./chart-samples.ts";
export { aim, pickOf, type PickKind } from "./id-picks.ts";
export { playTrial, type Played } from "./play.ts";
export { Referee, type Entry, type RefereeConfig } from "./checked-battle.ts";
export { anyRequest, malformed, orderArbitraries, requestArbitraries } from "./requests.ts";
export { checkBattles, simulate, Simulator } from "./simulate.ts";
export { anyTrial, type Trial, type TrialOptions, type TrialStep } from "./random-battle.ts";

export type { SmallMap as Ground } from "./maps.ts";
export type {
  Cause,
  Check,
  DriverCall,
  Invariant,
  Moment,
  BattleOutput as News,
  BattleViews as Views,
} from "./invariant.ts";
export type { Failure, Report, ShrunkFailure, SimulateOptions } from "./simulate.ts";
export type { Vocabulary } from "./request-options.ts";
