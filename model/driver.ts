import type { Vec } from "./vec.ts";
import type { IntentView } from "./views.ts";

/** A member as its driver sees it. */
export type DrivenUnit = { id: string; position: Vec; radius: number; intent: IntentView };

/** Which squad a driver is moving, in which tick, and for how many seconds. */
export type DriverStep = { squad: string; tick: number; seconds: number };

/** Where a driver has put a unit, and which way that now faces. */
export type DrivenTo = { unit: string; at: Vec; facing?: Vec };

/** A squad's way to act on intents, in place of the built-in walker. It does not call the battle. */
export type Driver = {
  /** The unit is now this driver's to move. Each `acquire` gets exactly one `release`. */
  acquire?(unit: string, squad: string): void;
  /** Called at the end of each tick. It returns where units now stand, or nothing if the host reports that itself. */
  apply:
    | ((units: readonly DrivenUnit[], step: DriverStep) => readonly DrivenTo[] | undefined)
    | ((units: readonly DrivenUnit[], step: DriverStep) => void);
  /** The unit has died or left the squad, the squad has another driver, or the battle has stopped. */
  release?(unit: string, squad: string): void;
};

/** Where units stand, and perhaps which way they face: one number in each list for each of `rows`, or else for every row. */
export type Positions = Record<"x" | "y", ArrayLike<number>> &
  Partial<Record<"rows" | "facingX" | "facingY", ArrayLike<number>>>;
