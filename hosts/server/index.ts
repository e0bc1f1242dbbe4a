export { battleRoom } from "./room/battle-room.ts";
export { joinCluster, type Cluster, type ClusterOptions } from "./cluster/join-cluster.ts";
export { Metrics } from "./metrics.ts";
export { answerProbes } from "./cluster/probes.ts";

export type { Log } from "./log.ts";
export type { BattleRoomOptions, Identity, MatchInfo } from "./room/room-options.ts";
