import type { IntentView } from "./views.ts";
import type { Vec } from "./vec.ts";

/** A member as its driver sees it. */
export type DrivenUnit = { id: string; position: Vec; intent: IntentView };

/** A squad's way to act on intents. Each `acquire` gets exactly one `release`. */
export type Driver = {
  acquire?(unit: string, squad: string): void;
  /** Called each tick. It returns where units now stand, and does not call the battle. */
  apply(
    units: readonly DrivenUnit[],
    step: { squad: string; tick: number; seconds: number },
  ): readonly { unit: string; at: Vec }[] | undefined;
  release?(unit: string, squad: string): void;
};
