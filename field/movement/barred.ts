import { gapAlong } from "../../rules/footprint.ts";
import type { Field } from "../field.ts";
import type { Anchor } from "./anchor.ts";
import { barrierOf } from "./progress.ts";
import { wayThrough, type Comer } from "./queues.ts";

/** Each squad that has been stopped by one who is no ally and stands there still, with that one. */
export function listStopped(field: Field): Map<Anchor, Anchor> {
  const stopped = new Map<Anchor, Anchor>();
  for (const anchor of field.anchors.values()) {
    const barrier = anchor.route ? undefined : barrierOf(field, anchor);
    if (barrier && !barrier.route) stopped.set(anchor, barrier);
  }
  return stopped;
}

/** The squad that stands in the narrows ahead of one on a move, if it has stopped an ally whose members are no larger. */
export function barrierAhead(
  { relations, settings }: Field,
  comer: Comer,
  stopped: Map<Anchor, Anchor>,
): Anchor | undefined {
  const { anchor, front, narrows } = comer;
  if (stopped.size === 0 || front > narrows.mouth || anchor.route?.ordered.gait !== "march") return undefined;
  const way = wayThrough(comer);
  for (const [ally, barrier] of stopped) {
    const { claim, side } = barrier;
    const wouldFight = settings.combat === "builtin" && relations.areEnemies(side, anchor.side);
    const isAlike = relations.areAllies(ally.side, anchor.side) && ally.radius <= anchor.radius;
    if (!claim || wouldFight || !isAlike || relations.areAllies(side, anchor.side)) continue;
    if (way.some((at) => gapAlong(claim, at, at) < 0)) return barrier;
  }
}
