import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type BrowserContextOptions } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path =
    process.env.CHROMIUM_PATH ??
    NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error("Browser tests need Chromium: put it on PATH, or name it in CHROMIUM_PATH.");
  return path;
}

/** Headless Chromium with software WebGL. Playwright's own flags turn its background networking off. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"],
  });

/** A laptop-sized page. `problems` gathers its errors, and its requests beyond loopback, which are stopped. */
export async function openPage(browser: Browser, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  const problems: string[] = [];
  const isForeign = (url: URL) => url.hostname !== "" && !LOOPBACK.includes(url.hostname);
  page.on("console", (message) => message.type() === "error" && problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`uncaught: ${error.message}`));
  await page.route(isForeign, (route) => {
    problems.push(`request: ${route.request().url()}`);
    return route.abort();
  });
  page.on(
    "websocket",
    (socket) => isForeign(new URL(socket.url())) && problems.push(`socket: ${socket.url()}`),
  );
  return { page, problems };
}
