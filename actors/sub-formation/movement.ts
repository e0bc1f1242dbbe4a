import type { Field, FieldReport } from "../../field/field.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import { beginMarch, face, halt } from "../../field/movement/march.ts";
import { isRiding, refresh } from "../../field/units/modifiers.ts";
import { setMounted } from "../../field/units/mounts.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Blockage } from "../../model/events.ts";
import { formatOrder } from "../../model/format.ts";
import { isMovement, type IssuedOrder, type Outcome } from "../../model/orders.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { shapeChoiceAfter } from "../../rules/shape-choice.ts";
import { captainOf, destinationOf, towardEnemy, type MovementDeps } from "./destinations.ts";

/** Seconds between looks at a goal that moves. */
const CHECK_SECONDS = 0.2;

/** Squads that look in the same tick, and so share one survey of the enemy. */
const TOGETHER = 64;

/** A squad sets off again when the place to meet its enemy has moved by this many metres, plus this share of the way. */
const DRIFT = 1;
const DRIFT_SHARE = 0.15;

/** What a squad last set off for: where its captain stood, or where it was to meet the enemy. */
type Marks = Map<string, Vec | null>;

type LastMove = { given: IssuedOrder; tick: number; ending: Exclude<Outcome, "blocked"> | Blockage };

const ENDINGS = {
  done: "was done",
  replaced: "was replaced",
  dropped: "was dropped",
  noPath: "was blocked: no path leads there, so the squad went as near as it could",
  stuck: "was blocked: most of the members could not get on",
};

/** Turns the orders that squads begin into marches, and the ends of marches into the ends of orders. */
export class Movement {
  readonly marks: Marks = new Map();
  readonly lastMoves = new Map<string, LastMove>();
  private readonly blockages = new Map<string, Blockage>();

  constructor(readonly deps: MovementDeps) {}

  carryOut(squad: string, given: IssuedOrder): void {
    const { deps } = this;
    const { field, subFormations, squads } = deps;
    const anchor = anchorOf(field, squad);
    const { order } = given;
    const outline = subFormations.of(squad).context;
    const { shape, files } = shapeChoiceAfter(outline, order);
    switch (order.type) {
      case "stop":
        return halt(field, anchor);
      case "face":
        return face(field, anchor, order.facing === "enemy" ? towardEnemy(deps, anchor) : order.facing);
      case "mount":
        return setMounted(field, anchor, order.mounted);
      case "shape":
        return subFormations.send(squad, { type: "RESHAPE", shape, files });
      case "fire":
      case "delegate":
      case "steer":
        return;
    }
    if (squads.of(squad).context.orders.current !== given) return;
    if (anchor.laidOutFor === 0 || files !== outline.files)
      subFormations.send(squad, { type: "RESHAPE", files });
    if (!this.aim(anchor, given) || !squads.of(squad).hasTag("pursuing"))
      return void this.marks.delete(squad);
    this.marks.set(
      squad,
      order.type === "follow" ? leadOut(deps, squad) : (anchor.march?.ordered.to ?? null),
    );
  }

  aim(anchor: Anchor, given: IssuedOrder): boolean {
    const destination = destinationOf(this.deps, anchor, given);
    if (destination) beginMarch(this.deps.field, anchor, destination);
    else this.finishInPlace(anchor);
    return destination !== undefined;
  }

  halt(squad: string): void {
    if (this.deps.squads.get(squad)) halt(this.deps.field, anchorOf(this.deps.field, squad));
  }

  endMarch(report: FieldReport & { type: "arrived" | "blocked" }): void {
    const { squads, publish } = this.deps;
    const { squad } = report;
    if (!squads.get(squad)?.hasTag("endsOnArrival")) return;
    if (report.type === "blocked") this.blockages.set(squad, report.reason);
    publish(
      report.type === "arrived"
        ? { type: "squad.arrived", squad }
        : { type: "squad.blocked", squad, reason: report.reason },
    );
    squads.send(squad, { type: "FINISHED", outcome: report.type === "arrived" ? "done" : "blocked" });
  }

  noteEnd(squad: string, given: IssuedOrder, outcome: Outcome): void {
    const { field, clock, squads } = this.deps;
    if (!squads.of(squad).hasTag("pursuing")) this.marks.delete(squad);
    if (given.order.type === "follow")
      for (const row of anchorOf(field, squad).rows) setHeld(field, row, false);
    const ending = outcome === "blocked" ? (this.blockages.get(squad) ?? "stuck") : outcome;
    this.blockages.delete(squad);
    if (isMovement(given.order)) this.lastMoves.set(squad, { given, tick: clock.ticks, ending });
  }

  forget(squad: string): void {
    this.lastMoves.delete(squad);
  }

  explain(squad: string): string[] {
    const last = this.lastMoves.get(squad);
    if (!last || this.deps.squads.of(squad).context.orders.current) return [];
    return [`Last order: at tick ${last.tick}, ${formatOrder(last.given)}, ${ENDINGS[last.ending]}.`];
  }

  pursueDue(): void {
    const { clock, field } = this.deps;
    const interval = Math.max(1, clock.ticksIn(CHECK_SECONDS));
    for (const squad of this.marks.keys())
      if ((clock.ticks + Math.floor(anchorOf(field, squad).serial / TOGETHER)) % interval === 0)
        this.pursue(squad);
  }

  private finishInPlace(anchor: Anchor): void {
    halt(this.deps.field, anchor);
    this.deps.squads.send(anchor.id, { type: "FINISHED", outcome: "done" });
  }

  private pursue(squad: string): void {
    const { marks, deps } = this;
    const { field, settings } = deps;
    const anchor = anchorOf(field, squad);
    const given = assertDefined(deps.squads.of(squad).context.orders.current, "an order");
    const destination = destinationOf(deps, anchor, given);
    if (!destination) return this.finishInPlace(anchor);

    let now: Vec | null = destination.to;
    let slack = DRIFT + DRIFT_SHARE * distance(anchor, destination.to);
    if (given.order.type === "follow") {
      const captain = recordAt(field, assertDefined(captainOf(deps, squad), "a captain"));
      now = leadOut(deps, squad);
      slack = isRiding(captain) ? settings.figures.mountedFollowSlack : settings.figures.followSlack;
    }
    const mark = marks.get(squad);
    if (mark && now && distance(mark, now) <= slack) return;
    marks.set(squad, now);
    beginMarch(field, anchor, destination);
  }
}

/** Takes a squad's captain off its slot, which would otherwise run from the captain for ever. Returns where it stands. */
function leadOut(deps: MovementDeps, squad: string): Vec | null {
  const captain = captainOf(deps, squad);
  for (const row of anchorOf(deps.field, squad).rows) setHeld(deps.field, row, row === captain);
  return captain === undefined ? null : positionAt(deps.field, captain);
}

function setHeld(field: Field, row: number, held: boolean): void {
  const record = recordAt(field, row);
  if (record.steered !== (held ? null : "here")) return;
  record.steered = held ? "here" : null;
  refresh(field, row);
}
