import type { Needs } from "../../actors/world.ts";
import { centreOf, facingOf, type Anchor } from "../../field/movement/anchor.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { minBy } from "../../model/min-by.ts";
import { quote } from "../../model/text.ts";
import { advance, distance, type Vec } from "../../model/vec.ts";
import { plainRoleOf, refuseRoles } from "../../rules/roles.ts";

type Deps = Needs<"field" | "log" | "squads" | "peers" | "orders">;

/** Metres from the rear of a squad within which latecomers join it. From further off they would slow its march. */
const JOIN_DISTANCE = 15;

/** The role in which a squad can take one more, if it can. */
function freeRoleIn(deps: Deps, squad: string): string | undefined {
  const { members, awaited } = deps.squads.of(squad).context;
  const definition = deps.squads.definitionOf(squad);
  const role = plainRoleOf(definition);
  return refuseRoles(definition, [...members, ...Array.from({ length: awaited + 1 }, () => ({ role }))])
    ? undefined
    : role;
}

/** Moves a unit to the nearest of some squads that has room. Returns whether it is in one of them now. */
export function joinNearestSquad(deps: Deps, row: number, squads: readonly Anchor[]): boolean {
  const { id, squad: from } = recordAt(deps.field, row);
  if (squads.some((squad) => squad.id === from)) return true;
  const at = positionAt(deps.field, row);
  for (let left = squads; left.length > 0;) {
    const nearest = minBy(left, (squad) => distance(squad, at));
    const role = freeRoleIn(deps, nearest.id);
    if (role !== undefined) {
      deps.squads.leave([id]);
      deps.squads.join(nearest.id, [{ id, role }]);
      deps.log.info("Formation", `Unit ${quote(id)} falls in with squad ${quote(nearest.id)}`);
      return true;
    }
    left = left.filter((squad) => squad !== nearest);
  }
  return false;
}

/** Whether a squad holds only latecomers: companions or common soldiers who have yet to join a squad of the army. */
export const isLatecomerSquad = ({ field, squads, peers }: Deps, squad: string): boolean =>
  squads.get(squad)?.context.owner === null &&
  anchorOf(field, squad).rows.every((row) => {
    const { rank, peer } = recordAt(field, row);
    return rank === "companion" || (peer !== null && peers.is(peer, "inRanks"));
  });

/** Has a squad of latecomers, which has come as far as `at`, join the nearest of `ranks` or march up to it. */
export function catchUp(deps: Deps, squad: string, at: Vec, ranks: readonly Anchor[]): void {
  const rows = deps.squads.rowsNeedingSlots(squad);
  if (ranks.length === 0 || rows.length === 0) return;
  const nearest = minBy(ranks, (rank) => distance(rank, at));
  const facing = facingOf(nearest);
  const to = advance(centreOf(nearest), facing, -nearest.extent.rear - JOIN_DISTANCE / 3);
  if (distance(at, to) <= JOIN_DISTANCE) for (const row of rows) joinNearestSquad(deps, row, ranks);
  else deps.orders.give([squad], { type: "move", to, facing }, "ai");
}
