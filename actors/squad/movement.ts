import { isRiding, setSteering } from "../../field/units/modifiers.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import type { OrderEnd } from "../../machines/squad-setup.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Blockage } from "../../model/events.ts";
import type { IssuedOrder, Outcome } from "../../model/orders.ts";
import { distance, type Vec } from "../../model/vec.ts";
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

/** How a squad's last movement ended. */
export type LastMove = {
  issued: IssuedOrder;
  tick: number;
  ending: Exclude<Outcome, "blocked"> | Blockage;
  by?: string;
};

/** Carries out the orders that squads begin, and keeps those who pursue aimed at their goals. */
export class Movement {
  /** What each pursuer last set off for: where its captain stood, or where it was to meet the enemy. */
  readonly pursued = new Map<string, Vec>();
  /** For `explain`. */
  readonly lastMoves = new Map<string, LastMove>();

  constructor(private readonly deps: Actors & { clock: Clock }) {}

  begin(id: string, issued: IssuedOrder): void {
    const { squads } = this.deps;
    const squad = orderedSquad(this.deps, id);
    const rule = ruleOf(issued.order);
    if (rule.state === undefined) return rule.apply(squad, issued.order);
    // It may have been replaced while it waited its turn in the queue.
    if (squads.of(id).context.orders.current !== issued) return;
    const shape = rule.shape?.(squad, issued.order) ?? squad.shape;
    if (squad.hasGaps || shape.files !== squad.shape.files) squad.reshape(shape);
    this.aim(id);
  }

  /** Sends a squad to where its movement leads as things stand. With `lastAim`, only if that has changed enough. */
  aim(id: string, lastAim?: Vec): void {
    const { squads, subFormations } = this.deps;
    const snapshot = squads.of(id);
    const { current, standing } = snapshot.context.orders;
    const { order, groupTarget } = assertDefined(current, "an order");
    const squad = orderedSquad(this.deps, id);
    const destination = squads.movementOf(id)?.destination(squad, order, groupTarget);
    if (!destination) return squads.send(id, { type: "FINISHED", outcome: "done" });
    if (snapshot.hasTag("pursuing")) {
      const { at, slack } = snapshot.hasTag("followsCaptain")
        ? this.holdCaptain(id, assertDefined(captainOf(this.deps, id), "a captain"))
        : { at: destination.to, slack: DRIFT + DRIFT_SHARE * distance(squad.centre, destination.to) };
      if (lastAim && distance(lastAim, at) <= slack) return;
      this.pursued.set(id, at);
    } else {
      // A march that was held keeps a facing that it was given on the way.
      for (const { order: later } of standing)
        if (later.type === "face") destination.facing = wantedFacing(squad, later);
    }
    subFormations.send(id, { type: "GO", destination });
  }

  pursueDue(): void {
    const { clock, field } = this.deps;
    const interval = Math.max(1, clock.ticksIn(CHECK_SECONDS));
    for (const [id, lastAim] of this.pursued)
      if ((clock.ticks + Math.floor(anchorOf(field, id).serial / SQUADS_PER_TICK)) % interval === 0)
        this.aim(id, lastAim);
  }

  end(id: string, issued: IssuedOrder, { outcome, march, by }: OrderEnd): void {
    if (!isMovement(issued.order)) return;
    const { squads, clock } = this.deps;
    if (!squads.of(id).hasTag("pursuing")) this.pursued.delete(id);
    if (issued.order.type === "follow") this.holdOnly(id, undefined);
    const ending = outcome !== "blocked" ? outcome : march === "noPath" ? march : "stuck";
    this.lastMoves.set(id, { issued, tick: clock.ticks, ending, ...(by !== undefined && { by }) });
  }

  /** Takes a squad's captain off its slot, which would otherwise move away from the captain for ever. */
  private holdCaptain(id: string, captain: number): { at: Vec; slack: number } {
    const { field } = this.deps;
    const { followSlack, mountedFollowSlack } = field.settings.figures;
    this.holdOnly(id, captain);
    return {
      at: positionAt(field, captain),
      slack: isRiding(recordAt(field, captain)) ? mountedFollowSlack : followSlack,
    };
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
