// Every mode, one a line, by the name that settings give it.
export { captain } from "./captain/index.ts";
export { enlisted } from "./enlisted/index.ts";
export { open } from "./open/index.ts";
