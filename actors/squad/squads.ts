import type { SnapshotFrom } from "xstate";
import type { Field } from "../../field/field.ts";
import { addAnchor, setMembers } from "../../field/movement/members.ts";
import { anchorOf, facingAt, meanPosition, recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import type { Ownership, SquadEvent } from "../../machines/squad-setup.ts";
import { squadMachine } from "../../machines/squad.ts";
import type { BehaviourChoices } from "../../model/behaviour.ts";
import type { Json } from "../../model/data.ts";
import type { Definition } from "../../model/definition.ts";
import { groupBy } from "../../model/group-by.ts";
import { ROLES, withSlot, type Member } from "../../model/member.ts";
import type { Giver, IssuedOrder, Maker, OrderSource, Outcome } from "../../model/orders.ts";
import { definitionNamed } from "../../model/registry.ts";
import { formationIdOf, type TroopName } from "../../model/troops.ts";
import type { Pose, Vec } from "../../model/vec.ts";
import { isMadeBy, mayCommand, type Control } from "../../rules/control.ts";
import { isPart, unfinished } from "../../rules/order-book.ts";
import { ruleIn, type MovementRule } from "../../rules/order-table.ts";
import { leaderRoleOf, termsOfRole, type Recruit } from "../../rules/roles.ts";
import { firstShape, type ShapeInit } from "../../rules/shape-choice.ts";
import { ActorRegistry } from "../runtime/actor-registry.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { SubFormations } from "../sub-formation/sub-formations.ts";

export type SquadSnapshot = SnapshotFrom<typeof squadMachine>;

type Regions = Exclude<SquadSnapshot["value"], string>["serving"];

/** What a new squad starts from. */
export type SquadInit = Ownership &
  ShapeInit & {
    id?: string;
    pose: Pose;
    troop: TroopName;
    data?: Json;
    /** How many members it waits for before it asks for slots. At least 1. */
    awaited: number;
    definition?: string | null;
    driver?: string;
    behaviour?: BehaviourChoices;
    /** The squad that it is split from. */
    parent?: string;
  };

/** The squads' actors. Changes of members and owners go through its methods, which keep the field true to the charts. */
export class Squads extends ActorRegistry<typeof squadMachine> {
  /** The host's own data, by squad. */
  readonly data = new Map<string, Json>();
  private readonly byFormation = new Map<string, Set<string>>();
  private readonly byOwner = new Map<string, Set<string>>();

  constructor(
    runtime: Runtime,
    private readonly field: Field,
    private readonly subFormations: SubFormations,
  ) {
    super("squad", squadMachine, runtime, ["assigningSlots", "stayBacksQueued", "delegated"]);
  }

  inFormation(formation: string): string[] {
    return this.oldestFirst(this.byFormation.get(formation));
  }

  ownedBy(peer: string): string[] {
    return this.oldestFirst(this.byOwner.get(peer));
  }

  definitionOf(squad: string): Definition | undefined {
    return definitionNamed(this.runtime.registry, this.of(squad).context.definition);
  }

  controlOf(squad: string): Control {
    // `choosing` is left in the step in which it is entered.
    return this.regionsOf(squad).control as Exclude<Regions["control"], "choosing">;
  }

  /** Whether a squad takes this giver's orders just now. */
  obeys(squad: string, giver: Giver & { id?: string }): boolean {
    const { controller } = this.of(squad).context;
    return controller ? isMadeBy(controller, giver) : mayCommand(this.controlOf(squad), giver.source);
  }

  /** Has a squad obey one machine alone, and ends everyone else's orders. */
  takeControl(squad: string, by: Maker): void {
    this.send(squad, { type: "TAKE_CONTROL", by });
    this.endOrders(squad, "replaced", (issued) => !isMadeBy(by, issued));
  }

  /** The rule of the movement under way, which the chart's state decides. */
  movementOf(squad: string): MovementRule | undefined {
    const { order } = this.regionsOf(squad);
    return typeof order === "string" ? undefined : ruleIn(order.underWay);
  }

  /** The state of each region. One that has just disbanded is in its last. */
  regionsOf(squad: string): Regions {
    return (this.last(squad).value as { serving: Regions }).serving;
  }

  /** Ends the movements that a squad has under way or next in line, for as long as they pass a test. */
  cancelOrders(
    squad: string,
    outcome: Outcome,
    test: (source: OrderSource, issued: IssuedOrder) => boolean,
  ): void {
    for (let book; (book = this.get(squad)?.context.orders);) {
      const orders = book;
      const first = orders.hostOrder ?? orders.current;
      if (!first || !test(first.source, first)) return;
      if (first === orders.current) this.send(squad, { type: "FINISHED", outcome });
      else this.endOrders(squad, outcome, (issued) => issued === first || isPart(orders, issued));
    }
  }

  /** Ends the orders that pass a test, whether they are under way or anywhere in the queue. */
  endOrders(squad: string, outcome: Outcome, test: (issued: IssuedOrder) => boolean): void {
    const book = this.get(squad)?.context.orders;
    const orders = book
      ? unfinished(book)
          .filter(test)
          .map(({ id }) => id)
      : [];
    if (orders.length > 0) this.send(squad, { type: "END_ORDERS", orders, outcome });
  }

  /** The ids of a squad's members. One that is gone has none. */
  membersOf(squad: string): string[] {
    return this.get(squad)?.context.members.map(({ id }) => id) ?? [];
  }

  /** The rows of a squad's members, without those who stay back. */
  rowsNeedingSlots(squad: string): number[] {
    const { members } = this.of(squad).context;
    return anchorOf(this.field, squad).rows.filter((_, index) => !members[index].stayBack);
  }

  /** A unit's own tags, and those of its role. */
  tagsAt(row: number): string[] {
    const { tags, role, squad } = recordAt(this.field, row);
    const ofRole =
      squad !== null &&
      this.runtime.registry.definitions.size > 0 &&
      termsOfRole(this.definitionOf(squad), role)?.tags;
    return ofRole ? [...new Set([...tags, ...ofRole])] : [...tags];
  }

  /** Whether a squad's definition has a tag, or any of its members has. */
  hasTag(squad: string, tag: string): boolean {
    return (
      this.definitionOf(squad)?.tags?.includes(tag) === true ||
      anchorOf(this.field, squad).rows.some((row) => this.tagsAt(row).includes(tag))
    );
  }

  /** Starts a squad, its sub-formation and its anchor, with no members yet. */
  create(init: SquadInit): string {
    const { field } = this;
    const { ids, registry, post } = this.runtime;
    const { side, formation, owner, troop, awaited, parent } = init;
    const id = init.id ?? ids.generate("squad", (taken) => field.anchors.has(taken));
    const definition = definitionNamed(registry, init.definition);
    const { driver = definition?.driver, behaviour = definition?.behaviour } = init;
    if (init.data !== undefined) this.data.set(id, init.data);
    addAnchor(field, id, side, init.pose, definition?.response);
    this.subFormations.spawn(id, { id, ...firstShape(init, definition) });
    const leaderRole = leaderRoleOf(definition);
    this.spawn(id, {
      id,
      side,
      formation,
      owner,
      troop,
      awaited,
      leaderRole,
      definition: init.definition ?? null,
    });
    post({ type: "squadMoved", squad: id, from: null, to: this.of(id).context });
    post({ type: "squadCreated", squad: id, parent, driver, behaviour });
    return id;
  }

  /** Makes a squad of units that are on the field, where they stand. It may await `more`. */
  formFrom(
    members: readonly Recruit[],
    init: Omit<SquadInit, "pose" | "awaited">,
    more = 0,
    facing?: Vec,
  ): string {
    const units = members.map(({ id = "" }) => id);
    const rows = units.map((unit) => rowOf(this.field, unit));
    const pose = { at: meanPosition(this.field, rows), facing: facing ?? facingAt(this.field, rows[0]) };
    const squad = this.create({ ...init, pose, awaited: units.length + more });
    this.leave(units);
    this.join(
      squad,
      members.map(({ role }, index) => ({ id: units[index], role })),
      units.length,
    );
    return squad;
  }

  /** Adds units that are in no squad. `arrived` is how many of those that it awaits it need wait for no longer. */
  join(squad: string, members: readonly Omit<Member, "slot">[], arrived = 0): void {
    const awaited = this.get(squad)?.context.awaited;
    if (awaited === undefined) return;
    this.change(squad, {
      type: "JOINED",
      members: members.map((member) => withSlot(member, null)),
      awaited: awaited - arrived,
    });
  }

  /** Takes units out of whichever squads they are in. They stay on the field. */
  leave(units: readonly string[]): void {
    const { field } = this;
    for (const [squad, leaving] of groupBy(units, (unit) => recordOf(field, unit)?.squad)) {
      const companions = leaving.some((unit) => recordOf(field, unit)?.role === ROLES.sergeant)
        ? this.membersOf(squad).filter((unit) => recordOf(field, unit)?.rank === "companion")
        : undefined;
      this.change(squad, { type: "LEFT", units: leaving, companions });
    }
  }

  setRole(squad: string, unit: string, role: string): void {
    this.change(squad, { type: "SET_ROLE", unit, role });
  }

  /** `slots` has an entry for each member. */
  setSlots(squad: string, slots: (number | null)[]): void {
    this.change(squad, { type: "ASSIGNED", slots });
  }

  /** Gives a squad another owner, side or formation. */
  handOver(squad: string, change: Partial<Ownership>): void {
    const { side, formation, owner } = this.of(squad).context;
    const toAlly = this.field.relations.areAllies(side, change.side ?? side);
    this.change(squad, { type: "HAND_OVER", side, formation, owner, ...change, toAlly });
  }

  protected override index(id: string, after: SquadSnapshot, before: SquadSnapshot | undefined): void {
    const now = after.status === "done" ? undefined : after.context;
    const was = before?.context;
    if (now?.owner !== was?.owner) moveInIndex(this.byOwner, id, was?.owner, now?.owner);
    if (now?.side !== was?.side || now?.formation !== was?.formation)
      moveInIndex(this.byFormation, id, was && formationIdOf(was), now && formationIdOf(now));
  }

  private change(squad: string, event: SquadEvent): void {
    const { post } = this.runtime;
    const from = this.of(squad).context;
    this.send(squad, event);
    const { context: to, status } = this.of(squad);
    const hasMoved = from.side !== to.side || from.formation !== to.formation;
    if (hasMoved || from.members !== to.members) {
      const { joined, left } = setMembers(this.field, to, from.members);
      if (hasMoved || joined.length + left.length > 0)
        post({ type: "membersChanged", squad, formation: formationIdOf(from), left, joined });
    }
    if (hasMoved || from.owner !== to.owner || status === "done")
      post({ type: "squadMoved", squad, from, to: status === "done" ? null : to });
  }
}

function moveInIndex(
  index: Map<string, Set<string>>,
  id: string,
  from: string | null | undefined,
  to: string | null | undefined,
): void {
  if (from != null && index.get(from)?.delete(id) && index.get(from)?.size === 0) index.delete(from);
  if (to != null) index.set(to, (index.get(to) ?? new Set<string>()).add(id));
}
