import { quote } from "./text.ts";

/** Why a request was refused. */
export type Reason =
  | "invalid"
  | "unknown"
  | "notOwner"
  | "noAuthority"
  | "sharedFormation"
  | "rateLimited"
  | "overCapacity"
  | "overLimit"
  | "wrongState";

/** A request that changed nothing. */
export type Refusal = { ok: false; reason: Reason; message: string };

/** What every request returns. */
export type Result<T = object> = ({ ok: true } & T) | Refusal;

export const accept = (): { ok: true } => ({ ok: true });
export const refuse = (reason: Reason, message: string): Refusal => ({ ok: false, reason, message });
export const invalid = (message: string): Refusal => refuse("invalid", message);
export const wrongState = (message: string): Refusal => refuse("wrongState", message);
export const overLimit = (message: string): Refusal => refuse("overLimit", message);
export const overCapacity = (message: string): Refusal => refuse("overCapacity", message);
export const noAuthority = (message: string): Refusal => refuse("noAuthority", message);
export const notOwner = (message: string): Refusal => refuse("notOwner", message);

export const noSuch = (kind: string, id: string): Refusal =>
  refuse("unknown", `there is no ${kind} ${quote(id)}`);

export const alreadyTaken = (kind: string, id: string): Refusal =>
  refuse("invalid", `there is already a ${kind} ${quote(id)}; choose another id`);
