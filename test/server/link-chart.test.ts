// What the link's chart decides, seen through `connect`. The tests play the server's part, on a fake clock.
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Channel } from "../../formats/wire/messages.ts";
import { Closed, connect } from "../../hosts/client/index.ts";
import { joinRoom } from "../../hosts/client/join-room.ts";
import { createBattle, Feed } from "../../index.ts";

vi.mock("../../hosts/client/join-room.ts", async (original) => ({
  ...(await original()),
  joinRoom: vi.fn(),
}));

const feed = new Feed(createBattle());
feed.capture();
const KEYFRAME = feed.viewer()();
const [HOME, OTHER] = ["http://home.example/", "http://other.example/"];
const DROPPED = 1006;
const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);

/** Each time that the client has asked for a seat. */
let tries;

/** `state` is asked, refused, open, closed, or else how the client closed it: left, disconnected or aborted. */
function seatRequest(address, options) {
  const listeners = new Map();
  let answer, onLeave;
  const end = (state, code, reason) => {
    request.state = state;
    onLeave(code, reason);
  };
  const room = {
    roomId: "room",
    onMessage: (channel, listener) => listeners.set(channel, listener),
    onLeave: (listener) => (onLeave = listener),
    sendBytes: () => request.sent++,
    leave: (forGood) => {
      request.state = forGood ? "left" : "disconnected";
      queueMicrotask(() => onLeave(1000));
    },
    connection: {
      get isOpen() {
        return request.state === "open";
      },
      close: (code, reason) => end("aborted", code, reason),
    },
  };
  const request = {
    ...address,
    options,
    state: "asked",
    sent: 0,
    joined: new Promise((resolve, reject) => (answer = { resolve, reject })),
    refuse(code) {
      request.state = "refused";
      answer.reject(Object.assign(new Error(`refused with ${code}`), { code }));
      return pass();
    },
    async open() {
      request.state = "open";
      answer.resolve(room);
      await pass();
      listeners.get(Channel.notice)({ type: "welcome", peer: "ann", token: "secret", servers: [OTHER] });
    },
    frame: (bytes = KEYFRAME) => (listeners.get(Channel.bytes)(bytes), pass()),
    accept: () => request.open().then(() => request.frame()),
    close: (code, reason = "") => (end("closed", code, reason), pass()),
  };
  return request;
}

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "performance"] });
  vi.mocked(joinRoom).mockImplementation(
    (...request) => tries[tries.push(seatRequest(...request)) - 1].joined,
  );
});
afterEach(() => vi.useRealTimers());

/** `client` or `error` is set when `connect` settles. `links` gathers the link's states. */
function start(options = {}) {
  tries = [];
  const outcome = { client: undefined, error: undefined, links: [] };
  connect(HOME, { side: "attacker", ...options }).then(
    (client) => {
      outcome.client = client;
      client.link$.subscribe((link) => outcome.links.push(link.state === "closed" ? link : link.state));
    },
    (error) => (outcome.error = error),
  );
  return outcome;
}

async function connected(options?) {
  const outcome = start(options);
  await tries[0].accept();
  return outcome;
}

async function reconnecting(options?) {
  const outcome = await connected(options);
  await tries[0].close(DROPPED);
  return outcome;
}

/** The link has closed for this reason, asks for no more seats, and leaves no timer behind. */
async function expectClosed({ client, links }, code, reason) {
  const { length } = tries;
  await pass(60_000);
  expect(links.at(-1)).toEqual({ state: "closed", code, reason });
  expect([tries.length, vi.getTimerCount()]).toEqual([length, 0]);
  expect(await client.order({ type: "stop" })).toMatchObject({ reason: "wrongState" });
}

describe("joining", () => {
  test("ends at the first frame, and not before", async () => {
    const outcome = start();
    await tries[0].open();
    await pass(15_000);
    expect([outcome.client, outcome.error]).toEqual([undefined, undefined]);
    await tries[0].frame();
    void outcome.client.order({ type: "stop" });
    expect([outcome.links, tries.length, tries[0].sent]).toEqual([["connected"], 1, 1]);
  });

  test("tries five other rooms while they are full, after a pause", async () => {
    const outcome = start();
    for (let count = 1; count <= 6; count++) {
      expect([tries.length, tries.at(-1).options.side, outcome.error]).toEqual([
        count,
        "attacker",
        undefined,
      ]);
      await tries.at(-1).refuse(Closed.full);
      expect(tries).toHaveLength(count);
      await pass(300);
    }
    expect([outcome.error.code, tries.length]).toEqual([Closed.full, 6]);
  });

  test.each([
    [{ room: "room" }, Closed.full],
    [{}, Closed.refused],
    [{}, undefined],
  ])("with %o fails at once on the code %s", async (options, code) => {
    const outcome = start(options);
    await tries[0].refuse(code);
    await pass(1000);
    expect([outcome.error.message, tries.length]).toEqual([`refused with ${code}`, 1]);
  });

  test("fails when no frame ever comes", async () => {
    const outcome = start();
    await tries[0].open();
    await pass(17_000);
    expect([outcome.error.message, tries.map(({ state }) => state)]).toEqual([
      "the server fell silent",
      ["aborted"],
    ]);
  });

  test("fails, and gives the seat up, when a frame cannot be read", async () => {
    const outcome = start();
    await tries[0].open();
    await tries[0].frame(Uint8Array.of(0x91, 99));
    expect([outcome.error.message, tries[0].state]).toEqual([
      expect.stringContaining("wire version 99"),
      "left",
    ]);
  });
});

