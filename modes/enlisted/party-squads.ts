import type { Spawn } from "../../actors/news.ts";
import type { SquadInit } from "../../actors/squad/squads.ts";
import type { Needs } from "../../actors/world.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { poseAt, rowOf } from "../../field/units/unit-table.ts";
import { groupBy } from "../../model/group-by.ts";
import { ROLES } from "../../model/member.ts";
import { indexOfFormation, troopNamed } from "../../model/troops.ts";

type Deps = Needs<"field" | "squads">;

/** A unit on the field, or one who has a `spawn` to come. */
export type PartyUnit = { record: UnitRecord; spawn?: Spawn };

/** Makes a squad where the first of some units is, and takes them all out of the squads that have or await them. */
export function formSquad(
  { field, squads }: Deps,
  units: readonly (PartyUnit & { role?: string })[],
  init: Omit<SquadInit, "side" | "pose" | "awaited">,
): string {
  const [{ record: first, spawn: planned }] = units;
  const pose = planned ? { at: planned.at, facing: planned.facing } : poseAt(field, rowOf(field, first.id));
  const squad = squads.create({ ...init, side: first.side, pose, awaited: units.length });
  const present: { id: string; role: string }[] = [];
  for (const { record, spawn, role = ROLES.soldier } of units) {
    if (!spawn) present.push({ id: record.id, role });
    else {
      if (spawn.squad !== null) squads.join(spawn.squad, [], 1);
      spawn.squad = squad;
      Object.assign(record, { role, formation: init.formation });
    }
  }
  squads.leave(present.map(({ id }) => id));
  if (present.length > 0) squads.join(squad, present, present.length);
  return squad;
}

/** Has companions wait in a squad for each troop, until they can join the army's ranks. */
export function formByTroop(deps: Deps, companions: readonly PartyUnit[]): void {
  for (const [troop, alike] of groupBy(companions, ({ record }) => record.troop)) {
    const formation = indexOfFormation(troopNamed(deps.field.troops, troop).class);
    formSquad(deps, alike, { formation, owner: null, troop });
  }
}
