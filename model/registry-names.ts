import type { AnyStateMachine } from "xstate";
import type { OrderDefinition } from "./host-orders.ts";
import type { Order } from "./orders.ts";
import type { Registry } from "./registry.ts";
import type { Request } from "./requests.ts";
import type { BuiltInMode, SettingsInput } from "./settings.ts";
import type { TroopClass, TroopDefinition } from "./troops.ts";

/** One of `Known`. Text whose value is not known until the program runs passes too, and the battle checks it. */
export type Spelt<Given, Known> = Given extends Known ? Given : string extends Given ? Given : Known;

/** Any text, with `Known` offered by the editor. */
export type Offering<Known> = Known | (string & {});

export type With<Base, Changed> = Omit<Base, keyof Changed> & Changed;

export type TroopOf<Given> =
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
