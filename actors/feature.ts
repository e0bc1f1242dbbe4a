import type { AnyActorRef } from "xstate";
import type { UnitRecord } from "../field/units/record.ts";
import type { MatchView } from "../model/captain.ts";
import type { ActorKind } from "../model/events.ts";
import type { ModeView } from "../model/mode.ts";
import type { Order } from "../model/orders.ts";
import type { Checked, Reply, RequestType } from "../model/requests.ts";
import type { Refusal } from "../model/result.ts";
import type { PeerView, SquadView, UnitView } from "../model/views.ts";
import type { News } from "./news.ts";

/** A feature may refuse any request here. A check changes nothing. */
export type Checks = { [Type in RequestType]?: (request: Checked<Type>) => Refusal | undefined };

/** Applies requests. Each type has one handler in a battle, which refuses before it changes anything. */
export type Handlers = { [Type in RequestType]?: (request: Checked<Type>) => Reply<Type> };

export type Hooks = { [Type in News["type"]]?: (news: News & { type: Type }) => void };

/** State that is part of snapshots and of the hash: plain data and typed arrays, with no id as a key. */
export type Saved = {
  save(): unknown;
  /** Called after the field and the actors are restored. */
  restore(saved: never): void;
};

/** What a feature adds to a battle. */
export type Feature = {
  /** Its work in a tick, by the names that `battle/tick.ts` lists. Each is given its period in seconds. */
  systems?: Record<string, (seconds: number, runUntilIdle: () => void) => void>;
  checks?: Checks[];
  handlers?: Handlers;
  on?: Hooks;
  /** Runs once a request has left the battle at rest. It may make requests, each followed by `runUntilIdle`. */
  afterRequest?(runUntilIdle: () => void): void;
  /** By the name that each is saved under. */
  saved?: Record<string, Saved>;
  /** After a restore: a unit's troop now has these multiples of the figures that it was saved with. */
  rescale?(row: number, by: { health: number; reach: number }): void;
  stop?(): void;
  /** These add the feature's own fields to a view. */
  unitView?(view: UnitView, row: number): void;
  squadView?(view: SquadView): void;
  peerView?(view: PeerView): void;
  modeView?(): ModeView;
  /** For a preview: the built-in orders with which one of the host's would begin. */
  firstOrders?(squad: string, order: Order): Order[];
  /** Writes the share of health that each wounded unit has left, by row. */
  readHealth?(into: Float64Array): void;
  /** Lines for `explain`. */
  explain?(unit: UnitRecord): string[];
  /** An actor that the feature runs itself. */
  actor?(kind: ActorKind, id: string, name?: string): AnyActorRef | undefined;
};

/** A battle has one mode: a feature that admits players, and answers these questions too. */
export type Mode = Feature & {
  handlers: Required<Pick<Handlers, "join" | "changeSide">>;
  /** The squads that the host's command to a formation reaches, where the mode decides that. */
  commanded?(formation: string): string[] | undefined;
  /** The formation of a squad that the host creates or hands over, where the mode decides that. `named` is the host's. */
  formationFor?(side: string, owner: string | null, named: number | undefined): number | undefined;
  /** The sides whose unowned squads the team AI leads, and the peers whom it plays. */
  ai?(): { sides: string[]; peers: ReadonlySet<string> };
  match?(): MatchView;
};

/** Saves a map as a list of its entries. */
export const savedMap = <Value>(map: Map<string, Value>): Saved => ({
  save: () => [...map],
  restore: (entries: [string, Value][]) => entries.forEach(([key, value]) => map.set(key, value)),
});

/** Saves a map as a list of its values, each of which holds its key. */
export const savedValues = <Value>(map: Map<string, Value>, keyOf: (value: Value) => string): Saved => ({
  save: () => [...map.values()],
  restore: (values: Value[]) => values.forEach((value) => map.set(keyOf(value), value)),
});

/** Saves one field of an object. */
export const savedField = <Holder>(holder: Holder, key: keyof Holder): Saved => ({
  save: () => holder[key],
  restore: (value) => void (holder[key] = value),
});
