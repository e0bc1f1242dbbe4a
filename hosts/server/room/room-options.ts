import type { AuthContext } from "@colyseus/core";
import * as z from "zod";
import { hostFunction, wireOptionsSchema, type WireOptions } from "../../../formats/wire/feed-options.ts";
import {
  createBattle,
  LIMITS,
  type Battle,
  type BattleConfig,
  type JoinSpec,
  type Settings,
} from "../../../index.ts";
import { InputError } from "../../../model/input-error.ts";
import { readOrThrow } from "../../../model/problems.ts";
import { suggest } from "../../../model/spelling.ts";
import { quote } from "../../../model/text.ts";
import { TROOP_CLASSES } from "../../../model/troops.ts";
import { fields, list, name } from "../../../model/values.ts";
import type { Cluster } from "../cluster/join-cluster.ts";
import { logOption, type Log } from "../log.ts";
import { Metrics } from "../metrics.ts";

/** What the host's authentication knows of a player. It must be plain JSON. */
export type Identity = {
  /** Default: an id that the room makes up. */
  peer?: string;
  /** In place of the name that the client chose. */
  name?: string;
  /** Enlisted mode: the player's tier, gear and party. */
  enlistment?: PlayerEnlistment;
};

export type PlayerEnlistment = Omit<JoinSpec, "peer" | "side" | "troop">;

/** Which battle of which room. `resumed` is true where it goes on from another process's checkpoint. */
export type MatchInfo = { room: string; match: number; resumed: boolean };

/** What `battleRoom` takes. Its hooks are given a `Played`, which is a battle that may know its registry's names. */
export type BattleRoomOptions<Played = Battle> = WireOptions & {
  /** Each match's configuration. The seed rises by one with each. */
  battle: BattleConfig;
  /** The sides that players may join. Default: those of the squads that `onBattle` makes, or attacker and defender. */
  sides?: readonly string[];
  /** The troops that a player may ask for. Default: all, the registry's included. */
  troops?: readonly string[];
  /** Clients, spectators included, that a lobby waits for. Default 1. */
  quorum?: number;
  /** Seconds from then to the start. Default 3. */
  lobbySeconds?: number;
  /** Seconds from the end of a match to the next one's lobby. Default 10. */
  intervalSeconds?: number;
  /** Players and spectators in a room. Default 64. */
  seats?: number;
  /** Rooms of this kind in a process. Default 8. */
  maxRooms?: number;
  /** Frames in a second of battle time. Default 20. */
  frameRate?: number;
  /** Seconds of battle time in a second. Default 1. */
  speed?: number;
  /** Other sites whose pages' cookies `authenticate` may see. Default: none but the server's own. */
  origins?: readonly string[];
  /** Proxies in front of the server that each add to X-Forwarded-For. Default 0. */
  proxies?: number;
  /** Runs before a seat is given, on each connection. False turns the client away. */
  authenticate?(context: AuthContext): Identity | false | Promise<Identity | false>;
  /** Enlisted mode: the tier, gear and party of a player whose identity has none. It cannot be async. */
  enlist?(player: { peer: string; side: string }): PlayerEnlistment | undefined;
  /** Runs, and is awaited, before anyone joins each battle. A function that it returns is called before that battle is stopped. */
  onBattle?(battle: Played, info: MatchInfo): unknown;
  /** Runs one tick, and cannot be async. Default: `battle.tick()`. */
  step?(battle: Played): void;
  /** Answers a client's `send`, and is awaited. `data` is untrusted JSON. */
  onMessage?(battle: Played, peer: string, data: unknown): unknown;
  /** From `joinCluster`, to save checkpoints and resume the rooms of a process that dies. */
  cluster?: Cluster;
  /** Counts ticks, frames and clients. */
  metrics?: Metrics;
  /** Default: errors go to the console. */
  log?: Log;
};

const hook = <Name extends keyof BattleRoomOptions>(): z.ZodOptional<z.ZodType<BattleRoomOptions[Name]>> =>
  hostFunction();
const object = <Value>(advice: string): z.ZodType<Value> =>
  z.custom<Value>((value) => typeof value === "object" && value !== null, advice);
const seconds = z.number().min(0).max(86_400);
const peerCount = z.int().min(1).max(LIMITS.peers);

const optionsSchema = fields({
  battle: object<BattleConfig>('must be a battle\'s configuration, such as { mode: "captain" }'),
  ...wireOptionsSchema.shape,
  sides: list(name, LIMITS.peers, 1).optional(),
  troops: list(name, LIMITS.registryEntries + TROOP_CLASSES.length).optional(),
  quorum: peerCount.default(1),
  lobbySeconds: seconds.default(3),
  intervalSeconds: seconds.default(10),
  seats: peerCount.default(64),
  maxRooms: z.int().min(1).default(8),
  frameRate: z.number().min(1).max(1000).default(20),
  speed: z.number().positive().default(1),
  origins: z
    .array(z.url({ protocol: /^https?$/, error: "must be a URL such as https://play.example.com" }))
    .default([]),
  proxies: z.int().min(0).default(0),
  authenticate: hook<"authenticate">(),
  enlist: hook<"enlist">(),
  onBattle: hook<"onBattle">(),
  step: hook<"step">(),
  onMessage: hook<"onMessage">(),
  cluster: z
    .custom<Cluster>(
      (value) => typeof (value as Cluster | null)?.hold === "function",
      "must be `await joinCluster(…)`",
    )
    .optional(),
  metrics: z.instanceof(Metrics).default(() => new Metrics()),
  log: logOption,
}).refine(({ quorum, seats }) => quorum <= seats, {
  path: ["quorum"],
  error: "must not be above seats, or no match starts",
});

/** Options with every default filled in. */
export type RoomSettings = z.output<typeof optionsSchema> & {
  battleSettings: Settings;
  troops: string[];
  /** The troops that a page lets its player choose from. */
  offeredTroops: string[];
};

/** A wrong option throws now, and not when the first player comes. */
export function readRoomOptions(options: BattleRoomOptions): RoomSettings {
  const settings = readOrThrow(optionsSchema, options, "options");
  const trial = createBattle(settings.battle);
  const known: string[] = trial.troops().map((troop) => troop.name);
  trial.stop();
  const { troops = known } = settings;
  const unknown = troops.find((troop) => !known.includes(troop));
  if (unknown !== undefined)
    throw new InputError(`options.troops: there is no troop ${quote(unknown)}; ${suggest(unknown, known)}`);
  // These two modes make nothing of a player's troop, though the host of an open battle may.
  const { mode } = trial.settings;
  const isOffered = mode === "open" ? settings.troops !== undefined : mode !== "enlisted";
  return { ...settings, battleSettings: trial.settings, troops, offeredTroops: isOffered ? troops : [] };
}
