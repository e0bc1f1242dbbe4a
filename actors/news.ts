import type { UnitRecord } from "../field/units/record.ts";
import type { OrderEnd, Ownership } from "../machines/squad-setup.ts";
import type { BehaviourChoices } from "../model/behaviour.ts";
import type { BattleEvent, Blockage, UnstampedEvent } from "../model/events.ts";
import type { IssuedOrder } from "../model/orders.ts";
import type { Vec } from "../model/vec.ts";
import type { Queued } from "../streams/spawn-ticks.ts";

/** A unit that has yet to appear. */
export type Spawn = Queued & {
  record: UnitRecord;
  /** The squad that awaits it, if any. */
  squad: string | null;
  at: Vec;
  facing: Vec;
  /** Whether it appears at `at` even if someone stands there. Otherwise it takes the nearest free spot. */
  exact?: boolean;
  /** Whether it appears at `at` if no spot is free. Otherwise it is left out. */
  mustAppear?: boolean;
  stayBack?: boolean;
};

/** Why a unit left the field. */
export type Departure = "died" | "dismissed" | "stayedBack";

/** What has happened in the core. It passes through the wiring, and then to each feature that has a hook for it. */
export type News =
  /** `parent` is the squad that it was split from. Without one, `driver` and `behaviour` are what it is to have. */
  | { type: "squadCreated"; squad: string; parent?: string; driver?: string; behaviour?: BehaviourChoices }
  /** A squad has another owner, side or formation. `from` is null for a new one, and `to` for one that is gone. */
  | { type: "squadMoved"; squad: string; from: Ownership | null; to: Ownership | null }
  /** Units have left or joined a squad, or it has left `formation`. */
  | { type: "membersChanged"; squad: string; formation: string; left: string[]; joined: string[] }
  | { type: "squadActivated"; squad: string }
  | { type: "squadDisbanded"; squad: string }
  | { type: "controlChanged"; squad: string }
  | { type: "hostOrderBegan"; squad: string; issued: IssuedOrder }
  | ({ type: "orderEnded"; squad: string; issued: IssuedOrder } & OrderEnd)
  /** Those of one spawn tick or one request who found room, once they have joined their squads. */
  | { type: "unitsSpawned"; spawns: readonly Spawn[] }
  | { type: "unitRemoved"; record: UnitRecord; row: number }
  /** A peer is about to lose their unit and their squads. */
  | { type: "peerLeaving"; peer: string }
  /** A peer has gone, and these squads have lost their owner. */
  | { type: "peerLeft"; peer: string; side: string; squads: string[] }
  | { type: "spawnPhaseEnded" }
  | { type: "matchEnded" }
  /** An event that the host hears too. */
  | { type: "event"; event: BattleEvent };

/** The event for the end of a march. */
export const marchEvent = (squad: string, march: "arrived" | Blockage, by?: string): UnstampedEvent =>
  march === "arrived"
    ? { type: "squad.arrived", squad }
    : { type: "squad.blocked", squad, reason: march, ...(by !== undefined && { by }) };
