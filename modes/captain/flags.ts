import type { Feature } from "../../actors/feature.ts";
import { BATTLE, ticksIn, type World } from "../../actors/world.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import { isSide, type Side } from "../../model/captain.ts";
import { length, type Vec } from "../../model/vec.ts";

/** Seconds between looks at who stands by each flag. */
const CHECK_SECONDS = 0.1;

/** The side that has a unit at a flag, and no enemy near it. */
function holderOf({ field, settings }: World, at: Vec): Side | null {
  const { radius, enemyRadius } = settings.captain.capture;
  const { x, y } = field.units;
  const widest = Math.max(radius, enemyRadius);
  const holding = new Set<string>();
  const near = new Set<string>();
  for (let row = 0; row < field.records.length; row++) {
    if (Math.abs(x[row] - at.x) > widest || field.records[row] === null) continue;
    const gap = length(x[row] - at.x, y[row] - at.y);
    if (gap <= radius) holding.add(recordAt(field, row).side);
    if (gap <= enemyRadius) near.add(recordAt(field, row).side);
  }
  const [side] = holding;
  return holding.size === 1 && near.size <= Number(near.has(side)) && isSide(side) ? side : null;
}

/** Tells the battle's chart when a side begins or ceases to take a flag. */
export function flagsPart(world: World): Feature {
  const { battle } = world;
  const interval = Math.max(1, ticksIn(world, CHECK_SECONDS));
  world.sequence.listen(world.signals.moved.stream$, (tick) => {
    if (tick % interval !== 0 || !battle.of(BATTLE).matches("fighting")) return;
    battle.of(BATTLE).context.contest.flags.forEach(({ at, owner, taking }, flag) => {
      const holder = holderOf(world, at);
      const side = holder === owner ? null : holder;
      if (side !== (taking?.side ?? null)) battle.send(BATTLE, { type: "FLAG_HELD", flag, side });
    });
  });
  battle.on("spawnPhaseBegan", () => {
    if (battle.of(BATTLE).context.round > 1) return;
    for (const { x, y } of world.settings.captain.flags.filter(
      (at) => !world.field.ground.isWalkable(at.x, at.y),
    ))
      world.log.warning(
        "Spawn",
        `The flag at (${x}, ${y}) is not on walkable ground; move it in captain.flags`,
      );
  });
  battle.on("flagTaken", (_, { at, side }) => world.publish({ type: "flag.taken", at: { ...at }, side }));
  return { name: "flags" };
}
