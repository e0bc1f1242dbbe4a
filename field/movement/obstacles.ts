import type { Box, Obstacle } from "../../model/terrain.ts";
import { clamp, length, type Vec } from "../../model/vec.ts";
import { resample } from "../../rules/polyline.ts";
import type { Field } from "../field.ts";
import { freeSpot } from "../units/free-spots.ts";
import { refresh, troopOf } from "../units/modifiers.ts";
import { clearDetour, liveRows, positionAt, recordAt, teleport } from "../units/unit-table.ts";
import { centreOf, poseOf, type Anchor } from "./anchor.ts";
import { pathAhead } from "./march.ts";
import { reachOf } from "./projection.ts";
import { standAt } from "./slots.ts";

const gapTo = ({ min, max }: Box, { x, y }: Vec): number =>
  length(x - clamp(x, min.x, max.x), y - clamp(y, min.y, max.y));

/** Blocks ground. Units and mounts on it are put beside it, and squads whose way or slots it touches plan again. */
export function addObstacle(field: Field, obstacle: Obstacle): void {
  field.obstacles.set(obstacle.id, obstacle);
  changeGround(
    field,
    (anchor) => {
      const path = pathAhead(anchor);
      return path.length > 1 && resample(path).some((point) => gapTo(obstacle, point) <= reachOf(anchor) + 1);
    },
    obstacle,
  );
  for (const row of liveRows(field)) {
    const at = positionAt(field, row);
    const spot = gapTo(obstacle, at) === 0 && freeSpot(field, at, field.units.radius[row]);
    if (spot) teleport(field, row, spot);
    const { mount } = recordAt(field, row);
    if (!mount?.at || gapTo(obstacle, mount.at) > 0) continue;
    mount.at =
      field.ground.nearestSpot(mount.at, troopOf(field, recordAt(field, row)).riding.radius) ?? mount.at;
    refresh(field, row);
  }
}

/** Clears ground. Squads that were going as near as they could get try for their goals again. */
export function removeObstacle(field: Field, obstacle: Obstacle): void {
  field.obstacles.delete(obstacle.id);
  changeGround(field, ({ route }) => route?.fallsShort === true, obstacle);
}

function changeGround(field: Field, mustSearch: (anchor: Anchor) => boolean, changed: Box): void {
  field.ground.setObstacles([...field.obstacles.values()]);
  field.squadSearches.restart();
  field.memberSearches.restart();
  field.units.room.fill(0);
  for (const row of liveRows(field)) if (field.units.detouring[row]) clearDetour(field, row);
  for (const anchor of field.anchors.values()) {
    const isOutdated = mustSearch(anchor);
    if (isOutdated) field.reports.push({ type: "routeOutdated", squad: anchor.id });
    const standsBy = (isOutdated || !anchor.march) && gapTo(changed, centreOf(anchor)) <= reachOf(anchor);
    if (standsBy && anchor.slotCount > 0) standAt(field, anchor, poseOf(anchor));
  }
}
