import type { StateValue } from "xstate";
import type { CaptainEvent } from "./captain.ts";
import type { HitKind } from "./combat.ts";
import type { Json } from "./data.ts";
import type { EnlistedEvent } from "./enlisted.ts";
import type { Order, Outcome } from "./orders.ts";
import type { SidePair } from "./relation.ts";
import type { TaskEvent } from "./task.ts";
import type { Vec } from "./vec.ts";
import type { PeerView, SquadView, UnitView } from "./views.ts";

export type LogLevel = "info" | "warning" | "error";
export type LogChannel = "Spawn" | "Formation" | "Merge" | "Host" | "Error";

/** Why a move could not be finished: no way leads there, or most of the members cannot get on. */
export type Blockage = "noPath" | "stuck";

/** An event before it is stamped with its tick. */
export type UnstampedEvent =
  | { type: "squad.activated" | "squad.arrived"; squad: string }
  | { type: "squad.disbanded"; squad: string; last: SquadView }
  /** `by` is the squad that stood in the way, if one did. */
  | { type: "squad.blocked"; squad: string; reason: Blockage; by?: string }
  | { type: "squad.rerouted"; squad: string; obstacle: string }
  | { type: "obstacle.added" | "obstacle.removed"; obstacle: string }
  | { type: "order.ended"; order: string; squad: string; outcome: Outcome }
  | { type: "order.refused"; peer: string; reason: string; message: string }
  | { type: "unit.spawned"; unit: string }
  | { type: "unit.slotless"; unit: string; squad: string }
  | { type: "unit.teleported"; unit: string; from: Vec; to: Vec }
  | { type: "unit.hit"; unit: string; by: string | null; amount: number; kind: HitKind }
  | { type: "unit.died"; unit: string; by: string | null; last: UnitView }
  | { type: "unit.dismissed"; unit: string; last: UnitView }
  | ({ type: "relation.changed" } & SidePair)
  | { type: "peer.joined"; peer: string; side: string; troop: string | null }
  | { type: "peer.changedSide"; peer: string; side: string }
  | { type: "mode.ended"; winner: string | null; result: Json }
  | { type: "peer.left"; peer: string; last: PeerView }
  | { type: "log"; level: LogLevel; channel: LogChannel; message: string }
  | { type: "chat"; to: string | null; message: string }
  | TaskEvent
  | CaptainEvent
  | EnlistedEvent;

/** Something that happened in a battle. */
export type BattleEvent = { tick: number } & UnstampedEvent;

/** The events of one type. */
export type EventOf<Type extends BattleEvent["type"]> = BattleEvent & { type: Type };

export type ActorKind =
  "battle" | "peer" | "formation" | "subFormation" | "squad" | "behaviour" | "order" | "mode";

/** An actor's change of state. */
export type Transition = {
  tick: number;
  kind: ActorKind;
  id: string;
  /** Of a behaviour, a host's order or a host's mode: its name in the registry. */
  name?: string;
  event: string;
  from: StateValue;
  to: StateValue;
};

/** The units that spawned in one tick. */
export type SpawnTick = { tick: number; units: string[] };

/** An order as it reaches one squad. */
export type RoutedOrder = {
  tick: number;
  id: string;
  squad: string;
  peer: string | null;
  order: Order;
  /** Left out if it comes from a peer, the host or its mode. "controller" is a machine that has taken control. */
  source?: "controller" | "behaviour" | "task" | "ai";
  /** The behaviour that gave it. */
  behaviour?: string;
  /** The id of the host's order whose machine gave it. */
  partOf?: string;
};

/** One attempt to place an enlisted player. */
export type RetryAttempt = { tick: number; peer: string; attempt: number };
