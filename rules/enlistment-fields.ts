import { enlistmentFields } from "../model/enlisted.ts";
import type { Checked } from "../model/requests.ts";
import { invalid, type Refusal } from "../model/result.ts";

/** The refusal for a `join` that gives fields of enlisted mode in another, where they would be ignored. */
export function refuseEnlistment(join: Checked<"join">): Refusal | undefined {
  const field = Object.keys(enlistmentFields).find((key) => join[key as keyof typeof join] !== undefined);
  if (field) return invalid(`${field}: only a battle with mode "enlisted" takes this; leave it out`);
}
