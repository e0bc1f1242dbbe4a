import type { IncomingHttpHeaders } from "node:http";

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i;

export const isLoopback = (hostname: string): boolean => LOOPBACK.test(hostname);

/** A URL's host and port, with every name for this machine made the same. */
function hostAndPortOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { hostname, host, port } = new URL(url);
  return isLoopback(hostname) ? `localhost:${port}` : host;
}

/** Which pages' requests a server accepts. */
export type OriginPolicy = {
  /** Whether it listens on loopback alone. */
  isLocal: boolean;
  /** The URLs, besides the one that a request is addressed to, at which its page may have been opened. */
  origins(): readonly string[];
};

/** Why a request is taken to come from another site's page, if it is. */
export function originProblem(
  { host = "", origin }: IncomingHttpHeaders,
  { isLocal, origins }: OriginPolicy,
): string | undefined {
  const isNamed = (place: string): boolean => origins().some((known) => hostAndPortOf(known) === place);
  const addressed = hostAndPortOf(`http://${host}`);
  // A site can point a name of its own at this machine, and its page then seems to be the server's.
  if (!addressed || (isLocal && !addressed.startsWith("localhost:") && !isNamed(addressed)))
    return "This server answers only as localhost. To serve another name, give it with --origin.";
  if (origin === undefined) return undefined;
  const from = hostAndPortOf(origin);
  if (!from || (from !== addressed && !isNamed(from)))
    return "This server answers only its own page. To let another page in, name it with --origin.";
}
