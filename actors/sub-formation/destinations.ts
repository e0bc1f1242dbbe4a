import type { Field } from "../../field/field.ts";
import { centreOf, facingOf, type Anchor, type Destination } from "../../field/movement/anchor.ts";
import { nearestEnemySquad } from "../../field/movement/enemies.ts";
import { facingAt, positionAt } from "../../field/units/unit-table.ts";
import type { IssuedOrder } from "../../model/orders.ts";
import { formationIdOf, shoots } from "../../model/troops.ts";
import { advance, direction, distance, dot, mean, subtract, type Vec } from "../../model/vec.ts";
import { extentOf } from "../../rules/offsets.ts";
import { leads } from "../../rules/succession.ts";
import type { Formations } from "../formations.ts";
import type { Peers } from "../peers.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Squads } from "../squad/squads.ts";
import type { SubFormations } from "./sub-formations.ts";

export type MovementDeps = Runtime & {
  field: Field;
  squads: Squads;
  subFormations: SubFormations;
  peers: Peers;
  formations: Formations;
};

/** The row of the unit that a squad follows: its owner's, or its formation's captain, or its own leader. */
export function captainOf(deps: MovementDeps, squad: string): number | undefined {
  const { context } = deps.squads.of(squad);
  const unit =
    (context.owner === null ? null : deps.peers.get(context.owner)?.context.unit) ??
    deps.formations.get(formationIdOf(context))?.context.captain ??
    (context.members.find((member) => leads(member.role, context.leaderRole)) ?? context.members[0])?.id;
  return unit === undefined ? undefined : deps.field.rows.get(unit);
}

/** The unit vector toward the nearest enemy squad, or the squad's own facing if there is none. */
export function towardEnemy(deps: MovementDeps, anchor: Anchor): Vec {
  const enemy = nearestEnemySquad(deps.field, anchor);
  return enemy ? direction(centreOf(anchor), centreOf(enemy), facingOf(anchor)) : facingOf(anchor);
}

/** Where a movement order sends a squad as things stand. Undefined if it has nowhere to go, such as no enemy. */
export function destinationOf(
  deps: MovementDeps,
  anchor: Anchor,
  { order, part }: Pick<IssuedOrder, "order" | "part">,
): Destination | undefined {
  const { figures } = deps.settings;
  const centre = centreOf(anchor);
  switch (order.type) {
    case "move":
      return {
        to: part?.to ?? order.to,
        facing: part?.facing ?? order.facing ?? null,
        speed: part?.speed ?? order.speed ?? Infinity,
        gait: "march",
      };
    case "fallBack": {
      const facing = towardEnemy(deps, anchor);
      return {
        to: advance(centre, facing, -figures.fallBackDistance),
        facing,
        speed: Infinity,
        gait: "backStep",
      };
    }
    case "retreat":
      return {
        to: advance(centre, towardEnemy(deps, anchor), -figures.retreatDistance),
        facing: null,
        speed: Infinity,
        gait: "run",
      };
    case "follow":
      return behindCaptain(deps, anchor);
    case "charge":
      return upToEnemy(deps, anchor, 2 * anchor.radius + 0.2, "run");
    case "advance": {
      const { front, rear } = extentOf(anchor.layout);
      const atRange = shoots(deps.squads.of(anchor.id).context.troop);
      // The rear rank must be in range too.
      const gap = atRange
        ? Math.max(figures.advanceGap, figures.missileRange - front - rear - 1)
        : figures.advanceGap;
      return upToEnemy(deps, anchor, gap, "pursue");
    }
    default:
      return undefined;
  }
}

function behindCaptain(deps: MovementDeps, anchor: Anchor): Destination | undefined {
  const row = captainOf(deps, anchor.id);
  if (row === undefined) return undefined;
  const at = positionAt(deps.field, row);
  const behind = deps.settings.figures.followGap + extentOf(anchor.layout).front;
  // A captain who has drawn off is followed from where the squad is. One who stands among it is stood behind.
  const isAmongThem = distance(centreOf(anchor), at) < behind;
  const facing = isAmongThem ? facingAt(deps.field, row) : direction(centreOf(anchor), at, facingOf(anchor));
  return {
    to: advance(at, facing, -behind),
    facing,
    speed: Infinity,
    gait: isAmongThem ? "backStep" : "run",
  };
}

function upToEnemy(
  { field }: MovementDeps,
  anchor: Anchor,
  gap: number,
  gait: Destination["gait"],
): Destination | undefined {
  const enemy = nearestEnemySquad(field, anchor);
  if (!enemy) return undefined;
  const centre = centreOf(anchor);
  const facing = direction(centre, mean(enemy.rows.map((row) => positionAt(field, row))), facingOf(anchor));
  const nearest = enemy.rows.reduce(
    (least, row) => Math.min(least, dot(subtract(positionAt(field, row), centre), facing)),
    Infinity,
  );
  return {
    to: advance(centre, facing, Math.max(0, nearest - gap - extentOf(anchor.layout).front)),
    facing,
    speed: Infinity,
    gait,
  };
}
