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

export const noSuch = (kind: string, id: string): Refusal =>
  refuse("unknown", `there is no ${kind} ${quote(id)}`);

export const alreadyTaken = (kind: string, id: string): Refusal =>
  refuse("invalid", `there is already a ${kind} ${quote(id)}; choose another id`);
