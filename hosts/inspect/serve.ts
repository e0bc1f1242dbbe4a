import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { InputError } from "../../model/input-error.ts";
import { readPageFiles } from "./page-files.ts";
import type { Timeline } from "./timeline.ts";
import { handleRequest } from "./routes.ts";
import { InspectorSession } from "./session.ts";

/** A running inspector. */
export type Inspector = {
  /** The address of its page. */
  url: string;
  /** Stops serving, and lets go of the battle. */
  close(): Promise<void>;
};

const HOST = "127.0.0.1";

/** Serves a timeline on loopback until it is closed or its battle is stopped. Port 0 is any free one. */
export async function serve(timeline: Timeline, title: string, port: number): Promise<Inspector> {
  const session = new InspectorSession(timeline, title);
  const server = createServer({ noDelay: true });
  try {
    const files = await readPageFiles();
    server.on("request", (request, response) => void handleRequest(request, response, session, files));
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    session.close();
    throw listenError(error as NodeJS.ErrnoException, port);
  }
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
  const closed = new Promise<void>((resolve) => server.on("close", resolve));

  function close(): Promise<void> {
    if (!server.listening) return closed;
    session.close();
    server.close();
    // A turn of the event loop lets the last update out first.
    setImmediate(() => server.closeAllConnections());
    return closed;
  }

  if (timeline.mode !== "scripted") session.control({ type: "play" });
  const ending = timeline.entries$.subscribe({ complete: () => void close() });
  server.on("close", () => ending.unsubscribe());
  return { url, close };
}

function listenError(error: NodeJS.ErrnoException, port: number): Error {
  if (error.syscall !== "listen") return error;
  const cause = error.code === "EADDRINUSE" ? "is in use" : `cannot be opened (${error.code})`;
  return new InputError(`Port ${port} ${cause}; choose another, or 0 for any free one`);
}
