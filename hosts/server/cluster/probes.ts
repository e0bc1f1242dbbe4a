// What processes ask each other over HTTP, when a lease in Redis has run out or cannot be renewed.
import type { EventEmitter } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Server } from "../colyseus.ts";

/** Milliseconds. */
const PROBE_TIMEOUT = 1000;
const PROBE_PATH = "/musterline/rooms/";
const KEY_HEADER = "musterline-key";

/** This process's answers. */
export type ProbeResponder = {
  runs(room: string): boolean;
  /** Promises not to take a room over for a lease's length, if it can. `key` shows that a process is asking. */
  promise(room: string, key: string): boolean;
};

/** One for the process, as Colyseus's matchmaker is. */
let responder: ProbeResponder | undefined;
const served = new WeakSet<EventEmitter>();

async function probe(address: string, room: string, request: RequestInit = {}): Promise<string | undefined> {
  try {
    const url = address.replace(/\/$/, "") + PROBE_PATH + room;
    const signal = AbortSignal.timeout(PROBE_TIMEOUT);
    return await (await fetch(url, { ...request, signal, redirect: "error" })).text();
  } catch {
    return undefined;
  }
}

/** Whether a process says that it still runs a room, though it saves no checkpoint of it. */
export const stillRuns = async (address: string, room: string): Promise<boolean> =>
  (await probe(address, room)) === room;

/** Whether a process promises to leave a room alone. */
export const promisesToLeave = async (address: string, room: string, key: string): Promise<boolean> =>
  (await probe(address, room, { method: "POST", headers: { [KEY_HEADER]: key } })) === `promised ${room}`;

/** Middleware that answers the cluster's other processes. `joinCluster` adds it to Colyseus's server by itself. */
export function answerProbes(request: IncomingMessage, response: ServerResponse, next: () => void): void {
  if (!request.url?.startsWith(PROBE_PATH)) return next();
  const room = request.url.slice(PROBE_PATH.length);
  const answer =
    request.method === "POST"
      ? responder?.promise(room, String(request.headers[KEY_HEADER])) && `promised ${room}`
      : responder?.runs(room) && room;
  response.writeHead(answer ? 200 : 404, { "content-type": "text/plain" }).end(answer || undefined);
}

/** Answers probes ahead of the host's own routes, from the first call after its Colyseus server has been made. */
export function serveProbes(answers: ProbeResponder): void {
  responder = answers;
  const http: EventEmitter | undefined = Server.current?.transport?.server;
  if (!http || served.has(http)) return;
  served.add(http);
  // A listener cannot keep the others from answering too, and Colyseus puts its own first when it starts.
  const emit = http.emit.bind(http);
  http.emit = (event: string, ...args: [IncomingMessage, ServerResponse]): boolean => {
    if (event !== "request") return emit(event, ...args);
    answerProbes(...args, () => emit(event, ...args));
    return true;
  };
}
