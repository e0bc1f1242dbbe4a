export { battleRoom } from "./battle-room.ts";
export { joinCluster, type Cluster, type ClusterOptions } from "./cluster.ts";
export { Metrics } from "./metrics.ts";
export { answerProbes } from "./probes.ts";

export type { Log } from "./log.ts";
export type { BattleRoomOptions, Identity, MatchInfo } from "./room-options.ts";
