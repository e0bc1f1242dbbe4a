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
export async function inspected(battle, options?) {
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
export async function served(...words) {
  const child = spawn(process.execPath, [MAIN, "inspect", ...words], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill());
  for await (const line of createInterface(child.stdout)) return line.match(/http:\S+/)[0];
  throw new Error("The command ended without printing an address");
}

/** One request with any headers. Its response is left unread. */
export async function ask(url, path, { body, headers } = {}) {
  const asked = request(url, { path, method: body ? "POST" : "GET", headers, agent: false });
  onTestFinished(() => void asked.destroy());
  const [response] = await once(
    asked.end(typeof body === "object" ? JSON.stringify(body) : body),
    "response",
  );
  return response.on("error", () => undefined);
}

export const viewpoint = (selection = { kind: "battle", id: "battle" }) => ({
  selection,
  session: "",
  through: 0,
});

/** What a page would have, without a browser. `read` starts it reading. */
export async function stalledLink(url, selection?) {
  const response = await ask(url, "/updates", { body: viewpoint(selection) });
  const link = {
    shown: {},
    entries: [],
    updates: 0,
    send: async (body) => (await ask(url, "/control", { body })).statusCode,
    async read() {
      for await (const { entries = [], ...parts } of decodeMultiStream(response)) {
        Object.assign(link.shown, parts);
        link.entries = link.entries.concat(entries);
        link.updates++;
      }
    },
  };
  return link;
}

export async function linked(url, selection?) {
  const link = await stalledLink(url, selection);
  link.read().catch(() => undefined);
  await vi.waitUntil(() => link.updates > 0, { timeout: 30_000, interval: 5 });
  return link;
}
