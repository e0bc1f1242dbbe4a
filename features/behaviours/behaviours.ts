import { dequal } from "dequal";
import type { AnyStateMachine } from "xstate";
import { reportFault, savedFault, type Fault, type HostName } from "../../actors/host/faults.ts";
import { HostActor, type HostSpec, type SavedMachine } from "../../actors/host/host-actor.ts";
import { assertDefined } from "../../model/assert.ts";
import { behaviourEffectSchema, type BehaviourChoice, type Signal } from "../../model/behaviour.ts";
import { withOrders } from "../../model/host-orders.ts";
import type { Giver, IssuedOrder, Outcome } from "../../model/orders.ts";
import { assertRegistered } from "../../model/registry.ts";
import { makerOf } from "../../rules/control.ts";
import { orderInput } from "./host-orders.ts";
import { BehaviourRun, freshRun, type BehaviourDeps, type RunKeeper, type RunState } from "./run.ts";
import type { CheckedEffect, Effect } from "./scoped-effects.ts";

type SavedRun = SavedMachine & { state: RunState };

const NONE: readonly never[] = [];

/** Sets a squad's list, and keeps no empty one. */
function put<Item>(lists: Map<string, readonly Item[]>, squad: string, items: readonly Item[]): void {
  if (items.length > 0) lists.set(squad, items);
  else lists.delete(squad);
}

/** The behaviours, and the host's orders, that are at work in a battle. */
export class Behaviours implements RunKeeper {
  /** By squad, in the order in which they began. A list is never changed in place. */
  private readonly runs = new Map<string, readonly BehaviourRun[]>();
  /** A behaviour's is kept until that is started again or removed, and an order's until the next begins. */
  private readonly faults = new Map<string, readonly Fault[]>();
  private readonly effects: HostSpec<Effect>["effects"];
  /** Runs something after what is already in the queue, such as orders on their way to a squad. */
  readonly later: (run: () => void) => void;

  constructor(private readonly deps: BehaviourDeps) {
    this.effects = withOrders(behaviourEffectSchema, deps.schemas.order);
    this.later = deps.queue.connect((run: () => void) => run());
  }

  all(): BehaviourRun[] {
    return [...this.runs.values()].flat();
  }

  /** A squad's behaviours, and the host's order that it carries out. */
  of(squad: string | null): readonly BehaviourRun[] {
    return this.runs.get(squad ?? "") ?? NONE;
  }

  behavioursOf(squad: string): BehaviourRun[] {
    return this.of(squad).filter((run) => !run.isOrder);
  }

  faultsOf(squad: string | null): readonly Fault[] {
    return this.faults.get(squad ?? "") ?? NONE;
  }

  controllerOf(squad: string): BehaviourRun | undefined {
    const controller = this.deps.squads.get(squad)?.context.controller;
    return controller
      ? this.of(squad).find((run) => dequal(makerOf(run.state.giver), controller))
      : undefined;
  }

  /** Starts a behaviour beside those that the squad has. */
  add(squad: string, { name, input = {} }: BehaviourChoice): void {
    this.forgetFaults(squad, (fault) => fault.kind === "behaviour" && fault.name === name);
    const giver = { source: "behaviour", peer: null, behaviour: name } as const;
    this.start(squad, { name, input }, giver, () => structuredClone(input));
  }

  /** Ends one of a squad's behaviours or all of them, and the marches that they ordered. */
  remove(squad: string, name?: string): void {
    const isMeant = (other: string | undefined): boolean => other !== undefined && (name ?? other) === other;
    this.forgetFaults(squad, (fault) => fault.kind === "behaviour" && isMeant(fault.name));
    for (const run of this.behavioursOf(squad)) if (isMeant(run.state.name)) this.stop(run);
    this.deps.squads.endOrders(squad, "dropped", ({ behaviour }) => isMeant(behaviour));
  }

  /** Starts the machine of a host's order that the squad's chart has begun. */
  beginOrder(squad: string, { id, order, source, peer, behaviour }: IssuedOrder): void {
    if (this.deps.squads.get(squad)?.context.orders.hostOrder?.id !== id) return;
    this.forgetFaults(squad, (fault) => fault.kind === "order");
    const giver = { source, peer, ...(behaviour === undefined ? {} : { behaviour }), partOf: id };
    this.start(squad, { name: order.type, input: null }, giver, () => orderInput(this.deps.registry, order));
  }

