export { describeChart, type Chart, type ChartState, type ChartTransition } from "./describe.ts";
export { drawChart } from "./draw.ts";
export { activeStates, matchingTransitions } from "./active-states.ts";
export { CHART_STYLE } from "./style.ts";
