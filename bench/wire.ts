import type { AddressInfo } from "node:net";
import { Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { createBattle, Feed } from "musterline";
import { connect, Mirror } from "musterline/client";
import { battleRoom, Metrics } from "musterline/colyseus";
import { advance, loadScenario, playSteps, type LoadedScenario } from "musterline/node";
import { filter, firstValueFrom } from "rxjs";
import type { Row } from "./row.ts";

const TICKS_A_FRAME = 3;
/** The march out, the change of shape and the march back. */
const SECONDS = 35;

// The least that a Schema of units can hold, in its smallest type that is not whole numbers.
const Unit = schema({ x: t.float32(), y: t.float32(), facing: t.float32() }, "Unit");
const Army = schema({ units: t.map(Unit) }, "Army");

/** Both streams start with their whole state. Ours also has squads, peers, and one side's orders and intents. */
function bytesRow(scenario: LoadedScenario): Row {
  const battle = createBattle({ ...scenario.settings, terrain: scenario.terrain });
  playSteps(scenario, battle);
  while (battle.state !== "fighting") advance(scenario, battle);
  const feed = new Feed(battle);
  const viewer = feed.viewer(battle.peers()[0].id);
  const mirror = new Mirror();
  Encoder.BUFFER_SIZE = 1 << 20;
  const army = new Army();
  const encoder = new Encoder(army);
  let [ours, theirs, worst] = [0, 0, 0];
  for (let tick = 0; tick < SECONDS * battle.settings.tickRate; tick++) {
    advance(scenario, battle);
    if (tick % TICKS_A_FRAME !== 0) continue;
    feed.capture();
    const frame = viewer() as Uint8Array;
    mirror.apply(frame);
    ours += frame.length;
    const seen = new Map(mirror.units().map(({ id, position }) => [id, position]));
    for (const { id, position, facing } of battle.units()) {
      const unit = army.units.get(id) ?? new Unit();
      if (!army.units.has(id)) army.units.set(id, unit);
      // Rounded as they are sent, so that a change too small to send costs it nothing.
      unit.x = Math.fround(position.x);
      unit.y = Math.fround(position.y);
      unit.facing = Math.fround(Math.atan2(facing.y, facing.x));
      const { x = Infinity, y = Infinity } = seen.get(id) ?? {};
      worst = Math.max(worst, Math.hypot(x - position.x, y - position.y));
    }
    theirs += encoder.encode().length;
    encoder.discardChanges();
  }
  return {
    work: `Bytes a second to one captain, ${army.units.size.toLocaleString("en")} units marching`,
    beside: "A plain Colyseus Schema, also at 20 a second",
    ours: ours / SECONDS,
    theirs: theirs / SECONDS,
    unit: "bytes",
    target: { atLeast: 4 },
    fault: worst > 0.05 ? `a position is ${worst.toFixed(3)} m out` : undefined,
  };
}

/** Two feeds of one battle take turns to make and pack a frame for both sides. Each figure is a mean. */
function fogRow(scenario: LoadedScenario): Row {
  const battle = createBattle({ ...scenario.settings, terrain: scenario.terrain });
  playSteps(scenario, battle);
  while (battle.state !== "fighting") advance(scenario, battle);
  const peers = [...new Map(battle.peers().map(({ side, id }) => [side, id])).values()];
  const runs = [{ sight: 60 }, {}].map((options) => {
    const feed = new Feed(battle, options);
    return { feed, viewers: peers.map((peer) => feed.viewer(peer)), time: 0 };
  });
  const frames = (SECONDS * battle.settings.tickRate) / TICKS_A_FRAME;
  for (let frame = 0; frame < frames; frame++) {
    for (let tick = 0; tick < TICKS_A_FRAME; tick++) advance(scenario, battle);
    for (const run of frame % 2 ? runs : runs.toReversed()) {
      const began = performance.now();
      run.feed.capture();
      for (const viewer of run.viewers) viewer();
      run.time += performance.now() - began;
    }
  }
  return {
    work: "A frame for two sides under fog, 1,040 units marching",
    beside: "The same with no fog",
    ours: runs[0].time / frames,
    theirs: runs[1].time / frames,
    unit: "ms",
  };
}

/** The room's own measure of making frames and writing them to 40 real sockets, spread over the ticks. */
async function servingRow({ settings, terrain }: LoadedScenario): Promise<Row> {
  const metrics = new Metrics();
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define(
    "battle",
    battleRoom({ battle: { ...settings, terrain }, quorum: 40, lobbySeconds: 0, speed: 3, metrics }),
  );
  await server.listen(0, "127.0.0.1");
  const url = `http://127.0.0.1:${(transport.server?.address() as AddressInfo).port}`;
  const clients = [];
  for (let count = 0; count < 40; count++)
    clients.push(await connect(url, { side: count % 2 ? "attacker" : "defender" }));
  const [{ mirror, frames$ }] = clients;
  const reach = (done: () => boolean): Promise<number> => firstValueFrom(frames$.pipe(filter(done)));
  await reach(() => mirror.status?.state === "fighting");
  for (const client of clients) await client.order({ type: "advance" });

  const warm = mirror.tick + 4 * settings.tickRate;
  const from = await reach(() => mirror.tick >= warm);
  const before = { frames: metrics.frames.sum, ticks: metrics.ticks.sum };
  const ticks = (await reach(() => mirror.tick >= from + 10 * settings.tickRate)) - from;
  const ours = (1000 * (metrics.frames.sum - before.frames)) / ticks;
  const theirs = (1000 * (metrics.ticks.sum - before.ticks)) / ticks;
  await server.gracefullyShutdown(false);
  return {
    work: "Serving 40 clients, for each tick",
    beside: "That tick, 1,040 units marching",
    ours,
    theirs,
    unit: "ms",
  };
}

export async function rows(): Promise<Row[]> {
  const scenario = await loadScenario("captain-march");
  return [bytesRow(scenario), fogRow(scenario), await servingRow(scenario)];
}
