export {
  createBattle,
  restoreBattle,
  type BattleConfig,
  type BattleOptions,
} from "./battle/create-battle.ts";
export { builtInBehaviours } from "./battle/features.ts";
export { Feed, type Viewer } from "./formats/wire/feed.ts";
export { gridTerrain, type GridTerrain } from "./field/navigation/grid-terrain.ts";
export { InputError } from "./model/input-error.ts";
export { LIMITS } from "./model/limits.ts";
export { assignSlots } from "./rules/assign-slots.ts";

export type { BattleState } from "./actors/battle.ts";
export type { Accepted } from "./actors/runtime/outbox.ts";
export type { Battle, Target } from "./battle/battle.ts";
export type { BattleOf } from "./battle/typed-battle.ts";
export type { Bulk, Roster, UnitArrays } from "./battle/bulk.ts";
export type { BattleQueries, ModeEvent } from "./battle/reading.ts";
export type { ReadonlyActorRef } from "./battle/readonly-actor.ts";
export type { WatchedActor } from "./battle/watching.ts";
export type { GridOptions } from "./field/navigation/grid.ts";
export type { FeedOptions } from "./formats/wire/feed-options.ts";
export type { BySide, FlagView, MatchView, RoundEnd, RoundResult, Side } from "./model/captain.ts";
export type { BehaviourEffect, BehaviourEvent, Sighting, Signal, SignalInput } from "./model/behaviour.ts";
export type { Score, SquadDefinition } from "./model/definition.ts";
export type * from "./model/driver.ts";
export type { Placement, PlacementTarget } from "./model/enlisted.ts";
export type {
  ActorKind,
  BattleEvent,
  Blockage,
  EventOf,
  LogChannel,
  LogLevel,
  RetryAttempt,
  RoutedOrder,
  SpawnTick,
  Transition,
  UnstampedEvent as Happening,
} from "./model/events.ts";
export type { FieldsSchema, HostOrderView, OrderDefinition } from "./model/host-orders.ts";
export type { ModeEffect, ModeView } from "./model/mode.ts";
export type { MemberSpec } from "./model/member.ts";
export type { Modifier, ModifierView } from "./model/modifier.ts";
export type { Order, Outcome } from "./model/orders.ts";
export type { OrderOf } from "./model/registry-names.ts";
export type { Registry } from "./model/registry.ts";
export type { JoinSpec, Reply, Request, SquadSpec } from "./model/requests.ts";
export type { Reason, Refusal, Result } from "./model/result.ts";
export type { Settings, SettingsInput } from "./model/settings.ts";
export type * from "./model/shape.ts";
export type { Task, TaskEvent, TaskRelease } from "./model/task.ts";
export type * from "./model/terrain.ts";
export type { DamageRule, HitKind } from "./model/combat.ts";
export type { DataInput, Json } from "./model/data.ts";
export type { Relation, SidePair } from "./model/relation.ts";
export type { Subject } from "./model/subject.ts";
export type { Body, Troop, TroopClass, TroopDefinition, TroopName } from "./model/troops.ts";
export type { Axes } from "./model/axes.ts";
export type { Vec } from "./model/vec.ts";
export type * from "./model/views.ts";
