import type { AnyEventObject, Snapshot } from "xstate";
import { marchEvent } from "../../actors/news.ts";
import type { Runtime } from "../../actors/runtime/runtime.ts";
import type { Needs } from "../../actors/world.ts";
import type { OrderEnd } from "../../machines/squad-setup.ts";
import type { IssuedOrder } from "../../model/orders.ts";
import { printable, quote } from "../../model/text.ts";
import { mayCommand } from "../../rules/control.ts";
import type { BehaviourActor, CheckedEffect } from "./actor.ts";
import { addPending, endPending, givePending, type PendingOrder } from "./pending-orders.ts";
import { applyEffect, applyModifiers, dropEffects, type ScopedEffect, type Watch } from "./scoped-effects.ts";

export type BehaviourDeps = Runtime & Needs<"field" | "squads" | "orders" | "views" | "requests">;

/** Metres within which a behaviour that keeps no watch of its own hears of enemies. */
const USUAL_SIGHT = 30;

/** Orders of its own that may end in one tick before a behaviour counts as stuck in a loop. */
const MOST_ORDERS = 200;

/** Which behaviour, and the input for its machine. */
export type BehaviourChoice = { name: string; input: unknown };

/** All that is saved of a behaviour at work, besides its machine. */
export type RunState = BehaviourChoice & {
  squad: string;
  side: string;
  /** As the machine was last told. */
  outranked: boolean;
  pending: PendingOrder[];
  scoped: ScopedEffect[];
  usualWatch: Watch;
  ended: { tick: number; orders: number };
};

export type SavedRun = { state: RunState; snapshot: Snapshot<unknown> };

export const freshRun = (squad: string, side: string, { name, input }: BehaviourChoice): RunState => ({
  name,
  input,
  squad,
  side,
  outranked: false,
  pending: [],
  scoped: [],
  usualWatch: { type: "watch", state: null, within: USUAL_SIGHT, isNear: false },
  ended: { tick: 0, orders: 0 },
});

export const nameBehaviour = (name: string, squad: string): string =>
  `The behaviour ${quote(name)} of squad ${quote(squad)}`;

/** One squad's behaviour: tells its machine the news, and carries out what that emits. */
export class BehaviourRun {
  private isOver = false;

  constructor(
    private readonly deps: BehaviourDeps,
    readonly state: RunState,
    readonly machine: BehaviourActor,
    /** Is told when the machine is final, or has failed. It must call `stop`. */
    private readonly onEnd: (fault?: { cause: unknown }) => void,
  ) {}

  /** The machine's state, as a sentence shows it. */
  get stateName(): string {
    return printable(JSON.stringify(this.machine.snapshot.value));
  }

  /** The watches in force. */
  get watches(): Watch[] {
    const own = this.state.scoped.filter((item) => item.type === "watch");
    const listens = this.machine.snapshot.machine.events.some((type: string) => /^(enemy\.|\*$)/.test(type));
    return this.isOver ? [] : own.length === 0 && listens ? [this.state.usualWatch] : own;
  }

  /** Carries out what the machine emitted as it started. */
  begin(effects: CheckedEffect[]): void {
    this.step(() => effects);
    this.tell({ type: "behaviour.started" });
    this.review();
  }

  hearEnd(issued: IssuedOrder, { outcome, march }: OrderEnd): void {
    const { state } = this;
    const { ticks: tick } = this.deps.clock;
    const { pending, own, waits } = endPending(state.pending, issued, outcome);
    state.pending = pending;
    if (own && !waits)
      state.ended = { tick, orders: (state.ended.tick === tick ? state.ended.orders : 0) + 1 };
    if (state.ended.orders > MOST_ORDERS)
      return this.fail(
        `it gave more than ${MOST_ORDERS} orders in one tick; wait for a deadline between them`,
      );
    if (march) this.tell({ ...marchEvent(state.squad, march), own });
    if (!waits) this.tell({ type: "order.ended", order: issued.id, squad: state.squad, outcome, own });
    this.review();
  }

  /** Gives way to whoever outranks it, or takes the squad back. */
  review(): void {
    if (!this.isLive || this.isOutranked === this.state.outranked) return this.step(() => []);
    this.state.outranked = this.isOutranked;
    this.tell({ type: this.isOutranked ? "behaviour.outranked" : "behaviour.resumed" });
  }

  keepDeadlines(): void {
    for (const item of this.state.scoped) {
      if (item.type === "deadline" && item.tick > this.deps.clock.ticks)
        this.deps.deadlines.set(item.tick, `behaviour ${this.state.squad}`, this.sendDue);
    }
  }

  stop(): void {
    this.isOver = true;
    this.state.scoped = dropEffects(this.deps, this.state.scoped, () => true);
    this.machine.stop();
  }

  private get isOutranked(): boolean {
    return !mayCommand(this.deps.squads.controlOf(this.state.squad), "behaviour");
  }

  private get isLive(): boolean {
    return !this.isOver && this.deps.squads.get(this.state.squad) !== undefined;
  }

  private readonly sendDue = (): void => {
    const { state } = this;
    for (const item of state.scoped) {
      // An earlier deadline may have ended this one's state.
      if (item.type !== "deadline" || item.tick > this.deps.clock.ticks || !state.scoped.includes(item))
        continue;
      state.scoped = state.scoped.filter((other) => other !== item);
      this.tell({ type: item.event }, this.sendDeadline);
    }
  };

  /** A deadline that nothing hears is most often a misspelt event, which leaves the machine waiting for ever. */
  private readonly sendDeadline = (event: AnyEventObject): CheckedEffect[] => {
    const { machine, state } = this;
    const before = machine.snapshot;
    const effects = machine.send(event);
    if (machine.snapshot === before && !before.can(event)) {
      const missed = `did not handle its deadline ${quote(event.type)} in the state ${this.stateName}`;
      this.deps.log.warning("Formation", `${nameBehaviour(state.name, state.squad)} ${missed}`);
    }
    return effects;
  };

  tell(news: AnyEventObject, deliver = (event: AnyEventObject) => this.machine.send(event)): void {
    const { deps } = this;
    if (!this.isLive) return;
    const view = deps.views.squad(this.state.squad);
    // The host hears the same events, and the machine must not be able to change them.
    this.step(() => deliver({ ...structuredClone(news), tick: deps.clock.ticks, view }));
  }

  /** Carries out a step of the machine. */
  private step(run: () => CheckedEffect[]): void {
    const { deps, state } = this;
    if (!this.isLive) return;
    const outranked = this.isOutranked;
    try {
      for (const effect of run()) {
        if (effect.type === "command") state.pending = addPending(state.pending, effect.order);
        else state.scoped = applyEffect(deps, state.scoped, effect);
      }
      state.scoped = applyModifiers(deps, state.squad, state.scoped, outranked);
    } catch (cause) {
      return this.fail(cause);
    }
    if (!outranked) state.pending = givePending(deps, state.squad, state.pending);
    if (this.machine.snapshot.status === "done") this.onEnd();
    else this.keepDeadlines();
  }

  private fail(cause: unknown): void {
    if (this.isLive) this.onEnd({ cause });
  }
}
