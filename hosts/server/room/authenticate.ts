import type { AuthContext } from "@colyseus/core";
import * as z from "zod";
import { readOrThrow } from "../../../model/problems.ts";
import { name } from "../../../model/values.ts";
import { clientAddress } from "../client-address.ts";
import { ErrorCode, ServerError } from "../colyseus.ts";
import { awaitHook } from "./hooks.ts";
import type { PlayerEnlistment, Identity, RoomSettings } from "./room-options.ts";

/** What is known of a client when it asks for a seat. It may be sent to another process, as JSON. */
export type Credentials = { identity: Identity; address?: string };

const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);

// Other fields are dropped, so that a host may return its own record of the account.
const identitySchema = z.object({
  peer: optional(name),
  name: optional(z.string()),
  enlistment: optional(z.looseObject({}) as z.ZodType<PlayerEnlistment>),
});

function isTrustedPage(headers: Headers, { origins, cluster }: RoomSettings): boolean {
  const origin = headers.get("origin");
  if (origin === null) return true;
  if (!URL.canParse(origin)) return false;
  const trusted = [...origins, ...(cluster?.addresses ?? [])];
  return (
    new URL(origin).host === headers.get("host") || trusted.some((url) => new URL(url).origin === origin)
  );
}

/** A browser adds cookies and a stored password to a request by itself, whichever site's page made it. */
function withoutBrowserCredentials({ token, ip, headers: all }: AuthContext): AuthContext {
  const headers = new Headers(all);
  headers.delete("cookie");
  if (!/^bearer /i.test(headers.get("authorization") ?? "")) headers.delete("authorization");
  return { token, ip, headers };
}

async function identify(context: AuthContext, settings: RoomSettings): Promise<Identity | false> {
  const { authenticate, log } = settings;
  if (!authenticate) return {};
  try {
    const given = isTrustedPage(context.headers, settings) ? context : withoutBrowserCredentials(context);
    const identity: unknown = await awaitHook("authenticate", authenticate(given));
    if (!identity) return false;
    return typeof identity === "object" ? readOrThrow(identitySchema, identity, "authenticate()") : {};
  } catch (error) {
    // Colyseus's own way for a host to give the client a reason.
    if (error instanceof ServerError) throw error;
    log.error({ err: error }, "authenticate failed");
    throw new ServerError(ErrorCode.APPLICATION_ERROR, "authentication failed; the server's log says why");
  }
}

/** Asks the host who a client is, or throws the refusal that the client is to see. */
export async function checkCredentials(context: AuthContext, settings: RoomSettings): Promise<Credentials> {
  const identity = await identify(context, settings);
  if (!identity) {
    const given = context.token ? "did not accept the token" : "was given no token";
    throw new ServerError(
      ErrorCode.AUTH_FAILED,
      `the host's authentication ${given}; pass one that it knows as connect's "auth"`,
    );
  }
  // Not `context.ip`, which Colyseus reads from headers that any client can write.
  const forwardedFor = context.headers.get("x-forwarded-for");
  return {
    identity,
    address: clientAddress(context.req?.socket?.remoteAddress, forwardedFor, settings.proxies),
  };
}
