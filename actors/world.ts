import type { InspectionEvent } from "xstate";
import { createField, type Field, type Report } from "../field/field.ts";
import { createGround } from "../field/navigation/create-ground.ts";
import type { UnitRecord } from "../field/units/unit-table.ts";
import {
  battleMachine,
  formationMachine,
  peerMachine,
  squadMachine,
  subFormationMachine,
} from "../machines/index.ts";
import type { BattleEvent, UnstampedEvent } from "../model/events.ts";
import type { CheckedRegistry } from "../model/registry.ts";
import type { Checked, Reply, RequestType } from "../model/requests.ts";
import type { Settings } from "../model/settings.ts";
import type { Terrain } from "../model/terrain.ts";
import type { UnitView } from "../model/views.ts";
import { Deadlines } from "../streams/deadlines.ts";
import type { Dispatch } from "../streams/orders.ts";
import { EventQueue, type Channel } from "../streams/event-queue.ts";
import { SpawnQueue } from "../streams/spawn-ticks.ts";
import { ActorRegistry, type ActorRuntime } from "./runtime/actor-registry.ts";
import { Logger } from "./runtime/logger.ts";
import { Outbox } from "./runtime/outbox.ts";
import type { Handler, Feature } from "./feature.ts";
import { refuse } from "../model/result.ts";
import { SquadIndex } from "./squad/squad-index.ts";
import type { Spawn } from "./squad/spawning.ts";

/** Why a unit left the field. */
export type Departure = "died" | "dismissed" | "stayedBack";

type Channels<Values> = { readonly [Name in keyof Values]: Channel<Values[Name]> };

/** The streams inside a battle. All share one sequence. */
export type Signals = Channels<{
  /** A tick begins. */
  ticks: number;
  /** The field has taken this tick's step: intents are fresh, and the walker has moved its units. */
  moved: number;
  /** All else in the tick is done. Only drivers listen: what they write is recorded as a request after the tick. */
  settled: number;
  orders: Dispatch;
  reports: Report;
  /** Those of one spawn tick or one request who found room, once they have joined their squads. */
  spawned: readonly Spawn[];
  removed: { record: UnitRecord; last: UnitView; departure: Departure };
  /** Units have left or joined a squad, or it has left `formation`. */
  membership: { squad: string; formation: string; left: string[]; joined: string[] };
  /** A peer has gone, and these squads have lost their owner. */
  peerLeft: { peer: string; side: string; squads: string[] };
  events: BattleEvent;
}>;

/** Everything that a battle's parts work on. */
export type World = ActorRuntime & {
  readonly settings: Settings;
  readonly registry: CheckedRegistry;
  readonly terrain: Terrain | undefined;
  readonly field: Field;
  readonly signals: Signals;
  readonly outbox: Outbox;
  readonly publish: (event: UnstampedEvent) => void;
  readonly log: Logger;
  /** It has one actor, `BATTLE`. */
  readonly battle: ActorRegistry<typeof battleMachine>;
  readonly peers: ActorRegistry<typeof peerMachine>;
  readonly formations: ActorRegistry<typeof formationMachine>;
  readonly subFormations: ActorRegistry<typeof subFormationMachine>;
  readonly squads: ActorRegistry<typeof squadMachine>;
  readonly index: SquadIndex;
  readonly spawns: SpawnQueue<Spawn>;
  /** The last number given out for each kind of generated id. */
  readonly serials: Map<string, number>;
  /** Later parts wrap the handlers of earlier ones. */
  readonly parts: Feature[];
};

export const BATTLE = "battle";

export type Surroundings = {
  settings: Settings;
  registry: CheckedRegistry;
  terrain: Terrain | undefined;
  inspect: ((event: InspectionEvent) => void) | undefined;
};

const createSignals = (sequence: EventQueue): Signals => ({
  ticks: sequence.channel(),
  moved: sequence.channel(),
  settled: sequence.channel(),
  orders: sequence.channel(),
  reports: sequence.channel(),
  spawned: sequence.channel(),
  removed: sequence.channel(),
  membership: sequence.channel(),
  peerLeft: sequence.channel(),
  events: sequence.channel(),
});

/** A world with no actors and no parts yet. */
export function createWorld({ settings, registry, terrain, inspect }: Surroundings): World {
  const clock = { ticks: 0 };
  const sequence = new EventQueue();
  const signals = createSignals(sequence);
  const outbox = new Outbox(clock);
  const publish = (unstamped: UnstampedEvent): void => {
    const event = { tick: clock.ticks, ...unstamped };
    signals.events.post(event);
    outbox.publish(event);
  };
  const log = new Logger(publish, outbox.drain, settings.captain.debugBroadcast);
  const stage = {
    clock,
    sequence,
    deadlines: new Deadlines(),
    transitions: outbox.transitions,
    changes: outbox.changes,
    inspect,
  };
  const field = createField(
    createGround(terrain, (message) => log.error("The terrain failed", message)),
    settings,
  );
  const squads = new ActorRegistry("squad", squadMachine, stage);
  const subFormations = new ActorRegistry("subFormation", subFormationMachine, stage);
  sequence.listen(stage.deadlines.due(signals.ticks.stream$), (fire) => fire());
  return {
    ...stage,
    settings,
    registry,
    terrain,
    field,
    signals,
    outbox,
    publish,
    log,
    battle: new ActorRegistry("battle", battleMachine, stage),
    peers: new ActorRegistry("peer", peerMachine, stage),
    formations: new ActorRegistry("formation", formationMachine, stage),
    subFormations,
    squads,
    index: new SquadIndex(field, squads, subFormations),
    spawns: new SpawnQueue(),
    serials: new Map(),
    parts: [],
  };
}

/** An id such as `unit-7` that has not been generated before, and that nothing holds. */
export function generateId({ serials }: World, kind: string, isTaken?: (id: string) => boolean): string {
  for (let serial = (serials.get(kind) ?? 0) + 1; ; serial++) {
    const id = `${kind}-${serial}`;
    if (isTaken?.(id)) continue;
    serials.set(kind, serial);
    return id;
  }
}

/** Whole ticks in a length of battle time. */
export const ticksIn = ({ settings }: World, seconds: number): number =>
  Math.round(seconds * settings.tickRate);

export const inLobby = (world: World): boolean => world.battle.of(BATTLE).value === "lobby";

/** Answers a request that has passed its schema. Parts use it too, for requests that a replay would make again. */
export function handle<Type extends RequestType>(
  world: World,
  request: Checked<Type>,
  below = world.parts.length,
): Reply<Type> {
  const { type } = request as Checked;
  for (let part = below - 1; part >= 0; part--) {
    const handler = world.parts[part].handlers?.[type] as Handler<Type> | undefined;
    if (handler) return handler(request, (passed) => handle(world, passed, part));
  }
  return refuse("wrongState", `${type} has no meaning in this battle`);
}
