import type { IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createAuthContext, matchMaker } from "@colyseus/core";
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import type { Cluster, Metrics } from "../index.ts";
import { CLIENT_LIMITS } from "../room/client-socket.ts";
import type { MatchRecorder } from "./match-recorder.ts";
import { originProblem, type OriginPolicy } from "./origins.ts";

/** With `create`, one stranger could fill the process with empty rooms. */
const METHODS = new Set(["joinOrCreate", "joinById"]);

const pageFolder = (): string =>
  join(dirname(createRequire(import.meta.url).resolve("musterline/package.json")), "dist", "web", "player");

const guard =
  (policy: OriginPolicy, cluster: Cluster | undefined): RequestHandler =>
  (request, response, next) => {
    const why = originProblem(request.headers, policy);
    if (why) return void response.status(403).json({ error: why });
    // In a cluster the room may be in a process that starts after the page is served.
    const sockets = cluster ? "http: https: ws: wss:" : "'self'";
    response.set({
      "content-security-policy": `default-src 'self'; connect-src ${sockets}; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'`,
      "x-content-type-options": "nosniff",
      vary: "origin",
    });
    const { origin } = request.headers;
    if (origin) {
      response.set({
        "access-control-allow-origin": origin,
        "access-control-allow-credentials": "true",
        "access-control-allow-headers": "content-type, authorization",
      });
    }
    if (request.method === "OPTIONS") response.sendStatus(204);
    else next();
  };

const matchmake =
  (cluster: Cluster | undefined): RequestHandler<{ method: string; room: string }> =>
  async ({ params, body, headers, socket }, response, next) => {
    if (!METHODS.has(params.method)) return next();
    if (cluster?.isConnected === false || matchMaker.state !== matchMaker.MatchMakerState.READY)
      return void response.status(503).json({ error: "the server is taking nobody in just now; try again" });
    const context = createAuthContext({
      headers: headers as Record<string, string>,
      remoteAddress: socket.remoteAddress,
      req: { socket },
    });
    response.json(await matchMaker.controller.invokeMethod(params.method, params.room, body, context));
  };

// Express knows an error handler by its four parameters. Colyseus's codes are HTTP statuses, from 520.
const sendError: ErrorRequestHandler = (error, _request, response, next) => {
  if (response.headersSent) return next(error);
  const status = [error.status, error.code].find((code) => code >= 400 && code < 600) ?? 500;
  response.status(status).json({ code: status, error: error.message });
};

type RouteOptions = {
  policy: OriginPolicy;
  metrics: Metrics;
  mayReadMetrics(request: IncomingMessage): boolean;
  cluster?: Cluster;
  recorder?: MatchRecorder;
};

/** All that the server answers over HTTP: the page, matchmaking, its health and its metrics. */
export function createRoutes({ policy, metrics, mayReadMetrics, cluster, recorder }: RouteOptions): Express {
  return express()
    .disable("x-powered-by")
    .use(guard(policy, cluster))
    .get("/health", (_request, response) => {
      const isReady = matchMaker.state === matchMaker.MatchMakerState.READY;
      const { rooms, clients } = metrics;
      const redis = cluster && (cluster.isConnected ? "connected" : "away");
      const recording = recorder?.isFailing ? "failing" : undefined;
      response.status(isReady ? 200 : 503).json({ ok: isReady, rooms, clients, redis, recording });
    })
    .get("/metrics", (request, response) => {
      if (mayReadMetrics(request)) response.type("text/plain; version=0.0.4").send(metrics.text());
      else response.status(403).json({ error: "To let another machine read this, give --metrics-from." });
    })
    .post("/matchmake/:method/:room", express.json({ limit: CLIENT_LIMITS.messageBytes }), matchmake(cluster))
    .use(express.static(pageFolder()), sendError);
}
