import { once } from "node:events";
import { createWebSocketInspector } from "@statelyai/inspect";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { createBattle } from "../../index.ts";
import { eventually } from "./client.ts";

test("Stately's inspector hears of each actor and its states, and changes no hash", async () => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const heard = [];
  server.on("connection", (socket) => socket.on("message", (data) => heard.push(JSON.parse(data))));
  const inspector = createWebSocketInspector({ url: `ws://127.0.0.1:${server.address().port}` });
  onTestFinished(() => {
    inspector.stop();
    server.close();
  });

  const hashes = [inspector.inspect, undefined].map((inspect) => {
    const battle = createBattle({ inspect });
    battle.createSquad({ id: "pikes", side: "blue", at: { x: 0, y: 0 }, size: 6 });
    battle.command({ squad: "pikes" }, { type: "move", to: { x: 0, y: 20 } });
    battle.tick(60);
    return battle.hash();
  });

  expect(hashes[0]).toBe(hashes[1]);
  await eventually(() => {
    const squad = heard.find(({ type, name }) => type === "@xstate.actor" && name === "squad:pikes");
    expect(JSON.parse(squad.definition).id).toBe("squad");
    const last = heard.findLast(
      ({ type, sessionId }) => type === "@xstate.snapshot" && sessionId === squad.sessionId,
    );
    expect(last.snapshot.value).toMatchObject({
      serving: { slots: "active", order: { underWay: "moving" } },
    });
  });
});
