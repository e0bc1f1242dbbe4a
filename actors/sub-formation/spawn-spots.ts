import { project } from "../../field/movement/projection.ts";
import type { Definition } from "../../model/definition.ts";
import { toGround, toOffset, type Pose, type Vec } from "../../model/vec.ts";
import { offsetAt, pack } from "../../rules/offsets.ts";
import { rearPlaces } from "../../rules/reconcile.ts";
import { termsOfRole, type Recruit } from "../../rules/roles.ts";
import { firstShape, type ShapeInit } from "../../rules/shape-choice.ts";
import { assignAfresh, hasSlotPreferences } from "../../rules/slot-choice.ts";
import type { Needs } from "../world.ts";
import { layShape, slotChoicesFor, type LayoutDeps } from "./layout.ts";

type Deps = LayoutDeps & Needs<"field">;

/** Where each member appears: where it was asked to, or else on the slot that it will hold. */
export function planSpots(
  deps: Deps,
  spec: ShapeInit & { definition?: string },
  definition: Definition | undefined,
  members: Recruit[],
  pose: Pose,
  radii: number[],
): { spots: Vec[]; shortfall: number } {
  const { ground } = deps.field;

  const standing = members.flatMap(({ at }) => (at ? [toOffset(pose, at)] : []));
  const { slots, spacing, radius } = layShape(deps, firstShape(spec, definition), { radii, standing });
  const layout = pack([...slots, ...rearPlaces(slots, members.length - slots.length, spacing)]);
  const { offsets, shortfall } = project(ground, pose, { layout, spacing, radius });

  const candidates = members.map(({ id = "", role, tags = [], at }, index) => {
    const { x, y } = at ? toOffset(pose, at) : offsetAt(offsets, index);
    return { x, y, id, role, tags: tags.concat(termsOfRole(definition, role)?.tags ?? []) };
  });
  const choices = slotChoicesFor(deps, spec.definition, candidates, { slots, offsets, spacing });
  const chosen = hasSlotPreferences(choices)
    ? assignAfresh(candidates, choices)
    : members.map((_, index) => index);
  const taken = new Set(chosen);
  const spare = members.map((_, index) => index).filter((place) => !taken.has(place));
  const spots = members.map(({ at }, index) => {
    if (!at)
      return toGround(pose, offsetAt(offsets, chosen[index] >= 0 ? chosen[index] : (spare.pop() ?? index)));
    return ground.isWalkable(at.x, at.y) ? at : (ground.nearestSpot(at, radii[index]) ?? pose.at);
  });
  return { spots, shortfall };
}
