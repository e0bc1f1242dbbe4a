export { battleCommands, type BattleCommand } from "./commands.ts";
export { builtInCharts, ChartCoverage, describeCoverage, type ChartReport, type Reach } from "./coverage.ts";
export { invariants } from "./invariants/index.ts";
export { Violation } from "./moment.ts";
export { chartPaths, type ChartPath, type PathOptions } from "./paths.ts";
export { aim, pickOf, type PickKind } from "./picks.ts";
export { playTrial, type Played } from "./play.ts";
export { Referee, type Entry, type RefereeConfig } from "./referee.ts";
export { anyRequest, malformed, orderArbitraries, requestArbitraries } from "./requests.ts";
export { checkBattles, simulate, Simulator } from "./simulate.ts";
export { anyTrial, type Trial, type TrialOptions, type TrialStep } from "./trial.ts";

export type { Ground } from "./grounds.ts";
export type { Cause, Check, DriverCall, Invariant, Moment, News, Views } from "./moment.ts";
export type { Failure, Report, ShrunkFailure, SimulateOptions } from "./simulate.ts";
export type { Vocabulary } from "./vocabulary.ts";
