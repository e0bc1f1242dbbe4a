import { definitionOf } from "../../actors/squad/definitions.ts";
import { rowsNeedingSlots } from "../../actors/sub-formation/layout.ts";
import { giveOrder } from "../../actors/squad/orders.ts";
import { joinSquad, leaveSquads } from "../../actors/squad/squads.ts";
import type { World } from "../../actors/world.ts";
import { centreOf, facingOf, type Anchor } from "../../field/movement/anchor.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { quote } from "../../model/text.ts";
import { advance, distance, type Vec } from "../../model/vec.ts";
import { plainRoleOf, refuseRoles } from "../../rules/roles.ts";

/** Metres from the rear of a squad within which strays fall in. From further off they would slow its march. */
const WITHIN_CALL = 15;

const nearestTo = (at: Vec, squads: readonly Anchor[]): Anchor =>
  squads.reduce((best, squad) => (distance(squad, at) < distance(best, at) ? squad : best));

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
    const nearest = nearestTo(at, left);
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

/** Whether a squad is one of strays: companions or players who serve in the ranks, and have yet to reach them. */
export const isOfStrays = ({ field, squads, peers }: World, squad: string): boolean =>
  squads.get(squad)?.context.owner === null &&
  anchorOf(field, squad).rows.every((row) => {
    const { rank, peer } = recordAt(field, row);
    return (
      rank === "companion" ||
      (peer !== null && peers.get(peer)?.matches({ present: { standing: "inRanks" } }))
    );
  });

/** Has a squad of strays, which has come as far as `at`, fall in with the nearest of `ranks` or march up to it. */
export function catchUp(world: World, squad: string, at: Vec, ranks: readonly Anchor[]): void {
  const rows = rowsNeedingSlots(world, squad);
  if (ranks.length === 0 || rows.length === 0) return;
  const nearest = nearestTo(at, ranks);
  const facing = facingOf(nearest);
  const to = advance(centreOf(nearest), facing, -nearest.extent.rear - WITHIN_CALL / 3);
  if (distance(at, to) <= WITHIN_CALL) for (const row of rows) fallIn(world, row, ranks);
  else giveOrder(world, [squad], { type: "move", to, facing }, { peer: null, source: "ai" });
}
