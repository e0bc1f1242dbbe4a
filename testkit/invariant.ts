import type {
  Battle,
  BattleEvent,
  FormationView,
  PeerView,
  Registry,
  Request,
  Result,
  RetryAttempt,
  RoutedOrder,
  SquadView,
  UnitView,
} from "../index.ts";

/** Every view of a battle, by id. */
export type BattleViews = {
  state: Battle["state"];
  units: ReadonlyMap<string, UnitView>;
  squads: ReadonlyMap<string, SquadView>;
  formations: ReadonlyMap<string, FormationView>;
  peers: ReadonlyMap<string, PeerView>;
};

/** What has just been done to a battle. `end` comes once, just before `stop`. */
export type Cause =
  | { type: "tick" | "end" | "stop" }
  | { type: "request"; request: Request; result: Result; hashBefore: string }
  | { type: "restore"; copy: Battle };

/** A call that a battle made to one of the host's drivers. */
export type DriverCall = { call: "acquire" | "release"; driver: string; unit: string; squad: string };

/** What a battle has published and called since the last request or tick. */
export type BattleOutput = {
  events: BattleEvent[];
  orders: RoutedOrder[];
  attempts: RetryAttempt[];
  driverCalls: DriverCall[];
  /** What a host's mode has asked for, and the signals that behaviours have sent to other squads. */
  innerRequests: Request[];
};

/** A battle after one request or one tick. */
export type Moment = BattleViews &
  BattleOutput & {
    battle: Battle;
    /** What it was created with. */
    registry: Registry | undefined;
    cause: Cause;
    before: BattleViews;
    /** The battle's hash, worked out at most once. */
    hash(): string;
  };

/** Returns what is wrong as text, or throws. Nothing, or `false`, means that all is well. */
export type Check = (now: Moment) => string | undefined | false | null;

/** Something that must hold at every moment. One that needs a memory has `watch`, which is called for each battle. */
export type Invariant = { name: string; about?: string } & ({ check: Check } | { watch: () => Check });

/** An invariant that did not hold. */
export class Violation extends Error {
  constructor(
    readonly invariant: string,
    readonly tick: number,
    readonly detail: string,
    options?: ErrorOptions,
  ) {
    super(`${invariant}, at tick ${tick}: ${detail}`, options);
  }
}

function byId<View extends { id: string }>(views: View[]): Map<string, View> {
  const map = new Map<string, View>();
  for (const view of views) map.set(view.id, view);
  return map;
}

export const viewsOf = (battle: Battle): BattleViews => ({
  state: battle.state,
  units: byId(battle.units()),
  squads: byId(battle.squads()),
  formations: byId(battle.formations()),
  peers: byId(battle.peers()),
});
