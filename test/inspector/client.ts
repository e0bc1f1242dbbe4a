import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { decodeMultiStream } from "@msgpack/msgpack";
import { onTestFinished, vi } from "vitest";
import { inspect } from "../../hosts/inspect/index.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const MAIN = `${ROOT}dist/hosts/cli/main.js`;

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

/** An inspector that closes with the test. */
export async function startInspector(battle, options?) {
  const inspector = await inspect(battle, options);
  onTestFinished(inspector.close);
  return inspector;
}

/** Runs Node to its end. */
export const node = (...words) =>
  new Promise((resolve) =>
    execFile(process.execPath, words, { cwd: ROOT }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

export const musterline = (...words) => node(MAIN, ...words);

/** The address that `musterline inspect` prints. It runs until the test ends. */
export async function startInspectCommand(...words) {
  const child = spawn(process.execPath, [MAIN, "inspect", ...words], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill());
  for await (const line of createInterface(child.stdout)) return line.match(/http:\S+/)[0];
  throw new Error("The command ended without printing an address");
}

/** One request with any headers. Its response is left unread. */
export async function sendRequest(url, path, { body, headers } = {}) {
  const asked = request(url, { path, method: body ? "POST" : "GET", headers, agent: false });
  onTestFinished(() => void asked.destroy());
  const [response] = await once(
    asked.end(typeof body === "object" ? JSON.stringify(body) : body),
    "response",
  );
  return response.on("error", () => undefined);
}

export const updateRequest = (selection = { kind: "battle", id: "battle" }) => ({
  selection,
  session: "",
  through: 0,
});

/** What a page would have, without a browser. `read` starts it reading. */
export async function stalledClient(url, selection?) {
  const response = await sendRequest(url, "/updates", { body: updateRequest(selection) });
  const client = {
    shown: {},
    entries: [],
    updates: 0,
    send: async (body) => (await sendRequest(url, "/control", { body })).statusCode,
    async read() {
      for await (const { entries = [], ...parts } of decodeMultiStream(response)) {
        Object.assign(client.shown, parts);
        client.entries = client.entries.concat(entries);
        client.updates++;
      }
    },
  };
  return client;
}

export async function connectedClient(url, selection?) {
  const client = await stalledClient(url, selection);
  client.read().catch(() => undefined);
  await vi.waitUntil(() => client.updates > 0, { timeout: 30_000, interval: 5 });
  return client;
}
