import type { AnyEventObject } from "xstate";
import { listensFor } from "../../actors/host/hearing.ts";
import type { HostActor } from "../../actors/host/host-actor.ts";
import { marchEvent } from "../../actors/news.ts";
import type { Runtime } from "../../actors/runtime/runtime.ts";
import type { Needs } from "../../actors/world.ts";
import type { OrderEnd } from "../../machines/squad-setup.ts";
import type { BehaviourChoice, Signal } from "../../model/behaviour.ts";
import { LIMITS } from "../../model/limits.ts";
import { isHostOrder, type Giver, type IssuedOrder } from "../../model/orders.ts";
import { quote } from "../../model/text.ts";
import { addPending, endPending, givePending, isFreeToResume, type PendingOrder } from "./pending-orders.ts";
import {
  applyEffect,
  applyModifiers,
  dropEffects,
  type CheckedEffect,
  type Effect,
  type ScopedEffect,
  type Watch,
} from "./scoped-effects.ts";

export type BehaviourDeps = Runtime & Needs<"field" | "squads" | "orders" | "views" | "requests">;

/** Metres within which a behaviour that keeps no watch of its own hears of enemies. */
const USUAL_SIGHT = 30;

/** All that is saved of a behaviour at work, besides its machine. */
export type RunState = BehaviourChoice & {
  squad: string;
  side: string;
  /** In whose name it gives orders. `partOf` is there if it carries out an order of the host's. */
  giver: Giver;
  /** As the machine was last told. */
  outranked: boolean;
  pending: PendingOrder[];
  scoped: ScopedEffect[];
  usualWatch: Watch;
  /** What it has done in one tick that others may answer. */
  acts: { tick: number; count: number };
};

export const freshRun = (squad: string, side: string, choice: BehaviourChoice, giver: Giver): RunState => ({
  name: choice.name,
  input: choice.input,
  squad,
  side,
  giver,
  outranked: false,
  pending: [],
  scoped: [],
  usualWatch: { type: "watch", state: null, within: USUAL_SIGHT, isNear: false },
  acts: { tick: 0, count: 0 },
});

/** What a run needs of whoever keeps all the runs. */
export type RunKeeper = {
  /** Is told when the machine is final, or has failed. It must call `stop`. */
  finish(run: BehaviourRun, fault?: { cause: unknown }): void;
  /** Is told when a run begins or ceases to want control. */
  settleControl(squad: string): void;
  signal(squad: string, event: Signal, from: BehaviourRun): void;
};

/** A behaviour, or a host's order, on one squad: tells its machine the news, and carries out what that emits. */
export class BehaviourRun {
  private isOver = false;

  constructor(
    private readonly deps: BehaviourDeps,
    readonly state: RunState,
    readonly machine: HostActor<Effect>,
    private readonly keeper: RunKeeper,
  ) {}

  get isOrder(): boolean {
    return this.state.giver.partOf !== undefined;
  }

  /** Whether it keeps the team AI from a squad that nobody has delegated. */
  get leads(): boolean {
    return !this.isOrder && !this.machine.spec.chart.root.tags.includes("passive");
  }

  get wantsControl(): boolean {
    return this.state.scoped.some((item) => item.type === "takeControl");
  }

  /** The watches in force. */
  get watches(): Watch[] {
    const own = this.state.scoped.filter((item) => item.type === "watch");
    const listens =
      own.length === 0 &&
      ["enemy.near", "enemy.gone"].some((type) => listensFor(this.machine.spec.chart, type));
    return this.isOver ? [] : listens ? [this.state.usualWatch] : own;
  }

  /** Carries out what the machine emitted as it started. */
  begin(effects: CheckedEffect[]): void {
    this.step(() => effects);
    this.tell({ type: "behaviour.started" });
    this.review();
  }

  hearEnd(issued: IssuedOrder, { outcome, march }: OrderEnd): void {
    const { state } = this;
    const { pending, own, waits } = endPending(state.pending, issued, outcome);
    state.pending = pending;
    if (march) this.tell({ ...marchEvent(state.squad, march), own });
    if (!waits) this.tell({ type: "order.ended", order: issued.id, squad: state.squad, outcome, own });
  }

