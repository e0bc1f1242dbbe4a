import { recordAt, removeRow, rowOf } from "../../field/units/unit-table.ts";
import { cancelSpawns } from "./spawning.ts";
import { joinSquad, leaveSquads } from "./squads.ts";
import { unitView } from "../views.ts";
import type { Departure, World } from "../world.ts";

/** Takes units, and their mounts, off the field. */
export function removeUnits(world: World, units: readonly string[], departure: Departure): void {
  const { field } = world;
  const lasts = units.map((unit) => unitView(world, rowOf(field, unit)));
  for (const last of lasts) world.publish({ type: `unit.${departure}`, unit: last.id, last });
  leaveSquads(world, units);
  for (const last of lasts) {
    const row = rowOf(field, last.id);
    const record = recordAt(field, row);
    for (const applied of field.modifiers.on("unit", last.id)) field.modifiers.remove(applied);
    removeRow(field, row);
    if (record.peer !== null) world.peers.send(record.peer, { type: "FELL" });
    world.signals.removed.post({ record, last, departure });
  }
}

/** Dismisses a squad's members, and has it wait for no others. */
export function disbandSquad(world: World, squad: string): void {
  if (world.squads.of(squad).context.awaited > 0) cancelSpawns(world, (spawn) => spawn.squad === squad);
  const { members, awaited } = world.squads.of(squad).context;
  removeUnits(
    world,
    members.map((member) => member.id),
    "dismissed",
  );
  joinSquad(world, squad, [], awaited);
}
