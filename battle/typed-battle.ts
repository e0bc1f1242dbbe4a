import type { AnyStateMachine } from "xstate";
import type { OrderDefinition } from "../model/host-orders.ts";
import type { MemberSpec } from "../model/member.ts";
import type { Order } from "../model/orders.ts";
import type { Registry } from "../model/registry.ts";
import type { JoinSpec, Reply, Request, SquadSpec } from "../model/requests.ts";
import type { Result } from "../model/result.ts";
import type { BuiltInMode, SettingsInput } from "../model/settings.ts";
import type { Task } from "../model/task.ts";
import type { TroopClass, TroopDefinition } from "../model/troops.ts";
import type { Query, SquadView } from "../model/views.ts";
import type { Battle, Target } from "./battle.ts";

/** One of `Known`. Text whose value is not known until the program runs passes too, and the battle checks it. */
type Spelt<Given, Known> = Given extends Known ? Given : string extends Given ? Given : Known;

/** Any text, with `Known` offered by the editor. */
export type Offering<Known> = Known | (string & {});

export type With<Base, Changed> = Omit<Base, keyof Changed> & Changed;

type TroopOf<Given> =
  TroopClass | (Given extends { troops?: infer Troops } ? keyof NonNullable<Troops> & string : never);

type Addressing = Omit<Extract<Order, { type: "stop" }>, "type">;

type FieldsOf<Definition> = Definition extends { fields: { "~standard": { types?: infer Types } } }
  ? NonNullable<Types> extends { input: infer Input }
    ? Input
    : Record<string, unknown>
  : "fields" extends keyof Definition
    ? Record<string, unknown>
    : unknown;

type HostOrders<Orders> = {
  [Name in keyof Orders & string]: { type: Name } & Addressing & FieldsOf<Orders[Name]>;
}[keyof Orders & string];

/** Any order of a battle that has this registry. */
export type OrderOf<Given extends Registry> =
  Order | (Given extends { orders?: infer Orders } ? HostOrders<NonNullable<Orders>> : never);

/** Any request of a battle that has this registry. */
export type RequestOf<Given extends Registry> =
  | Request
  | With<Extract<Request, { type: "command" }>, { order: OrderOf<Given> }>
  | With<Extract<Request, { type: "order" }>, { order: OrderOf<Given> }>;

/** Views show a host's orders only where their names are known, so that a test of `type` still narrows. */
type ShownOrder<Given extends Registry> =
  OrderOf<Given> extends infer Each extends { type: string }
    ? Each extends unknown
      ? string extends Each["type"]
        ? never
        : Each
      : never
    : never;

type SquadViewOf<Given extends Registry> = With<
  SquadView,
  { order: ShownOrder<Given> | null; queue: ShownOrder<Given>[] }
>;

type MemberOf<Troop> = With<MemberSpec, { troop?: Troop }>;

/** The methods that take a registry's names. */
interface NamedRequests<Given extends Registry> {
  createSquad<
    Troop extends Offering<TroopOf<Given>> = never,
    Member extends Offering<TroopOf<Given>> = never,
  >(
    spec: With<
      SquadSpec,
      { troop?: Spelt<Troop, TroopOf<Given>>; members?: readonly MemberOf<Spelt<Member, TroopOf<Given>>>[] }
    >,
  ): Reply<"createSquad">;
  recruit<Troop extends Offering<TroopOf<Given>> = never>(
    squad: string,
    members: readonly MemberOf<Spelt<Troop, TroopOf<Given>>>[],
  ): Reply<"recruit">;
  join<Troop extends Offering<TroopOf<Given>> = never>(
    spec: With<JoinSpec, { troop?: Spelt<Troop, TroopOf<Given>> }>,
  ): Result;
  assignTask<Troop extends Offering<TroopOf<Given>> = never>(
    task: With<
      Task,
      { filter?: With<NonNullable<Task["filter"]>, { troop?: Spelt<Troop, TroopOf<Given>> }> }
    >,
  ): Reply<"assignTask">;
  command(target: Target, order: OrderOf<Given>): Reply<"command">;
}

/** These come before `Battle`'s own as overloads, so that the whole is still a `Battle`. */
interface WiderMethods<Given extends Registry> {
  squad(id: string): SquadViewOf<Given> | undefined;
  squads(query?: Query): SquadViewOf<Given>[];
  request(request: With<Extract<Request, { type: "command" }>, { order: OrderOf<Given> }>): Reply<"command">;
  request(request: With<Extract<Request, { type: "order" }>, { order: OrderOf<Given> }>): Reply<"order">;
}

/** A battle that knows its registry's troops and orders, so that a misspelt one does not compile. */
export type BattleOf<Given extends Registry> = NamedRequests<Given> &
  WiderMethods<Given> &
  Omit<Battle, keyof NamedRequests<Given>>;

export type AnyOrders = Record<string, OrderDefinition>;

/** The parts of a registry whose names are inferred. */
export type Names<Troop extends string, Orders extends AnyOrders, Mode extends string = string> = {
  troops?: Record<Troop, TroopDefinition>;
  orders?: Orders;
  modes?: Record<Mode, AnyStateMachine>;
};

/** `Names`, in which each troop must be `like` one that is known. */
export type CheckedNames<Troop extends string, Orders extends AnyOrders, Mode extends string, Like> = With<
  Names<Troop, Orders, Mode>,
  { troops?: Record<Troop, With<TroopDefinition, { like?: Spelt<Like, TroopClass | NoInfer<Troop>> }>> }
>;

/** `Base` with a registry that has these names. */
export type WithRegistry<Base, Inferred> = With<Base, { registry?: With<Registry, Inferred> }>;

/** The settings that name a registry's entries. */
export type NamedSettings<Mode, KnownMode, Troop, KnownTroop> = {
  mode?: Spelt<Mode, BuiltInMode | KnownMode>;
  captain?: With<
    NonNullable<SettingsInput["captain"]>,
    { troops?: readonly Spelt<Troop, TroopClass | KnownTroop>[] }
  >;
};
