import type { AnyEventObject, Snapshot } from "xstate";
import type { BehaviourNews } from "../../model/behaviour.ts";
import type { IssuedOrder, Outcome } from "../../model/orders.ts";
import { printable, quote } from "../../model/text.ts";
import type { BehaviourActor, Effect } from "./actor.ts";
import { applyModifiers, applyEffect, dropEffects, type ScopedEffect, type Watch } from "./scoped-effects.ts";
import { addPending, givePending, isOutranked, endPending, type PendingOrder } from "./pending-orders.ts";
import { cutShort } from "../../actors/squad/cut-short.ts";
import { squadView } from "../../actors/views.ts";
import type { World } from "../../actors/world.ts";

/** Metres within which a behaviour that keeps no watch of its own hears of enemies. */
const USUAL_SIGHT = 30;

/** Orders of its own that may end in one tick before a behaviour counts as going round in circles. */
const MOST_ORDERS = 200;

/** Which behaviour, and the input for its machine. */
export type Choice = { name: string; input: unknown };

/** All that is saved of a behaviour at work, besides its machine. */
export type RunState = Choice & {
  squad: string;
  side: string;
  /** As the machine was last told. */
  outranked: boolean;
  wishes: PendingOrder[];
  holds: ScopedEffect[];
  usualWatch: Watch;
  ended: { tick: number; orders: number };
};

export type SavedRun = { state: RunState; snapshot: Snapshot<unknown> };

export const freshRun = (squad: string, side: string, { name, input }: Choice): RunState => ({
  name,
  input,
  squad,
  side,
  outranked: false,
  wishes: [],
  holds: [],
  usualWatch: { type: "watch", state: null, within: USUAL_SIGHT, isNear: false },
  ended: { tick: 0, orders: 0 },
});

export const nameBehaviour = (name: string, squad: string): string =>
  `The behaviour ${quote(name)} of squad ${quote(squad)}`;

/** One squad's behaviour: tells its machine the news, and carries out what that emits. */
export class BehaviourRun {
  private isOver = false;

  constructor(
    private readonly world: World,
    readonly state: RunState,
    readonly machine: BehaviourActor,
    private readonly report: { onEnd(): void; onFault(cause: unknown): void },
  ) {}

  /** The machine's state, as a sentence shows it. */
  get stateName(): string {
    return printable(JSON.stringify(this.machine.snapshot.value));
  }

  /** The watches in force. */
  get watches(): Watch[] {
    const own = this.state.holds.filter((hold) => hold.type === "watch");
    const listens = this.machine.snapshot.machine.events.some((type: string) => /^(enemy\.|\*$)/.test(type));
    return this.isOver ? [] : own.length === 0 && listens ? [this.state.usualWatch] : own;
  }

  /** Carries out what the machine emitted as it started. */
  begin(effects: Effect[]): void {
    this.step(() => effects);
    this.tell({ type: "behaviour.started" });
    this.review();
  }

  tell(news: BehaviourNews): void {
    this.send(news);
  }

  /** `arrival` is how the order's march ended, if it did. */
  hearEnd(given: IssuedOrder, outcome: Outcome, arrival: AnyEventObject | undefined): void {
    const { state } = this;
    const { ticks: tick } = this.world.clock;
    const { wishes, own, waits } = endPending(state.wishes, given, outcome);
    state.wishes = wishes;
    if (own && !waits)
      state.ended = { tick, orders: (state.ended.tick === tick ? state.ended.orders : 0) + 1 };
    if (state.ended.orders > MOST_ORDERS) {
      return this.step(() => {
        throw new Error(
          `it gave more than ${MOST_ORDERS} orders in one tick; wait for a deadline between them`,
        );
      });
    }
    if (arrival) this.send({ ...arrival, own });
    if (!waits) this.tell({ type: "order.ended", order: given.id, squad: state.squad, outcome, own });
    this.review();
  }

  /** Gives way to whoever outranks it, or takes the squad back. */
  review(): void {
    const { state } = this;
    if (!this.isLive) return;
    const outranked = isOutranked(this.world, state.squad);
    if (outranked === state.outranked) return this.step(() => []);
    state.outranked = outranked;
    this.tell({ type: outranked ? "behaviour.outranked" : "behaviour.resumed" });
  }

  keepDeadlines(): void {
    for (const hold of this.state.holds) {
      if (hold.type === "deadline" && hold.tick > this.world.clock.ticks)
        this.world.deadlines.set(hold.tick, `behaviour ${this.state.squad}`, this.sendDue);
    }
  }

  /** Its orders are left to run. */
  end(): void {
    this.isOver = true;
    this.state.holds = dropEffects(this.world, this.state.holds, () => true);
    this.machine.stop();
    this.report.onEnd();
  }

  private get isLive(): boolean {
    return !this.isOver && this.world.squads.get(this.state.squad) !== undefined;
  }

  private readonly sendDue = (): void => {
    const { state } = this;
    for (const hold of state.holds) {
      // An earlier deadline may have ended this one's state.
      if (hold.type !== "deadline" || hold.tick > this.world.clock.ticks || !state.holds.includes(hold))
        continue;
      state.holds = state.holds.filter((other) => other !== hold);
      this.send({ type: hold.event }, this.sendDeadline);
    }
  };

  /** A deadline that nothing hears is most often a misspelt event, which leaves the machine waiting for ever. */
  private readonly sendDeadline = (event: AnyEventObject): Effect[] => {
    const { machine, state } = this;
    const before = machine.snapshot;
    const effects = machine.send(event);
    if (machine.snapshot === before && !before.can(event)) {
      const missed = `did not handle its deadline ${quote(event.type)} in the state ${this.stateName}`;
      this.world.log.warning("Formation", `${nameBehaviour(state.name, state.squad)} ${missed}`);
    }
    return effects;
  };

  private send(news: AnyEventObject, deliver = (event: AnyEventObject) => this.machine.send(event)): void {
    const { world } = this;
    if (!this.isLive) return;
    const view = squadView(world, world.squads.of(this.state.squad));
    // The host hears the same events, and the machine must not be able to change them.
    this.step(() => deliver({ ...structuredClone(news), tick: world.clock.ticks, view }));
  }

  /** Carries out a step of the machine. One that fails ends the behaviour, and halts the squad if it was the cause. */
  private step(run: () => Effect[]): void {
    const { world, state } = this;
    if (!this.isLive) return;
    try {
      for (const effect of run()) this.note(effect);
    } catch (cause) {
      this.report.onFault(cause);
      cutShort(world, state.squad, "behaviour", "dropped");
      return this.end();
    }
    const outranked = isOutranked(world, state.squad);
    state.holds = applyModifiers(world, state.squad, state.holds, outranked);
    if (outranked) cutShort(world, state.squad, "behaviour", "replaced");
    else state.wishes = givePending(world, state.squad, state.wishes);
    if (this.machine.snapshot.status === "done") this.end();
    else this.keepDeadlines();
  }

  private note(effect: Effect): void {
    const { state } = this;
    if (effect.type === "command") state.wishes = addPending(state.wishes, effect.order);
    else state.holds = applyEffect(this.world, state.holds, effect);
  }
}
