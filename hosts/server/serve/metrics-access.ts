import type { IncomingMessage } from "node:http";
import { BlockList, isIPv6 } from "node:net";
import { clientAddress } from "../client-address.ts";
import { isLoopback } from "./origins.ts";

const PROXY_HEADERS = ["x-forwarded-for", "x-real-ip", "forwarded", "via"];

const familyOf = (address: string): "ipv4" | "ipv6" => (isIPv6(address) ? "ipv6" : "ipv4");

/** Who may read `/metrics`: a program on this machine, and the addresses in `ranges`, such as 10.0.0.0/8. */
export function metricsAccess(
  ranges: readonly string[],
  proxies: number,
): (request: IncomingMessage) => boolean {
  const allowed = new BlockList();
  for (const [address, bits] of ranges.map((range) => range.split("/")))
    allowed.addSubnet(address, Number(bits ?? (isIPv6(address) ? 128 : 32)), familyOf(address));
  return ({ socket, headers }) => {
    const address =
      clientAddress(socket.remoteAddress, headers["x-forwarded-for"]?.toString(), proxies) ?? "";
    if (allowed.check(address, familyOf(address))) return true;
    // A proxy on this machine connects from loopback too, and so does a page that points its own name at it.
    const isDirect = !PROXY_HEADERS.some((name) => name in headers);
    return isDirect && isLoopback(address) && isLoopback(headers.host?.replace(/:\d+$/, "") ?? "");
  };
}
