import type { Field } from "../../field/field.ts";
import { centreOf, facingOf } from "../../field/movement/anchor.ts";
import { enemyAhead, enemyToHeed } from "../../field/movement/enemies.ts";
import { captainFor } from "../../field/movement/following.ts";
import { isPlainWay, placeAwayFrom } from "../../field/navigation/places.ts";
import { setMounted } from "../../field/units/mounts.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { formationIdOf, troopNamed } from "../../model/troops.ts";
import { advance, direction, distance } from "../../model/vec.ts";
import type { OrderedSquad } from "../../rules/destinations.ts";
import { extentOf } from "../../rules/offsets.ts";
import type { SquadControls } from "../../rules/order-table.ts";
import { leads } from "../../rules/succession.ts";
import type { Formations } from "../formations.ts";
import type { Peers } from "../peers.ts";
import type { SubFormations } from "../sub-formation/sub-formations.ts";
import type { Squads } from "./squads.ts";

/** The field, and the actors that have a place on it. */
export type Actors = {
  field: Field;
  squads: Squads;
  subFormations: SubFormations;
  peers: Peers;
  formations: Formations;
};

/** A squad as the table of orders sees it just now, and what an order can have it do. A preview gives its own anchor. */
export function orderedSquad(
  deps: Actors,
  id: string,
  anchor = anchorOf(deps.field, id),
): OrderedSquad & SquadControls {
  const { field, squads, subFormations } = deps;
  const subFormation = subFormations.of(id);
  const troop = troopNamed(field.troops, squads.of(id).context.troop);
  const range = troop.missile?.range ?? 0;
  const extent = extentOf(anchor.layout);
  return {
    figures: field.settings.figures,
    troop,
    centre: centreOf(anchor),
    facing: facingOf(anchor),
    extent,
    radius: anchor.radius,
    finalFacing: anchor.route ? anchor.route.ordered.facing : facingOf(anchor),
    shape: subFormation.context,
    hasGaps: anchor.laidOutFor === 0 && !subFormation.hasTag("reshaping"),
    control: squads.controlOf(id),
    towardEnemy: () => direction(anchor, enemyToHeed(field, anchor, range) ?? anchor, facingOf(anchor)),
    enemyAhead: (target) => enemyAhead(field, anchor, range, target),
    awayFromEnemy(metres) {
      const enemy = enemyToHeed(field, anchor, range);
      const threat = enemy && distance(enemy, anchor) > 1e-6 ? enemy : advance(anchor, facingOf(anchor), 1);
      return placeAwayFrom(
        field.ground,
        centreOf(anchor),
        threat,
        metres,
        anchor.radius,
        extent.front + anchor.radius,
      );
    },
    canWalkAhead: (way, metres) =>
      metres <= 0 || isPlainWay(field.ground, anchor, advance(anchor, way, metres), anchor.radius),
    captain({ unit, distance: gap = field.settings.figures.followGap }) {
      const row = captainOf(deps, id, unit);
      return row === undefined ? undefined : captainFor(field, anchor, row, gap);
    },
    halt: () => subFormations.halt(id),
    face: (facing) => subFormations.send(id, { type: "FACE", facing }),
    mount: (mounted) => setMounted(field, anchor, mounted),
    reshape: ({ shape, files, firstFiles }) =>
      subFormations.send(id, { type: "RESHAPE", shape, files, firstFiles }),
    cancelOrdersFrom: (source) => squads.cancelOrders(id, "replaced", (from) => from === source),
  };
}

/** The row of the unit that a squad follows: the one named, or else its owner's, or its formation's captain, or its own leader. */
export function captainOf(
  { squads, peers, formations, field }: Actors,
  squad: string,
  named?: string,
): number | undefined {
  const { context } = squads.of(squad);
  const unit =
    named ??
    peers.get(context.owner)?.context.unit ??
    formations.get(formationIdOf(context))?.context.captain ??
    (context.members.find((member) => leads(member.role, context.leaderRole)) ?? context.members[0])?.id;
  return field.rows.get(unit);
}