  /** Gives way to whoever outranks it, or takes the squad back. */
  review(): void {
    if (this.isLive && this.isOutranked !== this.state.outranked) {
      this.state.outranked = this.isOutranked;
      this.tell({ type: this.isOutranked ? "behaviour.outranked" : "behaviour.resumed" });
    }
    this.step(() => [], true);
  }

  keepDeadlines(): void {
    const { deadlines, clock } = this.deps;
    const { kind, id, name } = this.machine.spec;
    for (const { tick } of this.machine.deadlines)
      if (tick > clock.ticks) deadlines.set(tick, `${kind} ${id} ${quote(name)}`, this.sendDue);
  }

  stop(): void {
    this.isOver = true;
    this.state.scoped = dropEffects(this.deps, this.state.scoped, () => true);
    this.machine.stop();
  }

  tell(news: AnyEventObject, delivery: "send" | "sendDeadline" = "send"): void {
    const { deps, machine } = this;
    if (!this.isLive) return;
    const view = deps.views.squad(this.state.squad);
    // The host hears the same events, and the machine must not be able to change them.
    this.step(() => machine[delivery]({ ...structuredClone(news), tick: deps.clock.ticks, view }));
  }

  private get isOutranked(): boolean {
    return !this.deps.squads.obeys(this.state.squad, this.state.giver);
  }

  /** An order may have ended in the squad's chart before the news of that has had its turn. */
  private get isLive(): boolean {
    const squad = this.isOver ? undefined : this.deps.squads.get(this.state.squad);
    if (!squad) return false;
    return !this.isOrder || squad.context.orders.hostOrder?.id === this.state.giver.partOf;
  }

  private readonly sendDue = (): void => {
    for (let type; this.isLive && (type = this.machine.takeDue());) this.tell({ type }, "sendDeadline");
  };

  /** Carries out a step of the machine. Only one that `mayResume` takes up orders that were interrupted. */
  private step(run: () => CheckedEffect[], mayResume = false): void {
    const { deps, state, keeper } = this;
    if (!this.isLive) return;
    try {
      const wanted = this.wantsControl;
      for (const effect of run()) this.apply(effect);
      if (wanted !== this.wantsControl) {
        this.countActs(1);
        keeper.settleControl(state.squad);
      }
      state.scoped = applyModifiers(deps, state.squad, state.scoped, this.isOutranked);
      if (!this.isOutranked) this.giveOrders(mayResume || this.machine.isDone);
    } catch (cause) {
      return keeper.finish(this, { cause });
    }
    if (this.machine.isDone) keeper.finish(this);
    else this.keepDeadlines();
  }

  private apply(effect: CheckedEffect): void {
    const { state } = this;
    if (effect.type === "signal") {
      this.countActs(1);
      this.keeper.signal(effect.squad ?? state.squad, effect.event, this);
    } else if (effect.type !== "command") state.scoped = applyEffect(this.deps, state.scoped, effect);
    else if (this.isOrder && isHostOrder(effect.order))
      throw new Error(
        `it gave the host's order ${quote(effect.order.type)}; an order may give only built-in ones`,
      );
    else state.pending = addPending(state.pending, effect.order);
  }

  private giveOrders(mayResume: boolean): void {
    const { deps, state } = this;
    const resumes = mayResume && isFreeToResume(deps, state.squad, state.pending);
    const { pending, given } = givePending(deps, state.squad, state.giver, state.pending, resumes);
    state.pending = pending;
    if (given > 0) this.countActs(given);
  }

  /** Machines that answer each other, or the battle, could otherwise keep one tick from ever ending. */
  private countActs(more: number): void {
    const { state } = this;
    const { ticks: tick } = this.deps.clock;
    state.acts = { tick, count: (state.acts.tick === tick ? state.acts.count : 0) + more };
    if (state.acts.count > LIMITS.behaviourActs)
      throw new Error(
        `it gave more than ${LIMITS.behaviourActs} signals, changes of control and orders in one tick; wait for a deadline between them`,
      );
  }
}
