import type { Observable } from "rxjs";
import type { BattleState } from "../actors/battle.ts";
import type { Accepted } from "../actors/runtime/outbox.ts";
import type { SignalInput } from "../model/behaviour.ts";
import type { MatchView } from "../model/captain.ts";
import type { DataInput } from "../model/data.ts";
import type {
  ActorKind,
  BattleEvent,
  EventOf,
  LogLevel,
  RetryAttempt,
  RoutedOrder,
  SpawnTick,
  Transition,
} from "../model/events.ts";
import type { HostOrderView } from "../model/host-orders.ts";
import type { MemberSpec } from "../model/member.ts";
import type { ModeView } from "../model/mode.ts";
import type { Modifier, ModifierView } from "../model/modifier.ts";
import type { Order } from "../model/orders.ts";
import type { Relation, SidePair } from "../model/relation.ts";
import type { JoinSpec, Reply, Request, SquadSpec } from "../model/requests.ts";
import type { Result } from "../model/result.ts";
import type { Settings } from "../model/settings.ts";
import type { Subject } from "../model/subject.ts";
import type { Task } from "../model/task.ts";
import type { Box, Obstacle, Terrain } from "../model/terrain.ts";
import type { Troop } from "../model/troops.ts";
import type { Vec } from "../model/vec.ts";
import type { FormationView, PeerView, Preview, Query, SquadView, UnitView } from "../model/views.ts";
import type { Bulk } from "./bulk.ts";
import type { ActorAddress, MachineOf, ReadonlyActorRef } from "./readonly-actor.ts";

/** Whom a command is for. */
export type Target = { squad: string } | { formation: string };

/** A running battle. A request never throws: it returns a result, and a refusal changes nothing. */
export interface Battle {
  /** The phase of the battle; "ended" after `stop()`. */
  readonly state: BattleState;
  /** Ticks run so far. */
  readonly ticks: number;
  /** Requests accepted since it was created or restored. */
  readonly accepted: number;
  /** Its settings, with every default filled in. */
  readonly settings: Settings;
  /** Undefined on the open plain. */
  readonly terrain: Terrain | undefined;

  /** Leaves the lobby. Calling it again changes nothing. */
  start(): Result;
  /** Runs `count` ticks, 1 by default. */
  tick(count?: number): void;
  /** Stops every actor and completes every stream. */
  stop(): void;
  /** Any request as plain data, as scenarios and recordings hold them. */
  request<Given extends Request>(request: Given): Reply<Given["type"]>;

  /** Creates a squad and its members. */
  createSquad(spec: SquadSpec): Result<{ squad: string }>;
  /** Adds new members, at the rear. */
  recruit(squad: string, members: readonly MemberSpec[]): Result<{ units: string[] }>;
  /** Takes a unit off the field; it is no casualty. */
  dismiss(unit: string): Result;
  /** Dismisses every member. */
  disband(squad: string): Result;
  /** Moves a unit to a squad of its side, from another or from none. */
  transfer(unit: string, to: string): Result;
  /** Takes a unit out of its squad. It stands where it is until `transfer` takes it into one. */
  detach(unit: string): Result;
  /** Moves every member of `from` into `into`. */
  merge(into: string, from: string): Result;
  /** Forms a new squad from some of the members. */
  split(squad: string, units: readonly string[]): Result<{ squad: string }>;
  /** Changes a member's role. */
  setRole(unit: string, role: string): Result;
  /** Gives a squad to a peer, whose side it joins, or to nobody. */
  setOwner(squad: string, owner: string | null): Result;
  /** Changes a squad's driver; null is the battle's default. */
  setDriver(squad: string, driver: string | null): Result;
  /** Starts a behaviour in place of all that a squad has, or with null ends them. `input` is plain data for its machine. */
  setBehaviour(squad: string, behaviour: string | null, input?: unknown): Result;
  /** Starts a behaviour beside those that a squad has. */
  addBehaviour(squad: string, behaviour: string, input?: unknown): Result;
  /** Ends one of a squad's behaviours. */
  removeBehaviour(squad: string, behaviour: string): Result;
  /** Sends an event of plain data to each of a squad's behaviours. */
  signal(squad: string, event: SignalInput): Result;
  /** Makes one of a formation's units its captain. */
  appoint(formation: string, unit: string | null): Result;
  /** Reports a death. `by` is the killer, who may be gone. */
  kill(unit: string, by?: string): Result;
  /** Wounds a unit by so many foot soldiers' health, or below 0 heals it. `by` may be gone. */
  damage(unit: string, amount: number, by?: string): Result;
  /** Makes two sides allies, neutrals or enemies. They start as enemies. */
  setRelation(a: string, b: string, relation: Relation): Result;
  /** Replaces the host's own data on a squad or a unit. */
  setData(target: Subject, data: DataInput): Result;
  /** Reports where a unit stands, and which way it faces. */
  setPosition(unit: string, at: Vec, facing?: Vec): Result;
  /** The host's order to a squad, or to a formation that holds no captain's squad. */
  command(target: Target, order: Order): Result<{ order: string }>;
  /** Where a command, or a peer's order, would leave each squad. Nothing changes. */
  preview(target: Target | { peer: string }, order: unknown): Result<{ squads: Preview[] }>;
  /** Changes the intents of a squad's members, or of one unit. */
  addModifier(target: Subject, modifier: Modifier): Result<{ modifier: string }>;
  /** Undoes a modifier, by what `addModifier` returned, or by its id on a target. */
  removeModifier(modifier: string, target?: Subject): Result;
  /** Gives a task to the squads that suit it best. */
  assignTask(task: Task): Result<{ task: string }>;
  /** Ends a task. */
  cancelTask(task: string): Result;
  /** Blocks a rectangle of ground. */
  addObstacle(obstacle: (Box | { points: readonly Vec[] }) & { id?: string }): Result<{ obstacle: string }>;
  /** Clears it again. */
  removeObstacle(obstacle: string): Result;

