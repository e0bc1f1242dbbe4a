// Every feature, one a line. Their order here decides nothing.
export { behaviours } from "./behaviours/index.ts";
export { combat } from "./combat/index.ts";
export { drivers } from "./drivers/index.ts";
export { hostMode } from "./host-mode/index.ts";
export { modifiers } from "./modifiers/index.ts";
export { tasks } from "./tasks/index.ts";
export { teamAi } from "./team-ai/index.ts";
