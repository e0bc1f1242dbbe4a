export * from "../../formats/scenario/index.ts";
export * from "../recording/index.ts";
export { logToConsole } from "./console-log.ts";
export { loadMap, type MapOptions } from "./load-map.ts";
export {
  bundledScenarios,
  loadScenario,
  type LoadedScenario,
  type ScenarioOverrides,
} from "./load-scenario.ts";
export { runInRealTime, type RealTimeOptions } from "./real-time.ts";
export type { Verbosity } from "./verbosity.ts";
export { isRecording, loadRecording, recordToFile } from "./recording-files.ts";
