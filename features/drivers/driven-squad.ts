import { dequal } from "dequal";
import { facing as facingSchema } from "../../model/values.ts";
import type { Needs } from "../../actors/world.ts";
import { isCoordinate } from "../../field/units/positions.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { withoutZ } from "../../model/axes.ts";
import type { DrivenTo, DrivenUnit, Driver } from "../../model/driver.ts";
import { readSync } from "../../model/host-code.ts";
import { LIMITS } from "../../model/limits.ts";
import { readOrThrow } from "../../model/problems.ts";
import { quote } from "../../model/text.ts";

type Deps = Needs<"field" | "views" | "clock" | "log">;

/** Seconds for which a squad's driver is not reported again after a fault. */
const QUIET_SECONDS = 60;

/** What drivers have written in one tick. */
export type Moves = Record<"rows" | "x" | "y" | "facingX" | "facingY", number[]>;

/** A driver at work on one squad. Only its name is saved, so a replay with the driver off has the same hash. */
export class DrivenSquad {
  private readonly acquired = new Set<string>();
  private quietUntil = 0;

  constructor(
    private readonly deps: Deps,
    private readonly squad: string,
    readonly name: string,
    private readonly driver: Driver,
  ) {}

  get hasFailedLately(): boolean {
    return this.deps.clock.ticks < this.quietUntil;
  }

  /** By default, every member. */
  acquire(units = this.rows.map((row) => recordAt(this.deps.field, row).id)): void {
    for (const unit of units) {
      if (this.acquired.has(unit)) continue;
      this.acquired.add(unit);
      this.tryDriver("threw in acquire", () => this.driver.acquire?.(unit, this.squad));
    }
  }

  /** By default, every unit that it has acquired. */
  release(units: Iterable<string> = this.acquired): void {
    for (const unit of units)
      if (this.acquired.delete(unit))
        this.tryDriver("threw in release", () => this.driver.release?.(unit, this.squad));
  }

  apply(moves: Moves): void {
    const { field, views, clock } = this.deps;
    const { squad, rows } = this;
    if (this.acquired.size < rows.length) this.acquire();
    const units: DrivenUnit[] = [];
    for (const row of rows) {
      const intent = views.intent(row);
      const { id } = recordAt(field, row);
      if (intent)
        units.push({ id, position: positionAt(field, row), radius: field.units.radius[row], intent });
    }
    if (units.length === 0) return;
    const step = { squad, tick: clock.ticks, seconds: 1 / field.settings.tickRate };
    // In a list, so that a promise is left for the next line to refuse.
    const [returned] = this.tryDriver("threw in apply", () => [this.driver.apply(units, step)]) ?? [];
    const reported = this.tryDriver("returned a bad value from apply", () => readSync(returned, readMoves));
    for (const { unit, at, facing } of reported ?? []) {
      // A mover that reports late may speak of a unit that it has since released.
      const row = this.acquired.has(unit) ? field.rows.get(unit) : undefined;
      if (row === undefined) continue;
      const isAsItWas =
        field.units.x[row] === at.x &&
        field.units.y[row] === at.y &&
        dequal(facing, field.reportedFacings.get(row));
      if (isAsItWas) continue;
      moves.rows.push(row);
      moves.x.push(at.x);
      moves.y.push(at.y);
      moves.facingX.push(facing?.x ?? 0);
      moves.facingY.push(facing?.y ?? 0);
    }
  }

  private get rows(): number[] {
    return anchorOf(this.deps.field, this.squad).rows;
  }

  private tryDriver<Value>(fault: string, run: () => Value): Value | undefined {
    const { log, clock } = this.deps;
    return log.tryHostCode(() => {
      if (this.hasFailedLately) return undefined;
      this.quietUntil = clock.ticks + clock.ticksIn(QUIET_SECONDS);
      return `The driver ${quote(this.name)} of squad ${quote(this.squad)} ${fault}`;
    }, run);
  }
}

function readMoves(returned: unknown): DrivenTo[] {
  if (returned === undefined) return [];
  if (!Array.isArray(returned)) throw new Error("it must return a list of { unit, at }, or nothing");
  return Array.from(returned, (move: Partial<DrivenTo> | undefined, index) => {
    if (move?.at) withoutZ(move.at, `move ${index}: at`);
    const at = { x: move?.at?.x as number, y: move?.at?.y as number };
    if (typeof move?.unit === "string" && isCoordinate(at.x) && isCoordinate(at.y))
      return {
        unit: move.unit,
        at,
        facing: move.facing && readOrThrow(facingSchema, move.facing, `move ${index}: facing`),
      };
    throw new Error(`move ${index} must be { unit, at }, with x and y within ±${LIMITS.coordinate} m`);
  });
}
