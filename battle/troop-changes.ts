import { dequal } from "dequal";
import * as z from "zod";
import type { World } from "../actors/world.ts";
import { refresh, troopOf } from "../field/units/modifiers.ts";
import type { UnitRecord } from "../field/units/record.ts";
import { liveRows, recordAt } from "../field/units/unit-table.ts";
import type { Troop } from "../model/troops.ts";

const figure = z.number().positive();

/** The figures of a troop that are copied into its units' state. All others are read from the registry as they are needed. */
export const savedTroopSchema = z.object({
  name: z.string(),
  bodies: z.array(figure),
  mountSpeed: figure,
  health: figure,
  reach: figure,
});

export type SavedTroop = z.output<typeof savedTroopSchema>;

const savedTroop = ({ name, onFoot, riding, health, melee }: Troop): SavedTroop => ({
  name,
  bodies: [onFoot, riding].flatMap((body) => [body.radius, body.topSpeed, body.acceleration, body.turnRate]),
  mountSpeed: riding.topSpeed,
  health,
  reach: melee.reach,
});

const recordsOf = ({ field, spawner }: World): Pick<UnitRecord, "troop" | "mount">[] => [
  ...field.records.filter((record) => record !== null),
  ...spawner.queue.entries.map(({ record }) => record),
];

/** The troops of the units that are on the field, or are to spawn. */
export function saveTroops(world: World): SavedTroop[] {
  const used = new Set(recordsOf(world).map(({ troop }) => troop));
  return [...world.field.troops.values()].filter(({ name }) => used.has(name)).map(savedTroop);
}

/** Gives restored units their troop's figures, where those differ from what they were saved with. */
export function applyTroopChanges(world: World, saved: readonly SavedTroop[]): void {
  const { field, features } = world;
  const now = new Map(saveTroops(world).map((troop) => [troop.name, troop]));
  const changed = new Map(
    saved.filter((old) => !dequal(old, now.get(old.name))).map((old) => [old.name, old]),
  );
  for (const { troop, mount } of recordsOf(world))
    if (mount && mount.topSpeed === changed.get(troop)?.mountSpeed)
      mount.topSpeed = now.get(troop)?.mountSpeed ?? mount.topSpeed;
  const squads = new Set<string>();
  for (const row of liveRows(field)) {
    const record = recordAt(field, row);
    const old = changed.get(record.troop);
    if (!old) continue;
    const { health, melee } = troopOf(field, record);
    refresh(field, row);
    for (const feature of features)
      feature.rescale?.(row, { health: health / old.health, reach: melee.reach / old.reach });
    if (record.squad !== null) squads.add(record.squad);
  }
  for (const squad of squads) field.reports.push({ type: "remounted", squad });
}
