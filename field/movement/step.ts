import { assertDefined } from "../../model/assert.ts";
import type { Field } from "../field.ts";
import { mountUp } from "../units/mounts.ts";
import { anchorOf } from "../units/unit-table.ts";
import type { Anchor } from "./anchor.ts";
import { checkArrival, checkBlocked } from "./arrival.ts";
import { isAnyoneStanding } from "./bystanders.ts";
import type { Lattices } from "./claims.ts";
import { resolveCollisions } from "./collisions.ts";
import { CONTACT_STEPS, updateContacts } from "./contacts.ts";
import { findDetours, takeDetour } from "./detours.ts";
import { applyGroundSpeeds } from "./ground-speed.ts";
import { acceptShortfalls } from "./host-movers.ts";
import { aim } from "./intents.ts";
import { advanceAnchor, checkEnd } from "./march.ts";
import { reportRoom, setPace } from "./pace.ts";
import { advancePassing, reviewPassing } from "./passing.ts";
import { noteProgress } from "./progress.ts";
import { checkBystanders, checkGoal, takePath } from "./route.ts";
import { fallAsleep } from "./sleep.ts";
import { reviewTurns } from "./turns.ts";
import { drawAsideRigidly, isRigid, moveRigidly, walk } from "./walker.ts";

/** Search steps in a second of battle time, for squads' paths and for members' own. */
const SQUAD_SEARCH_STEPS = 300_000;
const MEMBER_SEARCH_STEPS = 120_000;

/** A larger battle has more, so that orders to all of its squads are not slower to take effect. */
const STEPS_FOR_EACH_SQUAD = 3000;

/** Seconds between reviews of a squad's pace, width and stragglers. */
const REVIEW_SECONDS = 0.13;

/** Reviews between looks for squads that march at each other. */
const PASSING_REVIEWS = 4;

/** Steps of quiet after which an anchor sleeps: enough for contacts to have been listed with it. */
const QUIET_STEPS = CONTACT_STEPS + 1;

/** Searches paths for squads and for members, within a budget of steps. */
export function searchPaths(field: Field): void {
  const { tickRate } = field.settings;
  if (field.squadSearches.jobs.size > 0) {
    const budget = Math.ceil((SQUAD_SEARCH_STEPS + field.anchors.size * STEPS_FOR_EACH_SQUAD) / tickRate);
    const lattices: Lattices = new Map();
    field.squadSearches.work(budget, (squad, path, { to }) => {
      const anchor = anchorOf(field, squad);
      return takePath(field, anchor, assertDefined(anchor.route, "a route"), path, to, lattices);
    });
  }
  if (field.memberSearches.jobs.size > 0) {
    field.memberSearches.work(Math.ceil(MEMBER_SEARCH_STEPS / tickRate), (row, path) =>
      takeDetour(field, row, path),
    );
  }
}

/** Reviews the pace, width and stragglers of the squads whose turn it is, and looks for the ends of marches. */
export function reviewSquads(field: Field, tick: number): void {
  const { tickRate } = field.settings;
  const interval = Math.ceil(REVIEW_SECONDS * tickRate);
  if (tick % interval === 0) reviewTurns(field, tick, interval / tickRate);
  if (tick % (PASSING_REVIEWS * interval) === 0) reviewPassing(field);
  let mayBeBarred: boolean | undefined;
  for (const anchor of field.awake) {
    if ((tick + anchor.serial) % interval === 0) review(field, anchor, interval / tickRate);
    const { march } = anchor;
    if (march === null) continue;
    if ((tick + anchor.serial) % tickRate === 0 && (mayBeBarred ??= isAnyoneStanding(field)))
      checkBystanders(field, anchor, march);
    if (field.relations.size > 0 && (tick + anchor.serial) % (PASSING_REVIEWS * interval) === 0)
      checkGoal(field, anchor);
    checkEnd(field, anchor, march);
  }
}

function review(field: Field, anchor: Anchor, seconds: number): void {
  const { march } = anchor;
  if (!anchor.inStep) {
    noteProgress(field, anchor, seconds);
    if (!anchor.walks) acceptShortfalls(field, anchor);
    if (anchor.march ?? anchor.arrival) checkBlocked(field, anchor);
    mountUp(field, anchor);
    if (!field.ground.isOpen || anchor.route?.bystanders.length) findDetours(field, anchor);
  }
  if (march === null) return;
  if (anchor.inStep && anchor.speed === march.pace && !anchor.isPaceStale) return;
  setPace(field, anchor, march, seconds);
  if (march.corridor) reportRoom(field, anchor, march, march.corridor);
}

/** Moves anchors, works out intents, and walks. */
export function move(field: Field): void {
  if (field.awake.size === 0) return;
  field.squadsBySide = null;
  if (field.ground.speedAt)
    for (const anchor of field.awake) applyGroundSpeeds(field, anchor, field.ground.speedAt);
  let aimed: Anchor[] = [];
  for (let count = 0; count < field.stepsPerTick; count++) aimed = step(field);
  for (const anchor of aimed) {
    if (anchor.arrival !== null) checkArrival(field, anchor, anchor.arrival);
    else if (anchor.quiet >= QUIET_STEPS) fallAsleep(field, anchor);
  }
}

/** Returns the anchors that were not simply carried, which are all that can have arrived or gone quiet. */
function step(field: Field): Anchor[] {
  const walking = field.settings.movement === "builtin";
  const aimed: Anchor[] = [];
  if (walking) updateContacts(field);
  for (const anchor of field.awake) {
    const { march } = anchor;
    if (march !== null) {
      advanceAnchor(field, anchor, march);
      if (march.passing) advancePassing(march, march.passing, field.seconds);
      if (isRigid(field, anchor)) {
        if (march.passing?.change) {
          if (drawAsideRigidly(field, anchor, march.passing)) continue;
        } else {
          moveRigidly(field, anchor);
          continue;
        }
      }
    }
    if (march === null && anchor.speed > 0)
      anchor.speed = Math.max(0, anchor.speed - anchor.acceleration * field.seconds);
    anchor.quiet = aim(field, anchor) || anchor.route !== null ? 0 : anchor.quiet + 1;
    aimed.push(anchor);
  }
  if (!walking) return aimed;
  resolveCollisions(field);
  for (const anchor of aimed) if (anchor.walks) walk(field, anchor);
  field.unitGrid = null;
  return aimed;
}
