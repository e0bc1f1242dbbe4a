import type { BattleActor } from "../../actors/battle.ts";
import type { Logger } from "../../actors/runtime/logger.ts";
import type { Field } from "../../field/field.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import { isSide, type Side } from "../../model/captain.ts";
import { length, type Vec } from "../../model/vec.ts";

/** The side that has a unit at a flag, and no enemy near it. */
function holderOf(field: Field, at: Vec): Side | null {
  const { radius, enemyRadius } = field.settings.captain.capture;
  const { x, y } = field.units;
  const widest = Math.max(radius, enemyRadius);
  const holding = new Set<string>();
  const near = new Set<string>();
  const { records } = field;
  const { x: flagX, y: flagY } = at;
  for (let row = 0; row < records.length; row++) {
    const gap = length(x[row] - flagX, y[row] - flagY);
    if (gap > widest || records[row] === null) continue;

    if (gap <= radius) holding.add(recordAt(field, row).side);
    if (gap <= enemyRadius) near.add(recordAt(field, row).side);
  }
  const [side] = holding;
  return holding.size === 1 && near.size <= Number(near.has(side)) && isSide(side) ? side : null;
}

/** Tells the battle's chart when a side begins or ceases to take a flag. */
export function checkFlags(field: Field, battle: BattleActor): void {
  if (battle.state !== "fighting") return;
  battle.context.contest.flags.forEach(({ at, owner, taking }, flag) => {
    const holder = holderOf(field, at);
    const side = holder === owner ? null : holder;
    if (side !== (taking?.side ?? null)) battle.tell({ type: "FLAG_HELD", flag, side });
  });
}

export function warnOfFlagsInWalls({ settings, ground }: Field, log: Logger): void {
  for (const { x, y } of settings.captain.flags)
    if (!ground.isWalkable(x, y))
      log.warning("Spawn", `The flag at (${x}, ${y}) is not on walkable ground; move it in captain.flags`);
}
