export { battleMachine } from "./battle.ts";
export { formationMachine } from "./formation.ts";
export { peerMachine } from "./peer.ts";
export { squadMachine } from "./squad.ts";
export { subFormationMachine } from "./sub-formation.ts";
