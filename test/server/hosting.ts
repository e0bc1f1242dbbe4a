import { once } from "node:events";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { afterAll, afterEach, beforeAll, vi } from "vitest";
import { WebSocket } from "ws";
import { connect } from "../../hosts/client/index.ts";
import { battleRoom, Metrics } from "../../hosts/server/index.ts";

/** Waits until `check` gives something true, and returns that. */
export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 10 });

export const selfOf = (client) => client.mirror.peers.get(client.peer);
export const troopsOf = (client) => client.mirror.units().filter((unit) => unit.owner === client.peer);
export const commanding = (client) =>
  until(() => selfOf(client)?.state === "commanding" && client.mirror.status.state === "fighting");

const clients = [];
afterEach(() => clients.splice(0).forEach((client) => client.leave()));

/** A client that leaves when the test ends. `links` and `events` gather what it hears. */
export async function player(url, options) {
  const client = Object.assign(await connect(url, options), { links: [], events: [] });
  client.link$.subscribe((link) => client.links.push(link));
  client.events$.subscribe((event) => client.events.push(event));
  clients.push(client);
  return client;
}

export const closing = (client) => until(() => client.links.find((link) => link.state === "closed"));

/** A host's own Colyseus server for this file's tests. Gives a function that defines a kind of room on it. */
export function hostRooms() {
  const transport = new WebSocketTransport({ maxPayload: 65_536, pingInterval: 0 });
  const logger = { debug() {}, info() {}, warn() {}, error() {} };
  const server = new Server({ transport, logger, greet: false, gracefullyShutdown: false });
  beforeAll(() => server.listen(0, "127.0.0.1"));
  afterAll(() => server.gracefullyShutdown(false));
  let kinds = 0;

  return (options = {}) => {
    const roomName = `kind-${kinds++}`;
    const url = `http://127.0.0.1:${transport.server.address().port}`;
    const battles = [];
    const logged = [];
    const note = (fields, message) => logged.push({ ...fields, message });
    const metrics = new Metrics();
    const room = battleRoom({
      battle: { mode: "captain", captain: { botsPerSide: 10 } },
      lobbySeconds: 0,
      metrics,
      log: { info: note, warn: note, error: note },
      ...options,
      onBattle(battle, info) {
        battles.push(battle);
        return options.onBattle?.(battle, info);
      },
    });
    server.define(roomName, room);
    const join = (more) => player(url, { roomName, ...more });
    return {
      url,
      battles,
      logged,
      metrics,
      join,
      joinBare: (greeting, headers?) => bareSocket(url, roomName, greeting, headers),
      reserve: (greeting, headers?) => reserve(url, roomName, greeting, headers),
    };
  };
}

/** Asks for a seat, and does not connect. */
export async function reserve(url, roomName, greeting = {}, headers = {}) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(greeting),
  };
  return (await fetch(new URL(`/matchmake/joinOrCreate/${roomName}`, url), request)).json();
}

/** Joins with no client library, so as to send any bytes. `closed` gives the code and the reason. */
async function bareSocket(url, roomName, greeting, headers) {
  const { processId, roomId, sessionId } = await reserve(url, roomName, greeting, headers);
  const socket = new WebSocket(`${url}/${processId}/${roomId}?sessionId=${sessionId}`);
  const closed = once(socket, "close").then(([code, reason]) => ({ code, reason: String(reason) }));
  const [[joinCode]] = await once(socket, "message");
  const heard = [];
  socket.on("message", (bytes) => heard.push(bytes));
  socket.send(Uint8Array.of(joinCode));
  return { socket, closed, heard, peer: sessionId };
}