  /** Forgets a squad that has disbanded. */
  forget(squad: string): void {
    for (const run of this.of(squad)) this.stop(run);
    this.faults.delete(squad);
  }

  /** Its orders are left to run. */
  stop(run: BehaviourRun): void {
    const { squad } = run.state;
    const others = this.of(squad).filter((other) => other !== run);
    run.stop();
    put(this.runs, squad, others);
    if (run.leads && !others.some(({ leads }) => leads))
      this.deps.squads.send(squad, { type: "BEHAVIOUR", runs: false });
    this.settleControl(squad);
  }

  finish(run: BehaviourRun, fault?: { cause: unknown }): void {
    const { squad, giver } = run.state;
    this.stop(run);
    if (fault) this.fail(run.machine.spec, giver, fault.cause);
    else if (run.isOrder) this.later(() => this.endOrder(squad, giver, "done"));
  }

  /** Whoever has control keeps it for as long as they want it. Then it passes to the oldest run that waits for it. */
  settleControl(squad: string): void {
    const { squads } = this.deps;
    if (this.controllerOf(squad)?.wantsControl) return;
    const next = this.of(squad).find((run) => run.wantsControl);
    if (next) squads.takeControl(squad, makerOf(next.state.giver));
    else if (squads.get(squad)?.context.controller) squads.send(squad, { type: "RELEASE_CONTROL" });
  }

  signal(squad: string, event: Signal, from?: BehaviourRun): void {
    this.later(() => this.of(squad).forEach((run) => run !== from && run.tell(event)));
  }

  save(): (SavedRun | Fault)[] {
    const runs = this.all().map(({ state, machine }) => ({ state, ...machine.save() }));
    return [...runs, ...[...this.faults.values()].flat().map(savedFault)];
  }

  restore(saved: (SavedRun | Fault)[]): void {
    for (const each of saved) {
      if (!("snapshot" in each)) this.faults.set(each.id, [...this.faultsOf(each.id), each]);
      else this.keep(each.state, HostActor.restore(this.specOf(each.state), this.deps, each)).keepDeadlines();
    }
  }

  private start(squad: string, choice: BehaviourChoice, giver: Giver, getInput: () => unknown): void {
    const { deps } = this;
    const state = freshRun(squad, deps.squads.of(squad).context.side, choice, giver);
    const spec = this.specOf(state);
    let machine: HostActor<Effect> | undefined;
    let effects: CheckedEffect[];
    try {
      machine = new HostActor(spec, deps, { input: getInput() });
      effects = machine.start();
    } catch (cause) {
      machine?.stop();
      return this.fail(spec, giver, cause);
    }
    const run = this.keep(state, machine);
    if (run.leads) deps.squads.send(squad, { type: "BEHAVIOUR", runs: true });
    run.begin(effects);
  }

  private keep(state: RunState, machine: HostActor<Effect>): BehaviourRun {
    const run = new BehaviourRun(this.deps, state, machine, this);
    this.runs.set(state.squad, [...this.of(state.squad), run]);
    return run;
  }

  private specOf({ name, squad, giver }: RunState): HostSpec<Effect> {
    const { behaviours, orders } = this.deps.registry;
    const kind = giver.partOf === undefined ? "behaviour" : "order";
    assertRegistered(kind, name, kind === "order" ? orders : behaviours);
    const chart: AnyStateMachine | undefined =
      kind === "order" ? orders.get(name)?.behaviour : behaviours.get(name);
    return { kind, name, id: squad, chart: assertDefined(chart, "a machine"), effects: this.effects };
  }

  private fail(who: HostName, giver: Giver, cause: unknown): void {
    const { id: squad } = who;
    this.faults.set(squad, [...this.faultsOf(squad), reportFault(this.deps, who, cause)]);
    this.later(() => {
      if (who.kind === "order") this.endOrder(squad, giver, "dropped");
      else this.deps.squads.endOrders(squad, "dropped", ({ behaviour }) => behaviour === who.name);
    });
  }

  /** The last orders of one that is done are left to run. */
  private endOrder(squad: string, { partOf: order }: Giver, outcome: Outcome): void {
    const isEnded = ({ id, partOf }: IssuedOrder): boolean =>
      id === order || (outcome !== "done" && partOf === order);
    this.deps.squads.endOrders(squad, outcome, isEnded);
  }

  private forgetFaults(squad: string, test: (fault: Fault) => boolean): void {
    const kept = this.faultsOf(squad).filter((fault) => !test(fault));
    put(this.faults, squad, kept);
  }
}
