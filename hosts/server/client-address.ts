import { isIP } from "node:net";

/**
 * A client's IP address. Each proxy appends the address that it saw to X-Forwarded-For, so only the last
 * `proxies` entries can be trusted: the client may have written the others.
 */
export function clientAddress(
  socketAddress: string | undefined,
  forwardedFor: string | null | undefined,
  proxies: number,
): string | undefined {
  const forwarded = proxies > 0 ? forwardedFor?.split(",").slice(-proxies)[0] : undefined;
  // Some proxies add the port.
  const bare = forwarded?.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  return (bare && isIP(bare) ? bare : socketAddress)?.replace(/^::ffff:(?=\d+\.)/i, "");
}

/** What limits count as one address. One household has a whole IPv6 /64, so that is one. */
export function networkOf(address = ""): string {
  if (isIP(address) !== 6) return address;
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16).toString(16))
    .join(":");
}
