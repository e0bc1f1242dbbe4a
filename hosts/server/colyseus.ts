// Every value from @colyseus/core comes through here. With named imports, another version of it would fail to
// link before its version could be checked.
import * as core from "@colyseus/core";
import { checkPackages } from "./packages.ts";

checkPackages(["@colyseus/core"], { mayBeBundled: true });

export const {
  ClientState,
  CloseCode,
  ErrorCode,
  matchMaker,
  Protocol,
  Room,
  RoomInternalState,
  Server,
  ServerError,
} = core;
