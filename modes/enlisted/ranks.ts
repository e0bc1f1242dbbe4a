import { definitionOf } from "../../actors/definitions.ts";
import { joinSquad, leaveSquads } from "../../actors/squads.ts";
import type { World } from "../../actors/world.ts";
import type { Anchor } from "../../field/anchor.ts";
import { positionAt, recordAt } from "../../field/roll.ts";
import { quote } from "../../model/text.ts";
import { distance } from "../../model/vec.ts";
import { plainRoleOf, refuseRoles } from "../../rules/roles.ts";

/** The role in which a squad can take one more, if it can. */
function vacancyIn(world: World, squad: string): string | undefined {
  const { members, awaited } = world.squads.of(squad).context;
  const definition = definitionOf(world, squad);
  const role = plainRoleOf(definition);
  const roles = [...members.map((member) => member.role), ...new Array<string>(awaited + 1).fill(role)];
  return refuseRoles(definition, roles) ? undefined : role;
}

/** Moves a unit to the nearest of some squads that has room. Returns whether it is in one of them now. */
export function fallIn(world: World, row: number, squads: readonly Anchor[]): boolean {
  const { id, squad: from } = recordAt(world.field, row);
  if (squads.some((squad) => squad.id === from)) return true;
  const at = positionAt(world.field, row);
  for (let left = squads; left.length > 0;) {
    const nearest = left.reduce((best, squad) => (distance(squad, at) < distance(best, at) ? squad : best));
    const role = vacancyIn(world, nearest.id);
    if (role !== undefined) {
      leaveSquads(world, [id]);
      joinSquad(world, nearest.id, [{ id, role }]);
      world.log.info("Formation", `Unit ${quote(id)} falls in with squad ${quote(nearest.id)}`);
      return true;
    }
    left = left.filter((squad) => squad !== nearest);
  }
  return false;
}
