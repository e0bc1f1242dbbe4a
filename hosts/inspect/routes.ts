import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { InputError } from "../../model/input-error.ts";
import { readOrThrow } from "../../model/problems.ts";
import { PAST_LIMIT } from "../../model/values.ts";
import { controlSchema, updateRequestSchema } from "./messages.ts";
import type { PageFile } from "./page-files.ts";
import type { InspectorSession } from "./session.ts";

const MAX_PAGES = 16;
const MAX_BODY_BYTES = 8192;
// Any port will do, since a tunnel may forward another one.
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = new Map([
  [
    "content-security-policy",
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
  ],
  ["cross-origin-resource-policy", "same-origin"],
  ["x-content-type-options", "nosniff"],
  ["cache-control", "no-store"],
]);

/** A name that was rebound to this machine shows in Host, and another site's page in the other two. */
function isForeign({ headers, url }: IncomingMessage): boolean {
  const { host = "", origin = `http://${host}`, "sec-fetch-site": site = "none" } = headers;
  const isLinked = url === "/" && headers["sec-fetch-dest"] === "document";
  return (
    !LOOPBACK.test(host) || origin !== `http://${host}` || !(isLinked || /^(none|same-origin)$/.test(site))
  );
}

/** Answers one request: for the page's files, the stream of updates, or a control. */
export async function handleRequest(
  request: IncomingMessage,
  response: ServerResponse,
  session: InspectorSession,
  files: Map<string, PageFile>,
): Promise<void> {
  const refuse = (status: number, message: string): void =>
    void response
      .writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" })
      .end(message);
  response.setHeaders(HEADERS);
  if (isForeign(request)) return refuse(403, "The inspector answers only its own page, on localhost.");
  const path = request.url?.split("?")[0] ?? "";
  const file = request.method === "GET" && files.get(path);
  if (file) return void response.writeHead(200, { "content-type": file.type }).end(file.body);
  if (request.method !== "POST" || (path !== "/updates" && path !== "/control"))
    return refuse(404, "Not found.");
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES))
    return refuse(413, `A request must state its length, which is at most ${MAX_BODY_BYTES} bytes.`);
  try {
    const body: unknown = JSON.parse(await text(request));
    if (path === "/control") {
      session.control(readOrThrow(controlSchema, body, "control"));
      return void response.writeHead(204).end();
    }
    const updateRequest = readOrThrow(updateRequestSchema, body, "viewpoint");
    if (session.pageCount >= MAX_PAGES) return refuse(503, `${PAST_LIMIT} ${MAX_PAGES} open pages`);
    if (response.destroyed) return;
    // Unchunked, an update is one write instead of four.
    response.removeHeader("transfer-encoding");
    response
      .writeHead(200, { "content-type": "application/vnd.msgpack", connection: "close" })
      .flushHeaders();
    session.show(response, updateRequest);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else refuse(error instanceof InputError || error instanceof SyntaxError ? 400 : 500, String(error));
  }
}
