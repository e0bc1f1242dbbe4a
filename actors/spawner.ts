import type { Field } from "../field/field.ts";
import { freeSpot } from "../field/units/free-spots.ts";
import { bodyOf, refresh } from "../field/units/modifiers.ts";
import type { UnitRecord } from "../field/units/record.ts";
import { addRow } from "../field/units/unit-table.ts";
import { groupBy } from "../model/group-by.ts";
import { LIMITS } from "../model/limits.ts";
import { overLimit, type Refusal } from "../model/result.ts";
import { troopNamed } from "../model/troops.ts";
import type { Holder, Recruit } from "../rules/roles.ts";
import { SpawnQueue, spawnTicks } from "../streams/spawn-ticks.ts";
import type { Spawn } from "./news.ts";
import type { Runtime } from "./runtime/runtime.ts";
import type { Squads } from "./squad/squads.ts";

/** What a new unit is made from. */
export type UnitInit = Recruit &
  Pick<UnitRecord, "side" | "formation" | "troop"> & { rank?: UnitRecord["rank"] };

/** Where and when it is to appear. By default it is due at once, and holds up the spawn phase. */
export type SpawnInit = Pick<Spawn, "squad" | "at" | "facing"> & Partial<Spawn>;

const NO_TAGS: readonly string[] = [];

/** Makes units, and puts them on the field: at once, or from a queue over spawn ticks. */
export class Spawner {
  readonly queue = new SpawnQueue<Spawn>();
  /** Gives the queue a tick. */
  readonly spawnDue: (tick: number) => void;

  constructor(
    private readonly runtime: Runtime,
    private readonly field: Field,
    private readonly squads: Squads,
  ) {
    const { queue, settings, log, outbox, clock } = runtime;
    this.spawnDue = queue.connect(
      (due: Spawn[]) => {
        const units = this.appear(due).map((spawn) => spawn.id);
        log.info("Spawn", `${units.length} units spawned, and ${this.queue.entries.length} are to come`);
        if (units.length > 0) outbox.spawnTicks.post({ tick: clock.ticks, units });
      },
      spawnTicks(this.queue, settings.figures.spawnsPerTick),
    );
  }

  /** Units that the battle has room for, besides those that it has or awaits. */
  get room(): number {
    return LIMITS.units - this.field.rows.size - this.queue.entries.length;
  }

  isTaken(id: string): boolean {
    return this.field.rows.has(id) || this.queue.has(id);
  }

  refuseTooMany(count: number): Refusal | undefined {
    if (count > this.room)
      return overLimit(
        `${LIMITS.units - this.room + count} units are past the limit of ${LIMITS.units} in a battle`,
      );
  }

  /** A squad's members, and those whom it awaits from the queue. */
  membersToBe(squad: string): Holder[] {
    const coming = this.spawnsFor(squad).map(({ record: { role }, stayBack }) => ({ role, stayBack }));
    return [...this.squads.of(squad).context.members, ...coming];
  }

  /** The records of those who are to spawn into a squad. */
  awaitedBy(squad: string): UnitRecord[] {
    return this.spawnsFor(squad).map(({ record }) => record);
  }

  private spawnsFor(squad: string): Spawn[] {
    if (this.squads.of(squad).context.awaited === 0) return [];
    return this.queue.entries.filter((spawn) => spawn.squad === squad);
  }

  /** A unit that is yet to appear. It generates ids, none of them `reserved`, so every check comes first. */
  plan(member: UnitInit, init: SpawnInit, reserved?: ReadonlySet<string | undefined>): Spawn {
    const { ids, registry } = this.runtime;
    const { side, formation, troop, topSpeed, data } = member;
    const { onFoot, riding, mounted: rides } = troopNamed(registry.troops, troop);
    const mounted = member.mounted ?? rides;
    const record: UnitRecord = {
      id: member.id ?? ids.generate("unit", (id) => this.isTaken(id) || reserved?.has(id) === true),
      side,
      formation,
      squad: null,
      role: member.role,
      troop,
      tags: member.tags ? [...member.tags] : NO_TAGS,
      peer: member.peer ?? null,
      footSpeed: topSpeed === undefined || (mounted && topSpeed > onFoot.topSpeed) ? null : topSpeed,
      mount: mounted
        ? { id: ids.generate("mount"), topSpeed: topSpeed ?? riding.topSpeed, at: null, sought: false }
        : null,
      steered: null,
      rank: member.rank ?? null,
    };
    // The schema of the request has checked it.
    if (data !== undefined) record.data = data as UnitRecord["data"];
    return { id: record.id, due: 0, reinforcement: false, record, ...init };
  }

  /** Has units appear at once, or in their turn if they must wait. Returns all but those that found no room. */
  add(spawns: readonly Spawn[], mustWait: boolean): readonly Spawn[] {
    if (mustWait) this.queue.add(spawns);
    return mustWait ? spawns : this.appear(spawns);
  }

  /** Puts units on the ground and into the squads that await them. Returns those that found room. */
  private appear(spawns: readonly Spawn[]): Spawn[] {
    const { field } = this;
    const { clock, log, publish, post } = this.runtime;
    const radiusOf = ({ record }: Spawn): number => bodyOf(field, record).radius;
    // Ground that was found full is not searched again for each who is next, and the queue's order decides who is left out.
    const failed: Spawn[] = [];
    const isInFullGround = (spawn: Spawn): boolean =>
      !spawn.exact &&
      !spawn.mustAppear &&
      spawn.record.peer === null &&
      failed.some(
        (other) =>
          radiusOf(spawn) >= radiusOf(other) &&
          field.ground.isClear(other.at.x, other.at.y, spawn.at.x, spawn.at.y, radiusOf(other) - 0.05),
      );
    const placed = spawns.filter((spawn) => {
      const { record, at, facing, exact, mustAppear } = spawn;
      if (isInFullGround(spawn)) return false;
      // An obstacle may have been added while it waited.
      const isOnGround = (exact || mustAppear) && field.ground.isWalkable(at.x, at.y);
      const spot = exact && isOnGround ? at : (freeSpot(field, at, radiusOf(spawn)) ?? (isOnGround && at));
      if (!spot) {
        failed.push(spawn);
        return false;
      }
      refresh(field, addRow(field, record, spot, facing));
      publish({ type: "unit.spawned", unit: record.id });
      return true;
    });
    const isLeftOut = (spawn: Spawn): boolean => spawn.due <= clock.ticks && isInFullGround(spawn);
    const all = failed.length > 0 ? [...spawns, ...this.queue.cancel(isLeftOut)] : spawns;
    if (placed.length < all.length)
      log.warning(
        "Spawn",
        `Shortfall: there is no room on the ground for ${all.length - placed.length} of ${all.length} units`,
      );
    this.deliver(all, new Set(placed));
    post({ type: "unitsSpawned", spawns: placed });
    return placed;
  }

  /** Takes units off the queue, so that their squads wait for them no longer. */
  cancel(isCancelled: (spawn: Spawn) => boolean): void {
    this.deliver(this.queue.cancel(isCancelled), new Set());
  }

  private deliver(spawns: readonly Spawn[], placed: ReadonlySet<Spawn>): void {
    for (const [squad, awaited] of groupBy(spawns, (spawn) => spawn.squad)) {
      const members = awaited
        .filter((spawn) => placed.has(spawn))
        .map(({ id, record: { role }, stayBack }) => ({ id, role, stayBack }));
      this.squads.join(squad, members, awaited.length);
    }
  }
}
