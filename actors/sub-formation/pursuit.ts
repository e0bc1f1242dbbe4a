import { beginMarch } from "../../field/movement/march.ts";
import { isRiding, refresh } from "../../field/units/modifiers.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { captainOf, destinationOf } from "./destinations.ts";
import { finishInPlace } from "./movement.ts";
import type { Feature } from "../feature.ts";
import { ticksIn, type World } from "../world.ts";

/** Seconds between looks at a goal that moves. */
const CHECK_SECONDS = 0.2;

/** Squads that look in the same tick, and so share one survey of the enemy. */
const TOGETHER = 64;

/** A squad sets off again when the place to meet its enemy has moved by this many metres, plus this share of the way. */
const DRIFT = 1;
const DRIFT_SHARE = 0.15;

/** What a squad last set off for: where its captain stood, or where it was to meet the enemy. */
type Marks = Map<string, Vec | null>;

/** Keeps squads that follow, charge or advance aimed at a goal that moves. */
export function pursuitPart(world: World): Feature {
  const { squads, field } = world;
  const marks: Marks = new Map();
  squads.on("orderBegan", (squad, { given }) => {
    const snapshot = squads.get(squad);
    if (!snapshot?.hasTag("pursuing") || snapshot.context.orders.current !== given) return;
    marks.set(
      squad,
      given.order.type === "follow"
        ? leadOut(world, squad)
        : (anchorOf(field, squad).march?.ordered.to ?? null),
    );
  });
  squads.on("orderEnded", (squad, { given }) => {
    if (given.order.type !== "follow") return;
    for (const row of anchorOf(field, squad).rows) setHeld(world, row, false);
  });
  squads.mirror((squad, after) => marks.size > 0 && !after.hasTag("pursuing") && marks.delete(squad));

  const interval = Math.max(1, ticksIn(world, CHECK_SECONDS));
  world.sequence.listen(world.signals.ticks.stream$, (tick) => {
    for (const squad of marks.keys()) {
      if ((tick + Math.floor(anchorOf(field, squad).serial / TOGETHER)) % interval === 0)
        pursue(world, squad, marks);
    }
  });
  return {
    name: "pursuit",
    save: () => [...marks],
    restore: (saved: [string, Vec | null][]) => saved.forEach(([squad, mark]) => marks.set(squad, mark)),
  };
}

function pursue(world: World, squad: string, marks: Marks): void {
  const { field, settings } = world;
  const anchor = anchorOf(field, squad);
  const given = assertDefined(world.squads.of(squad).context.orders.current, "an order");
  const destination = destinationOf(world, anchor, given);
  if (!destination) return finishInPlace(world, anchor);

  let now: Vec | null = destination.to;
  let slack = DRIFT + DRIFT_SHARE * distance(anchor, destination.to);
  if (given.order.type === "follow") {
    const captain = recordAt(field, assertDefined(captainOf(world, squad), "a captain"));
    now = leadOut(world, squad);
    slack = isRiding(captain) ? settings.figures.mountedFollowSlack : settings.figures.followSlack;
  }
  const mark = marks.get(squad);
  if (mark && now && distance(mark, now) <= slack) return;
  marks.set(squad, now);
  beginMarch(field, anchor, destination);
}

/** Takes a squad's captain off its slot, which would otherwise run from the captain for ever. Returns where it stands. */
function leadOut(world: World, squad: string): Vec | null {
  const captain = captainOf(world, squad);
  for (const row of anchorOf(world.field, squad).rows) setHeld(world, row, row === captain);
  return captain === undefined ? null : positionAt(world.field, captain);
}

function setHeld({ field }: World, row: number, held: boolean): void {
  const record = recordAt(field, row);
  if (record.steered !== (held ? null : "here")) return;
  record.steered = held ? "here" : null;
  refresh(field, row);
}