  /** A player arrives. It is ok for a spectator too: read `peer().state`. */
  join(spec: JoinSpec): Result;
  /** Promotes or demotes an enlisted player, who gains or loses command with it. */
  setTier(peer: string, tier: number): Result;
  /** A player changes side. */
  changeSide(peer: string, side: string): Result;
  /** A player's connection drops. They keep their place for a while. */
  disconnect(peer: string): Result;
  /** A player's connection is back. */
  reconnect(peer: string): Result;
  /** A player goes for good. */
  leave(peer: string): Result;
  /** A player's order, untrusted: it is rate-limited, validated, and routed to their own squads alone. */
  order(peer: string, order: unknown): Result<{ order: string }>;
  /** Writes a line to one peer's chat, or to everyone's. */
  chat(message: string, to?: string): Result;
  /** Writes a line to the log, on the channel `Host`. An error goes to `Error`, and to everyone's chat. */
  log(level: LogLevel, message: string): Result;

  /** A living unit. */
  unit(id: string): UnitView | undefined;
  /** Every living unit, or those that match. */
  units(query?: Query): UnitView[];
  /** A squad that has not disbanded. */
  squad(id: string): SquadView | undefined;
  /** Every squad, or those that match. */
  squads(query?: Query): SquadView[];
  /** A formation that has, or has had, a squad. */
  formation(id: string): FormationView | undefined;
  /** Every formation that has a squad. */
  formations(): FormationView[];
  /** A peer who has not left. */
  peer(id: string): PeerView | undefined;
  /** Every peer, in the order in which they were first seen. */
  peers(): PeerView[];
  /** Every troop: the built-in ones, and then the registry's. */
  troops(): Troop[];
  /** How two sides stand to each other. A side is its own ally. */
  relation(a: string, b: string): Relation;
  /** Each pair of sides that are allies or neutrals. */
  relations(): SidePair[];
  /** The modifiers on a squad or a unit itself, in the order in which they apply. */
  modifiers(target: Subject): ModifierView[];
  /** The ground that is blocked just now. */
  obstacles(): Obstacle[];
  /** The round, score, flags and morale of a match in Captain mode. */
  match(): MatchView | undefined;
  /** The host's own mode, with its result once it has ended. Undefined in a built-in mode. */
  mode(): ModeView | undefined;
  /** The orders in the registry. */
  hostOrders(): HostOrderView[];
  /** Why this slot, this intent and this speed, in a few plain lines. */
  explain(unit: string): string;
  /** Every unit at once, through typed arrays. */
  readonly bulk: Bulk;

  /** Everything that happens, once the call or tick that caused it has finished. */
  readonly events$: Observable<BattleEvent>;
  /** Hears one type of event. A handler that throws or rejects is logged. Returns its undo. */
  on<Type extends BattleEvent["type"]>(type: Type, handler: (event: EventOf<Type>) => void): () => void;
  /** A running actor, to watch but not to send to. A sub-formation, behaviour or order has its squad's id; `name` picks one behaviour of several. */
  actor<Kind extends ActorKind>(
    kind: Kind,
    ...address: ActorAddress<Kind>
  ): ReadonlyActorRef<MachineOf<Kind>> | undefined;
  /** Every actor's changes of state. */
  readonly transitions$: Observable<Transition>;
  /** The units that spawn in each spawn tick. */
  readonly spawnTicks$: Observable<SpawnTick>;
  /** Each accepted order, once for each squad that it reaches. */
  readonly orders$: Observable<RoutedOrder>;
  /** Each attempt to place an enlisted player. */
  readonly retryWindows$: Observable<RetryAttempt>;
  /** Each accepted request, as plain data. */
  readonly requests$: Observable<Accepted>;
  /** The number of each tick, after that tick's events. */
  readonly ticks$: Observable<number>;

  /** A checksum of everything that decides the next tick. */
  hash(): string;
  /** The battle as bytes, for `restoreBattle`. */
  snapshot(): Uint8Array;
}
