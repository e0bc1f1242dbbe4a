import { anchorOf, positionAt, recordAt, recordOf } from "../../field/units/unit-table.ts";
import { wake } from "../../field/movement/sleep.ts";
import type { DrivenTo, DrivenUnit, Driver } from "../../model/driver.ts";
import { syncResult } from "../../model/host-code.ts";
import { LIMITS } from "../../model/limits.ts";
import { assertDefined } from "../../model/assert.ts";
import { accept } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { definitionOf } from "../../actors/squad/definitions.ts";
import { namedForSquads, needRegistered } from "../../actors/squad/named-for-squads.ts";
import type { Feature } from "../../actors/feature.ts";
import { isCoordinate, setPositions } from "../../actors/positions.ts";
import { intentView } from "../../actors/views.ts";
import { ticksIn, type World } from "../../actors/world.ts";

/** Seconds for which a squad's driver is not reported again after a fault. */
const QUIET_SECONDS = 60;

/** A driver at work on one squad. Only its name is saved, so a replay with the driver off has the same hash. */
type Seat = { squad: string; name: string; driver: Driver; acquired: Set<string>; quietUntil: number };

type Moves = { rows: number[]; x: number[]; y: number[] };

/** Lets the host's movers act on intents: squad by squad through drivers, or all at once through `setPositions`. */
export function driversPart(world: World): Feature {
  const { field, registry, sequence, signals } = world;
  const seats = new Map<string, Seat>();

  const seat = (squad: string, name: string): void => {
    const driver = assertDefined(registry.drivers.get(name), "a driver");
    seats.set(squad, { squad, name, driver, acquired: new Set(), quietUntil: 0 });
  };
  const unseat = (squad: string): void => {
    const old = seats.get(squad);
    seats.delete(squad);
    if (old) release(world, old, old.acquired);
  };
  const change = (squad: string, name: string | null): void => {
    if (name === (seats.get(squad)?.name ?? null)) return;
    unseat(squad);
    if (name !== null) seat(squad, name);
    const anchor = anchorOf(field, squad);
    anchor.walks = name === null && world.settings.movement === "builtin";
    wake(field, anchor);
  };
  const named = namedForSquads(world, "driver", registry.drivers);

  world.squads.mirror(
    (squad, _, before) => before || change(squad, definitionOf(world, squad)?.driver ?? null),
  );
  world.squads.on("disbanded", unseat);
  sequence.listen(signals.membership.stream$, ({ squad, left, joined }) => {
    const taken = seats.get(squad);
    if (!taken) return;
    release(world, taken, left);
    acquire(world, taken, joined);
  });
  sequence.listen(signals.settled.stream$, () => seats.size > 0 && drive(world, seats.values()));

  return {
    name: "drivers",
    handlers: {
      setPositions: (request) => setPositions(world, request),
      ...named.handlers(change, (created, parent) => change(created, seats.get(parent)?.name ?? null)),
      setDriver({ squad, driver }) {
        const refusal = named.refuseChange(squad, driver);
        if (refusal) return refusal;
        change(squad, driver);
        const taken = seats.get(squad);
        if (taken) acquire(world, taken, membersOf(world, squad));
        return accept();
      },
    },
    save: () => [...seats].map(([squad, { name }]) => [squad, name]),
    // Units are acquired in the first tick, so that a restore which fails leaves nothing to release.
    restore(saved: [string, string][]) {
      for (const [squad, name] of saved) {
        needRegistered("driver", name, registry.drivers);
        seat(squad, name);
      }
    },
    stop: () => seats.forEach((taken) => release(world, taken, taken.acquired)),
    squadView(view) {
      if (seats.has(view.id)) view.driver = seats.get(view.id)?.name;
    },
    explain(unit) {
      const taken = seats.get(recordOf(field, unit)?.squad ?? "");
      if (!taken) return [];
      const hasFailed = taken.quietUntil > world.clock.ticks;
      return [
        `Driver: ${quote(taken.name)} moves it${hasFailed ? ", and has failed lately: see the log" : ""}.`,
      ];
    },
  };
}

const membersOf = (world: World, squad: string): string[] =>
  world.squads.of(squad).context.members.map((member) => member.id);

function fenced<Value>(world: World, seat: Seat, fault: string, run: () => Value): Value | undefined {
  return world.log.tryHostCode(() => {
    const { ticks } = world.clock;
    if (ticks < seat.quietUntil) return undefined;
    seat.quietUntil = ticks + ticksIn(world, QUIET_SECONDS);
    return `The driver ${quote(seat.name)} of squad ${quote(seat.squad)} ${fault}`;
  }, run);
}

function acquire(world: World, seat: Seat, units: Iterable<string>): void {
  for (const unit of units) {
    if (seat.acquired.has(unit)) continue;
    seat.acquired.add(unit);
    fenced(world, seat, "threw in acquire", () => seat.driver.acquire?.(unit, seat.squad));
  }
}

function release(world: World, seat: Seat, units: Iterable<string>): void {
  for (const unit of units)
    if (seat.acquired.delete(unit))
      fenced(world, seat, "threw in release", () => seat.driver.release?.(unit, seat.squad));
}

/** Runs every driver. What they wrote is one request, made after all else in the tick, which a replay makes again. */
function drive(world: World, seats: Iterable<Seat>): void {
  const moves: Moves = { rows: [], x: [], y: [] };
  for (const seat of seats) apply(world, seat, moves);
  if (moves.rows.length === 0) return;
  setPositions(world, moves);
  world.outbox.noteAccepted({ type: "setPositions", ...moves });
}

function apply(world: World, seat: Seat, moves: Moves): void {
  const { field } = world;
  const { squad } = seat;
  const { rows } = anchorOf(field, squad);
  if (seat.acquired.size < rows.length) acquire(world, seat, membersOf(world, squad));
  const units: DrivenUnit[] = [];
  for (const row of rows) {
    const intent = intentView(world, row);
    const { id } = recordAt(field, row);
    if (intent) units.push({ id, position: positionAt(field, row), radius: field.units.radius[row], intent });
  }
  if (units.length === 0) return;
  const step = { squad, tick: world.clock.ticks, seconds: 1 / world.settings.tickRate };
  // In a list, so that a promise is left for `readMoves` to refuse.
  const [returned] = fenced(world, seat, "threw in apply", () => [seat.driver.apply(units, step)]) ?? [];
  const reported = fenced(world, seat, "returned a bad value from apply", () =>
    readMoves(syncResult(returned)),
  );
  for (const { unit, at } of reported ?? []) {
    // A mover that reports late may speak of a unit that it has since released.
    const row = seat.acquired.has(unit) ? field.rows.get(unit) : undefined;
    if (row === undefined || (field.units.x[row] === at.x && field.units.y[row] === at.y)) continue;
    moves.rows.push(row);
    moves.x.push(at.x);
    moves.y.push(at.y);
  }
}

function readMoves(returned: unknown): DrivenTo[] {
  if (returned === undefined) return [];
  if (!Array.isArray(returned)) throw new Error("it must return a list of { unit, at }, or nothing");
  return Array.from(returned, (move: Partial<DrivenTo> | undefined, index) => {
    const at = { x: move?.at?.x as number, y: move?.at?.y as number };
    if (typeof move?.unit === "string" && isCoordinate(at.x) && isCoordinate(at.y))
      return { unit: move.unit, at };
    throw new Error(`move ${index} must be { unit, at }, with x and y within ±${LIMITS.coordinate} m`);
  });
}
