import type { Needs } from "../../actors/world.ts";
import { centreOf, facingOf, type Anchor } from "../../field/movement/anchor.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { minBy } from "../../model/min-by.ts";
import { quote } from "../../model/text.ts";
import { advance, distance, type Vec } from "../../model/vec.ts";
import { Vacancies } from "../../rules/vacancies.ts";
import { formSquad } from "./party-squads.ts";

type Deps = Needs<"field" | "log" | "squads" | "spawner" | "peers" | "orders" | "movement">;

/** Metres from the rear of a squad within which latecomers join it. From further off they would slow its march. */
const JOIN_DISTANCE = 15;

/** Metres by which the place to fall in must move, plus this share of the way, before latecomers set off for it anew. */
const DRIFT = 2;
const DRIFT_SHARE = 0.15;

/** Moves a unit to the nearest of some squads that has room. Returns whether it is in one of them now. */
export function joinNearestSquad(deps: Deps, row: number, squads: readonly Anchor[]): boolean {
  const { id, troop, squad: from } = recordAt(deps.field, row);
  if (squads.some((squad) => squad.id === from)) return true;
  const at = positionAt(deps.field, row);
  for (let left = squads; left.length > 0;) {
    const nearest = minBy(left, (squad) => distance(squad, at));
    const vacancies = new Vacancies(
      deps.squads.definitionOf(nearest.id),
      deps.spawner.membersToBe(nearest.id),
    );
    const role = vacancies.takeAny({ troop });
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

/** Has a squad of latecomers join the nearest of `ranks` that has room, or else march behind the nearest. */
export function catchUp(deps: Deps, squad: string, ranks: readonly Anchor[]): void {
  const rows = deps.squads.rowsNeedingSlots(squad);
  const anchor = anchorOf(deps.field, squad);
  const near = ranks.filter((rank) => isNear(anchor, rank));
  if (rows.filter((row) => !joinNearestSquad(deps, row, near)).length > 0) marchBehind(deps, anchor, ranks);
}

/** Whether a squad has come up to one of the army's. */
export const isNear = (squad: Anchor, rank: Anchor): boolean =>
  distance(centreOf(squad), rearOf(rank)) <= JOIN_DISTANCE + rank.extent.halfWidth;

/** Sends a squad to the rear of the nearest of `ranks`, unless it is there or on its way. */
export function marchBehind(deps: Deps, anchor: Anchor, ranks: readonly Anchor[]): void {
  if (ranks.length === 0) return;
  const { squads } = deps;
  const { id: squad } = anchor;
  const at = centreOf(anchor);
  const nearest = minBy(ranks, (rank) => distance(rank, at));
  const to = rearOf(nearest);
  // The last march counts even if it was blocked, or it would be tried for ever.
  const last = squads.of(squad).context.orders.current ?? deps.movement.lastMoves.get(squad)?.issued;
  const goal = last?.source === "ai" && last.order.type === "move" ? last.order.to : at;
  if (distance(goal, to) > DRIFT + DRIFT_SHARE * distance(at, to))
    deps.orders.give([squad], { type: "move", to, facing: facingOf(nearest) }, "ai");
}

const rearOf = (squad: Anchor): Vec =>
  advance(centreOf(squad), facingOf(squad), -squad.extent.rear - JOIN_DISTANCE / 3);

/** Has what is left of a squad leave its orders and its behaviour behind, if they would keep it from the army. */
export function regroupSurvivors(deps: Deps, squad: string): void {
  const { field, squads } = deps;
  const { formation, troop, awaited } = squads.of(squad).context;
  if (awaited > 0 || squads.controlOf(squad) === "free") return;
  const survivors = squads.rowsNeedingSlots(squad).map((row) => ({ record: recordAt(field, row) }));
  if (survivors.length > 0) formSquad(deps, survivors, { formation, troop, owner: null });
}
