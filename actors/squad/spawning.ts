import { filter } from "rxjs";
import { freeSpot } from "../../field/units/free-spots.ts";
import { refresh } from "../../field/units/modifiers.ts";
import { addRow, type UnitRecord } from "../../field/units/unit-table.ts";
import { LIMITS } from "../../model/limits.ts";
import type { MemberSpec } from "../../model/member.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { rides, type TroopClass } from "../../model/troops.ts";
import type { Vec } from "../../model/vec.ts";
import { spawnTicks, type Queued } from "../../streams/spawn-ticks.ts";
import type { Feature } from "../feature.ts";
import { joinSquad } from "./squads.ts";
import { BATTLE, generateId, inLobby, type World } from "../world.ts";

/** A unit that has yet to appear. */
export type Spawn = Queued & {
  record: UnitRecord;
  /** The squad that awaits it, if any. */
  squad: string | null;
  at: Vec;
  facing: Vec;
  /** Whether it appears at `at` even if someone stands there. Otherwise it takes the nearest free spot. */
  exact?: boolean;
  stayBack?: boolean;
};

export const isUnitTaken = (world: World, id: string): boolean =>
  world.field.rows.has(id) || world.spawns.has(id);

/** The refusal for `count` more units, if they are too many. */
export function refuseTooManyUnits(world: World, count: number): Refusal | undefined {
  const total = world.field.rows.size + world.spawns.entries.length + count;
  if (total > LIMITS.units)
    return refuse("overLimit", `${total} units are past the limit of ${LIMITS.units} in a battle`);
}

/** A new unit's record. It generates ids, so every check comes first. */
export function createRecord(
  world: World,
  belonging: { side: string; formation: number; troop: TroopClass },
  member: MemberSpec & { role: string; rank?: UnitRecord["rank"] },
  reserved?: ReadonlySet<string | undefined>,
): UnitRecord {
  const { footSpeed, mountSpeed } = world.settings.figures;
  const mounted = member.mounted ?? rides(belonging.troop);
  return {
    id: member.id ?? generateId(world, "unit", (id) => isUnitTaken(world, id) || reserved?.has(id) === true),
    side: belonging.side,
    formation: belonging.formation,
    squad: null,
    role: member.role,
    troop: belonging.troop,
    tags: member.tags ? [...member.tags] : NO_TAGS,
    peer: member.peer ?? null,
    footSpeed:
      member.topSpeed === undefined || (mounted && member.topSpeed > footSpeed) ? null : member.topSpeed,
    mount: mounted
      ? { id: generateId(world, "mount"), topSpeed: member.topSpeed ?? mountSpeed, at: null, sought: false }
      : null,
    steered: null,
    rank: member.rank ?? null,
  };
}

const NO_TAGS: readonly string[] = [];

/** Puts units on the ground and into the squads that await them. Returns those that found room. */
export function appear(world: World, spawns: readonly Spawn[]): Spawn[] {
  const { field, settings } = world;
  const radiusOf = ({ record }: Spawn): number =>
    record.mount ? settings.figures.mountRadius : settings.figures.footRadius;
  // Ground that was found full is not searched again for each who is next, and the queue's order decides who is left out.
  const failed: Spawn[] = [];
  const isInFullGround = (spawn: Spawn): boolean =>
    !spawn.exact &&
    spawn.record.peer === null &&
    failed.some(
      (other) =>
        radiusOf(spawn) >= radiusOf(other) &&
        field.ground.isClear(other.at.x, other.at.y, spawn.at.x, spawn.at.y, radiusOf(other) - 0.05),
    );
  const placed = spawns.filter((spawn) => {
    const { record, at, facing, exact } = spawn;
    if (isInFullGround(spawn)) return false;
    const spot = exact ? at : freeSpot(field, at, radiusOf(spawn));
    if (!spot) {
      failed.push(spawn);
      return false;
    }
    refresh(field, addRow(field, record, spot, facing));
    world.publish({ type: "unit.spawned", unit: record.id });
    if (record.peer !== null) world.peers.send(record.peer, { type: "EMBODY", unit: record.id });
    return true;
  });
  const isLeftOut = (spawn: Spawn): boolean => spawn.due <= world.clock.ticks && isInFullGround(spawn);
  const all = failed.length > 0 ? [...spawns, ...world.spawns.cancel(isLeftOut)] : spawns;
  if (placed.length < all.length) {
    world.log.warning(
      "Spawn",
      `Shortfall: there is no room on the ground for ${all.length - placed.length} of ${all.length} units`,
    );
  }
  deliver(world, all, new Set(placed));
  world.signals.spawned.post(placed);
  return placed;
}

/** Takes units off the spawn queue, so that their squads wait for them no longer. */
export function cancelSpawns(world: World, isCancelled: (spawn: Spawn) => boolean): void {
  deliver(world, world.spawns.cancel(isCancelled), new Set());
}

function deliver(world: World, spawns: readonly Spawn[], placed: ReadonlySet<Spawn>): void {
  const bySquad = new Map<string, Spawn[]>();
  for (const spawn of spawns)
    if (spawn.squad !== null && !bySquad.get(spawn.squad)?.push(spawn)) bySquad.set(spawn.squad, [spawn]);
  for (const [squad, awaited] of bySquad) {
    const members = awaited
      .filter((spawn) => placed.has(spawn))
      .map(({ id, record: { role }, stayBack }) => (stayBack ? { id, role, stayBack } : { id, role }));
    joinSquad(world, squad, members, awaited.length);
  }
}

/** Runs the spawn queue, and ends the spawn phase when the first wave is out. */
export function spawningPart(world: World): Feature {
  const { sequence, signals, spawns, battle, log, clock } = world;
  const ticks$ = signals.ticks.stream$.pipe(filter(() => spawns.entries.length > 0 && !inLobby(world)));
  sequence.listen(spawnTicks(ticks$, spawns, world.settings.figures.spawnsPerTick), (due) => {
    const units = appear(world, due).map((spawn) => spawn.id);
    log.info("Spawn", `${units.length} units spawned, and ${spawns.entries.length} are to come`);
    if (units.length > 0) world.outbox.spawnTicks.post({ tick: clock.ticks, units });
  });
  sequence.listen(signals.ticks.stream$, () => {
    if (!spawns.holdsSpawnPhase && battle.of(BATTLE).value === "spawning")
      battle.send(BATTLE, { type: "SPAWNED" });
  });
  battle.on("spawnPhaseEnded", () =>
    log.info("Spawn", `The spawn phase has ended, with ${world.field.rows.size} units on the field`),
  );
  return {
    name: "spawning",
    handlers: {
      start() {
        if (!inLobby(world)) return { ok: true };
        spawns.postpone(clock.ticks);
        log.info("Spawn", "The battle leaves the lobby");
        battle.send(BATTLE, { type: "START" });
        return { ok: true };
      },
    },
    save: () => spawns.entries,
    restore: (saved: Spawn[]) => spawns.add(saved),
  };
}