describe("a connected client", () => {
  test.each([
    ["leave", "left"],
    ["disconnect", "disconnected"],
  ])("closes on %s()", async (method, reason) => {
    const outcome = await connected();
    outcome.client[method]();
    expect(tries.map(({ state }) => state)).toEqual([reason]);
    await expectClosed(outcome, 1000, reason);
  });

  test.each([
    [{}, Closed.replaced],
    [{ retrySeconds: 0 }, DROPPED],
  ])("with %o does not come back after the code %i", async (options, code) => {
    const outcome = await connected(options);
    await tries[0].close(code, "why");
    expect(tries).toHaveLength(1);
    await expectClosed(outcome, code, "why");
  });

  test("drops a connection that has been silent for over five seconds, and makes another", async () => {
    const { links } = await connected();
    await pass(5000);
    expect([tries[0].state, links]).toEqual(["open", ["connected"]]);
    await pass(1000);
    expect([tries.map(({ state }) => state), links]).toEqual([
      ["aborted", "asked"],
      ["connected", "reconnecting"],
    ]);
    await tries[1].refuse();
    await pass(300);
    expect(tries).toHaveLength(3);
  });
});

describe("reconnecting", () => {
  test("shows its ticket to each known process in turn, refusing requests until it is back", async () => {
    const { client, links } = await reconnecting();
    for (const code of [undefined, Closed.full]) {
      const { length } = tries;
      await tries.at(-1).refuse(code);
      expect(tries).toHaveLength(length);
      await pass(300);
    }
    await tries[3].open();
    expect(await client.order({ type: "stop" })).toMatchObject({ reason: "wrongState" });
    await tries[3].frame();
    void client.order({ type: "stop" });
    expect(tries.slice(1).map(({ url, roomId, options }) => [url, roomId, options])).toEqual(
      [HOME, OTHER, HOME].map((url) => [url, "room", { token: "secret" }]),
    );
    expect([links, tries[3].sent]).toEqual([["connected", "reconnecting", "connected"], 1]);
  });

  test("moves on from a process that sends no frame", async () => {
    const { links } = await reconnecting();
    await tries[1].open();
    await pass(16_300);
    expect(tries.map(({ state }) => state)).toEqual(["closed", "aborted", "asked"]);
    expect([tries[2].url, tries[2].options, links]).toEqual([
      OTHER,
      { token: "secret" },
      ["connected", "reconnecting"],
    ]);
  });

  test("stops when the ticket is refused", async () => {
    const outcome = await reconnecting();
    await tries[1].refuse(Closed.refused);
    await expectClosed(outcome, Closed.refused, `refused with ${Closed.refused}`);
  });

  test("stops when its time is up, with the reason for the loss", async () => {
    const outcome = await reconnecting({ retrySeconds: 0.5 });
    for (const attempt of [1, 2]) await tries[attempt].refuse().then(() => pass(300));
    expect(tries).toHaveLength(3);
    await expectClosed(outcome, DROPPED, "the connection was lost");
  });

  test("stops on disconnect(), and closes a connection that was on its way", async () => {
    const outcome = await reconnecting();
    outcome.client.disconnect();
    await tries[1].open();
    expect(tries.map(({ state }) => state)).toEqual(["closed", "disconnected"]);
    await expectClosed(outcome, 1000, "disconnected");
  });
});

const act = fc.record({
  kind: fc.constantFrom(
    "refuse",
    "open",
    "open",
    "frame",
    "frame",
    "close",
    "wait",
    "wait",
    "order",
    "leave",
  ),
  code: fc.constantFrom(DROPPED, DROPPED, Closed.moved, Closed.full, Closed.ended),
  milliseconds: fc.constantFrom(100, 300, 7000),
});

test("whatever a server does, a client has one connection at most, and in the end closes and answers every request", async () => {
  const property = fc.asyncProperty(fc.array(act, { maxLength: 40, size: "max" }), async (acts) => {
    const { client, links } = await connected({ retrySeconds: 10 });
    const live = () => tries.filter(({ state }) => state === "asked" || state === "open");
    let unanswered = 0;
    for (const { kind, code, milliseconds } of acts) {
      const [request] = live();
      if (request?.state === "asked" && (kind === "refuse" || kind === "open")) await request[kind](code);
      else if (request?.state === "open" && kind === "frame") await request.frame();
      else if (request?.state === "open" && kind === "close") await request.close(code);
      else if (kind === "order" && ++unanswered) void client.order({ type: "stop" }).then(() => unanswered--);
      else if (kind === "leave" && code === Closed.ended) client.leave();
      else if (kind === "wait") await pass(milliseconds);
      expect(live().length).toBeLessThanOrEqual(1);
      if (links.at(-1) === "connected") expect(live()[0].state).toBe("open");
    }
    // The server goes away for good.
    for (let turn = 0; turn < 100 && (live().length > 0 || vi.getTimerCount() > 0); turn++)
      await (live()[0]?.state === "asked" ? live()[0].refuse() : pass(1000));
    await pass();
    expect(links.map((link) => link.state ?? link).join()).toMatch(
      /^(connected,reconnecting,)*(connected,)?closed$/,
    );
    expect([live(), unanswered, vi.getTimerCount()]).toEqual([[], 0, 0]);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
