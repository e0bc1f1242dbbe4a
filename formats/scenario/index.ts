export { advance, endingOf, playSteps, type Ending, type Surprise } from "./play.ts";
export { readScenario, writeScenario } from "./read.ts";
export { scenarioJsonSchema, type Scenario, type ScenarioData, type Step } from "./schema.ts";
