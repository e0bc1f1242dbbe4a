import { isWithin, passesWithin } from "../../model/outline.ts";
import type { Obstacle } from "../../model/terrain.ts";
import type { Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { freeSpot } from "../units/free-spots.ts";
import { refresh, troopOf } from "../units/modifiers.ts";
import { clearDetour, liveRows, positionAt, recordAt, teleport } from "../units/unit-table.ts";
import { centreOf, facingOf, poseOf, type Anchor } from "./anchor.ts";
import { exitFinder, isUnder } from "./exits.ts";
import { isSearching } from "./legs.ts";
import { pathAhead } from "./march.ts";
import { reachOf } from "./projection.ts";
import { mayCutAcross } from "./shortcuts.ts";
import { setPose, standAt } from "./slots.ts";

/** Blocks ground. Units and mounts on it are put beside it, and squads whose way or slots it touches plan again. */
export function addObstacle(field: Field, obstacle: Obstacle): void {
  const exitFrom = exitFinder(field.ground, obstacle);
  const units: [number, Vec][] = [];
  const mounts: [number, Vec, number][] = [];
  for (const row of liveRows(field)) {
    const at = positionAt(field, row);
    if (isUnder(obstacle, at)) units.push([row, exitFrom(at, field.units.radius[row])]);
    const record = recordAt(field, row);
    if (!record.mount?.at || !isUnder(obstacle, record.mount.at)) continue;
    const { radius } = troopOf(field, record).riding;
    mounts.push([row, exitFrom(record.mount.at, radius), radius]);
  }
  const inTheWay = new Set<Anchor>();
  for (const anchor of field.anchors.values()) {
    const margin = reachOf(anchor) + 1;
    // Later legs have yet to be searched for.
    const path = pathAhead(anchor).slice(0, -(anchor.route?.beyond?.points.length ?? 0) || undefined);
    if (passesWithin(obstacle, path, margin)) inTheWay.add(anchor);
    if (!isUnder(obstacle, anchor)) continue;
    setPose(field, anchor, { at: exitFrom(centreOf(anchor), anchor.radius), facing: facingOf(anchor) });
  }

  field.obstacles.set(obstacle.id, obstacle);
  changeGround(field, obstacle, (anchor) => inTheWay.has(anchor));
  for (const anchor of inTheWay) {
    // It does not march on into the obstacle while it searches.
    const isClose = anchor.march && isWithin(obstacle, anchor, reachOf(anchor) + anchor.speed + 1);
    if (anchor.march && isClose) anchor.march.end = anchor.march.along;
    field.reports.push({ type: "rerouted", squad: anchor.id, obstacle: obstacle.id });
  }
  for (const [row, exit] of units) {
    const spot = freeSpot(field, exit, field.units.radius[row]);
    if (spot) teleport(field, row, spot);
  }
  for (const [row, exit, radius] of mounts) {
    const { mount } = recordAt(field, row);
    if (mount) mount.at = field.ground.nearestSpot(exit, radius) ?? mount.at;
    refresh(field, row);
  }
}

/** Clears ground. Squads that were going as near as they could get, or a longer way round, search again. */
export function removeObstacle(field: Field, obstacle: Obstacle): void {
  field.obstacles.delete(obstacle.id);
  changeGround(field, obstacle, (anchor) => {
    const { route } = anchor;
    if (!route || !(route.fallsShort || mayCutAcross(field, pathAhead(anchor), obstacle))) return false;
    route.cleared = [...(route.cleared ?? []).filter(({ id }) => id !== obstacle.id), obstacle];
    return !isSearching(field, anchor);
  });
}

function changeGround(field: Field, changed: Obstacle, mustSearch: (anchor: Anchor) => boolean): void {
  field.ground.setObstacles([...field.obstacles.values()]);
  field.squadSearches.restart();
  field.memberSearches.restart();
  field.units.room.fill(0);
  for (const row of liveRows(field)) if (field.units.detouring[row]) clearDetour(field, row);
  for (const anchor of field.anchors.values()) {
    if (mustSearch(anchor)) field.reports.push({ type: "routeOutdated", squad: anchor.id });
    const standsBy = !anchor.march && isWithin(changed, anchor, reachOf(anchor));
    if (standsBy && anchor.slotCount > 0) standAt(field, anchor, poseOf(anchor));
  }
}
