import { poseOf } from "../../field/movement/anchor.ts";
import { footprintAt } from "../../field/movement/claims.ts";
import { keepUp, stopFollowing, watchCaptain } from "../../field/movement/following.ts";
import { setSteering } from "../../field/units/modifiers.ts";
import { anchorOf, recordAt } from "../../field/units/unit-table.ts";
import type { OrderEnd } from "../../machines/squad-setup.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Blockage } from "../../model/events.ts";
import type { IssuedOrder, Order, Outcome } from "../../model/orders.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { rangeToSpare } from "../../rules/destinations.ts";
import { isMovement, ruleOf, wantedFacing } from "../../rules/order-table.ts";
import type { Clock } from "../runtime/runtime.ts";
import { captainOf, orderedSquad, type Actors } from "./ordered-squad.ts";

/** Seconds between looks at a goal that moves. */
const CHECK_SECONDS = 0.2;

/** Squads that look in the same tick, and so share one index of the enemy. */
const SQUADS_PER_TICK = 64;

/** A squad sets off again when the place to meet its enemy has moved by this many metres, plus this share of the way. */
const DRIFT = 1;
const DRIFT_SHARE = 0.15;

const isAttack = ({ type }: Order): boolean => type === "charge" || type === "advance";

/** How a squad's last movement ended. */
export type LastMove = {
  issued: IssuedOrder;
  tick: number;
  ending: Exclude<Outcome, "blocked"> | Blockage;
  by?: string;
};

/** Carries out the orders that squads begin, and keeps those who pursue aimed at their goals. */
export class Movement {
  /** What each pursuer last set off for: its captain, or the place to meet the enemy. */
  readonly pursued = new Map<string, Vec>();
  /** For `explain`. */
  readonly lastMoves = new Map<string, LastMove>();

  constructor(private readonly deps: Actors & { clock: Clock }) {}

  /** Ticks between looks. */
  private get interval(): number {
    return Math.max(1, this.deps.clock.ticksIn(CHECK_SECONDS));
  }

  begin(id: string, issued: IssuedOrder): void {
    const { squads } = this.deps;
    const squad = orderedSquad(this.deps, id);
    const rule = ruleOf(issued.order);
    if (rule.state === undefined) return rule.apply(squad, issued.order);
    // It may have been replaced while it waited its turn in the queue.
    if (squads.of(id).context.orders.current !== issued) return;
    const shape = rule.shape?.(squad, issued.order) ?? squad.shape;
    if (squad.hasGaps || shape.files !== squad.shape.files) squad.reshape(shape);
    const anchor = anchorOf(this.deps.field, id);
    anchor.quarry = null;
    anchor.isAttacking = isAttack(issued.order);
    this.aim(id);
  }

  /** Has pursuers who stand short of their goals try again, as when a gate has opened. */
  retry(): void {
    for (const id of this.pursued.keys()) if (this.deps.subFormations.marchOf(id) === "halted") this.aim(id);
  }

  /** Sends a squad to where its movement leads as things stand. With `lastAim`, only if that has changed enough. */
  aim(id: string, lastAim?: Vec): void {
    const { squads, subFormations } = this.deps;
    const snapshot = squads.of(id);
    const { current, standing } = snapshot.context.orders;
    const { order, groupTarget } = assertDefined(current, "an order");
    if (order.type === "follow" && snapshot.hasTag("followsCaptain")) {
      if (!lastAim) stopFollowing(this.deps.field, anchorOf(this.deps.field, id));
      if (!this.mustSetOff(id, order)) return;
    }
    const squad = orderedSquad(this.deps, id);
    const destination = squads.movementOf(id)?.destination(squad, order, groupTarget);
    if (!destination) return squads.send(id, { type: "FINISHED", outcome: "done" });
    if (snapshot.hasTag("pursuing")) {
      const drift = order.type === "advance" ? Math.min(DRIFT, rangeToSpare(squad)) : DRIFT;
      const slack = drift + DRIFT_SHARE * distance(squad.centre, destination.to);
      if (lastAim && order.type !== "follow" && distance(lastAim, destination.to) <= slack) return;
      this.pursued.set(id, destination.to);
    } else {
      // A march that was held keeps a facing that it was given on the way.
      for (const { order: later } of standing)
        if (later.type === "face") destination.facing = wantedFacing(squad, later);
    }
    subFormations.go(id, destination);
  }

  pursueDue(): void {
    const { clock, field } = this.deps;
    const { interval } = this;
    for (const [id, lastAim] of this.pursued)
      if ((clock.ticks + Math.floor(anchorOf(field, id).serial / SQUADS_PER_TICK)) % interval === 0)
        this.aim(id, lastAim);
  }

  end(id: string, issued: IssuedOrder, { outcome, march, by }: OrderEnd): void {
    if (!isMovement(issued.order)) return;
    const { squads, clock } = this.deps;
    if (!squads.of(id).hasTag("pursuing")) {
      this.pursued.delete(id);
      anchorOf(this.deps.field, id).isAttacking = false;
    }
    if (issued.order.type === "follow") {
      this.holdOnly(id, undefined);
      stopFollowing(this.deps.field, anchorOf(this.deps.field, id));
    }
    if (isAttack(issued.order) && (outcome === "done" || outcome === "blocked")) this.standApart(id);
    const ending = outcome !== "blocked" ? outcome : march === "noPath" ? march : "stuck";
    this.lastMoves.set(id, { issued, tick: clock.ticks, ending, ...(by !== undefined && { by }) });
  }

  /** Pursuers claim no ground, so one that is left idle on an ally's marches to the nearest that is free. */
  private standApart(id: string): void {
    const { field, squads, subFormations } = this.deps;
    const anchor = anchorOf(field, id);
    const pose = poseOf(anchor);
    if (squads.of(id).context.orders.current) return;
    // It claims at once, before it has halted, since the orders of others may end in this same tick.
    if (field.claims.isFree(anchor, pose)) return field.claims.set(anchor, footprintAt(anchor, pose));
    subFormations.go(id, { to: pose.at, facing: pose.facing, speed: Infinity, gait: "march" });
  }

  /** Has a squad look at its captain, and keep up or give way. Returns whether it must go afresh where its order leads. */
  private mustSetOff(id: string, { unit, distance: gap }: Order & { type: "follow" }): boolean {
    const { field, subFormations } = this.deps;
    const anchor = anchorOf(field, id);
    const captain = captainOf(this.deps, id, unit);
    if (captain === undefined) return true;
    // The slot of a captain who is a member would move away from them for ever.
    this.holdOnly(id, captain);
    const isNew = anchor.following?.unit !== recordAt(field, captain).id;
    const following = watchCaptain(
      field,
      anchor,
      captain,
      gap ?? field.settings.figures.followGap,
      this.interval / field.settings.tickRate,
    );
    const move = isNew ? "setOff" : keepUp(field, anchor, following);
    if (move === "setOff") following.leftAt = following.at;
    else if (move === "halt") subFormations.halt(id);
    else if (move !== "goOn") subFormations.send(id, { type: "GO", destination: move });
    return move === "setOff";
  }

  /** Has one row of a squad stay where it is, unless its player steers it, and lets the others go. */
  private holdOnly(id: string, held: number | undefined): void {
    const { field } = this.deps;
    for (const row of anchorOf(field, id).rows) {
      const [from, to] = row === held ? ([null, "here"] as const) : (["here", null] as const);
      if (recordAt(field, row).steered === from) setSteering(field, row, to);
    }
  }
}
