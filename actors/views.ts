import type { SnapshotFrom } from "xstate";
import { centreOf, facingOf } from "../field/movement/anchor.ts";
import { pathAhead } from "../field/movement/march.ts";
import { isRiding, modifiersOf, topSpeedOf } from "../field/units/modifiers.ts";
import { anchorAt, anchorOf, facingAt, positionAt, recordAt } from "../field/units/unit-table.ts";
import type { peerMachine, squadMachine } from "../machines/index.ts";
import { copyOrder } from "../model/orders.ts";
import type { FormationView, IntentView, PeerView, SquadView, UnitView } from "../model/views.ts";
import { isDelegated, mayFire } from "../rules/order-book.ts";
import { termsOfRole } from "../rules/roles.ts";
import { definitionOf } from "./squad/definitions.ts";
import { formationIdOf } from "./squad/squad-index.ts";
import type { World } from "./world.ts";

/** A unit's own tags, and those of its role. */
export function tagsAt(world: World, row: number): string[] {
  const { tags, role, squad } = recordAt(world.field, row);
  const ofRole =
    squad !== null &&
    world.registry.definitions.size > 0 &&
    termsOfRole(definitionOf(world, squad), role)?.tags;
  return ofRole ? [...new Set([...tags, ...ofRole])] : [...tags];
}

/** A member's intent, or null until its squad has first given it a place. */
export function intentView(world: World, row: number): IntentView | null {
  const { field } = world;
  const { units } = field;
  const record = recordAt(field, row);
  if (record.squad === null || anchorOf(field, record.squad).slotCount === 0) return null;
  const intent: IntentView = {
    position: { x: units.intentX[row], y: units.intentY[row] },
    speed: Math.min(units.intentSpeed[row], units.speedLimit[row]),
    facing: facingAt(field, row),
    shouldMove: units.shouldMove[row] === 1,
  };
  if (units.detouring[row]) intent.via = { x: units.viaX[row], y: units.viaY[row] };
  if (world.registry.definitions.size > 0 || field.modifiers.byId.size > 0) {
    const ofSquad = definitionOf(world, record.squad)?.tags ?? [];
    const tags = new Set([
      ...ofSquad,
      ...modifiersOf(field, record).flatMap(({ modifier }) => modifier.tags ?? []),
    ]);
    if (tags.size > 0) intent.tags = [...tags];
  }
  return intent;
}

export function unitView(world: World, row: number): UnitView {
  const { field } = world;
  const record = recordAt(field, row);
  const { mount, squad } = record;
  const place = field.units.place[row];
  const view: UnitView = {
    id: record.id,
    side: record.side,
    formation: formationIdOf(record),
    squad,
    peer: record.peer,
    role: record.role,
    slot: place >= 0 && place < (anchorAt(field, row)?.slotCount ?? 0) ? `${squad}/${place}` : null,
    position: positionAt(field, row),
    facing: facingAt(field, row),
    intent: intentView(world, row),
    troop: record.troop,
    tags: tagsAt(world, row),
    radius: field.units.radius[row],
    topSpeed: topSpeedOf(field, record),
    mount: mount && {
      id: mount.id,
      position: mount.at ? { ...mount.at } : positionAt(field, row),
      ridden: isRiding(record),
    },
  };
  const height = field.ground.heightAt?.(view.position);
  if (height !== undefined) view.height = height;
  for (const part of world.parts) part.unitView?.(view, row);
  return view;
}

const innermost = <Name extends string>(value: Name | Partial<Record<Name, unknown>>): Name =>
  typeof value === "string" ? value : (Object.keys(value)[0] as Name);

/** `snapshot` is the squad's present one, or the last before it disbanded. */
export function squadView(world: World, { context, value }: SnapshotFrom<typeof squadMachine>): SquadView {
  const { slots, stayBacks } = (value as Exclude<typeof value, string>).serving;
  const anchor = anchorOf(world.field, context.id);
  const { current, queue } = context.orders;
  const view: SquadView = {
    id: context.id,
    side: context.side,
    formation: formationIdOf(context),
    owner: context.owner,
    members: context.members.map((member) => member.id),
    state: innermost<SquadView["state"]>(slots),
    stayBacks,
    definition: context.definition,
    troop: context.troop,
    tags: [...(definitionOf(world, context.id)?.tags ?? [])],
    shape: world.subFormations.of(context.id).context.shape,
    centre: centreOf(anchor),
    facing: facingOf(anchor),
    order: current && copyOrder(current.order),
    queue: queue.map(({ order }) => copyOrder(order)),
    mayFire: mayFire(context.orders),
    delegated: isDelegated(context.orders),
    path: pathAhead(anchor),
  };
  for (const part of world.parts) part.squadView?.(view);
  return view;
}

export function formationView(world: World, id: string): FormationView {
  const { context } = world.formations.of(id);
  const squads = world.index.inFormation(id);
  const [owner] = world.formations.of(id).matches({ mustered: "commanded" }) ? context.owners : [];
  const captain =
    context.captain ?? (owner === undefined ? null : (world.peers.get(owner)?.context.unit ?? null));
  return { id, side: context.side, index: context.index, squads, captain };
}

/** `snapshot` is the peer's present one, or the last before they left. */
export function peerView(world: World, { context, value }: SnapshotFrom<typeof peerMachine>): PeerView {
  const { standing, connection } = (value as Exclude<typeof value, string>).present;
  const view: PeerView = {
    id: context.id,
    side: context.side,
    unit: context.unit,
    squads: world.index.ownedBy(context.id),
    state: connection === "disconnected" ? connection : innermost<PeerView["state"]>(standing),
  };
  for (const part of world.parts) part.peerView?.(view);
  return view;
}

/** The outermost state of the battle's chart. */
export const phaseOf = (value: string | object): BattleState => innermost(value) as BattleState;

export type BattleState = "lobby" | "spawning" | "deploying" | "fighting" | "ended";
