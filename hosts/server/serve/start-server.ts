import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { format } from "node:util";
import { matchMaker, Server as Colyseus } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { ROOM_NAME } from "../../../formats/wire/messages.ts";
import { InputError } from "../../../model/input-error.ts";
import { printable } from "../../../model/text.ts";
import {
  battleRoom,
  joinCluster,
  Metrics,
  type BattleRoomOptions,
  type Cluster,
  type Log,
} from "../index.ts";
import type { MatchRecorder } from "./match-recorder.ts";
import { metricsAccess } from "./metrics-access.ts";
import { isLoopback, originProblem, type OriginPolicy } from "./origins.ts";
import { createRoutes } from "./routes.ts";

export type ServerOptions = {
  port: number;
  host: string;
  redis?: string;
  /** Where clients reach this one process. */
  publicUrl?: string;
  origins: readonly string[];
  proxies?: number;
  /** Addresses or ranges that may read the metrics. */
  metricsFrom?: readonly string[];
  recorder?: MatchRecorder;
  log: Log;
};

export type RunningServer = { url: string; close(): Promise<void> };

/** Bytes past which the socket is closed unread. Below it, a room refuses a long message and says why. */
const MAX_PAYLOAD = 64 * 1024;
/** Milliseconds for which a shutdown waits, since with Redis away Colyseus would wait for ever. */
const SHUTDOWN_TIMEOUT = 3000;
const ROOM_PATH = /^\/[\w-]+\/[\w-]+\?/;
const ALL_INTERFACES = new Set(["0.0.0.0", "::"]);

/** Hosts a room and its page. Colyseus keeps its state in the process, so there can be only one. */
export async function startServer(room: BattleRoomOptions, options: ServerOptions): Promise<RunningServer> {
  const { host, redis, publicUrl, log } = options;
  if (redis && !publicUrl && ALL_INTERFACES.has(host))
    throw new InputError(
      `With --redis and --host ${host}, give --public-url: where clients reach this process`,
    );
  const http = await listen(options);
  const shown = ALL_INTERFACES.has(host) ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  const url = `http://${shown}:${(http.address() as AddressInfo).port}/`;
  let cluster: Cluster | undefined;
  const metrics = new Metrics();
  try {
    cluster = redis === undefined ? undefined : await joinCluster({ redis, address: publicUrl ?? url, log });
    matchMaker.defineRoomType(ROOM_NAME, battleRoom({ ...room, cluster, metrics, log }));
  } catch (error) {
    http.close();
    await cluster?.close();
    throw error;
  }

  const given = [...options.origins, publicUrl ?? url];
  const policy: OriginPolicy = {
    isLocal: isLoopback(host),
    origins: () => [...given, ...(cluster?.addresses ?? [])],
  };
  const transport = new WebSocketTransport({ noServer: true, maxPayload: MAX_PAYLOAD });
  transport.attachToServer(http, { filter: (request) => mayUpgrade(request, policy) });
  const mayReadMetrics = metricsAccess(options.metricsFrom ?? [], options.proxies ?? 0);
  http.on("request", createRoutes({ policy, metrics, mayReadMetrics, cluster, recorder: options.recorder }));

  // Its `listen` is not called: that would put routes of its own ahead of the guard.
  new Colyseus({
    ...cluster?.serverOptions,
    transport,
    logger: colyseusLogger(log),
    gracefullyShutdown: false,
  });
  await matchMaker.accept();
  return {
    url,
    async close() {
      await Promise.race([matchMaker.gracefullyShutdown(), pause(SHUTDOWN_TIMEOUT, null, { ref: false })]);
      transport.shutdown();
      await cluster?.close();
      http.close();
    },
  };
}

async function listen({ port, host }: ServerOptions): Promise<Server> {
  const http = createServer();
  await once(http.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new InputError(`Port ${port} of ${printable(host)} ${cause}; choose another --port or --host`);
  });
  return http;
}

function mayUpgrade({ url = "", headers, socket }: IncomingMessage, policy: OriginPolicy): boolean {
  if (ROOM_PATH.test(url) && !originProblem(headers, policy)) return true;
  socket.on("error", () => socket.destroy());
  socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n", () => socket.destroy());
  return false;
}

/** Colyseus calls its logger with console-style arguments. */
function colyseusLogger(log: Log): object {
  const at =
    (level: keyof Log) =>
    (...parts: unknown[]): void =>
      log[level]({ from: "colyseus" }, format(...parts));
  return { trace() {}, debug() {}, info: at("info"), warn: at("warn"), error: at("warn") };
}
