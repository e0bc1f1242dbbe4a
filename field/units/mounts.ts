import { distance } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import type { Anchor } from "../movement/anchor.ts";
import { MoveOverride } from "./columns.ts";
import { refresh, troopOf } from "./modifiers.ts";
import { positionAt, recordAt } from "./unit-table.ts";

/** Metres between its own body and its mount's at which a unit can get on. */
const MOUNTING_RANGE = 0.22;

/** Has every member that has a mount get off it, or go back to it. */
export function setMounted(field: Field, anchor: Anchor, mounted: boolean): void {
  let dismounted = false;
  for (const row of anchor.rows) {
    const { mount } = recordAt(field, row);
    if (!mount) continue;
    dismounted ||= !mounted && mount.at === null;
    if (!mounted) mount.at ??= positionAt(field, row);
    mount.sought = mounted && mount.at !== null;
    refresh(field, row);
  }
  if (dismounted) field.reports.push({ type: "remounted", squad: anchor.id });
  mountUp(field, anchor);
}

/** Puts members who have reached their mounts in the saddle. */
export function mountUp(field: Field, anchor: Anchor): void {
  let any = false;
  for (const row of anchor.rows) {
    if (field.units.override[row] !== MoveOverride.sent) continue;
    const record = recordAt(field, row);
    const { mount } = record;
    if (!mount?.sought || !mount.at) continue;
    const bodies = field.units.radius[row] + troopOf(field, record).riding.radius;
    if (distance(mount.at, positionAt(field, row)) > bodies + MOUNTING_RANGE) continue;
    mount.at = null;
    mount.sought = false;
    refresh(field, row);
    any = true;
  }
  if (any) field.reports.push({ type: "remounted", squad: anchor.id });
}
