import { centreOf, facingOf } from "../field/movement/anchor.ts";
import { pathAhead } from "../field/movement/march.ts";
import { bodyOf, isRiding, modifiersOf } from "../field/units/modifiers.ts";
import {
  anchorAt,
  anchorOf,
  facingAt,
  intendedFacingAt,
  positionAt,
  recordAt,
} from "../field/units/unit-table.ts";
import { copyOrder } from "../model/orders.ts";
import type { CheckedRegistry } from "../model/registry.ts";
import { formationIdOf, troopNamed } from "../model/troops.ts";
import type { FormationView, IntentView, PeerView, SquadView, UnitView } from "../model/views.ts";
import { isDelegated, isPart, mayFire } from "../rules/order-book.ts";
import type { Feature } from "./feature.ts";
import type { Actors } from "./squad/ordered-squad.ts";

type Sources = Actors & { registry: CheckedRegistry; features: readonly Feature[] };

const innermost = <Name extends string>(value: Name | Partial<Record<Name, unknown>>): Name =>
  typeof value === "string" ? value : (Object.keys(value)[0] as Name);

/** Copies of units, squads, formations and peers, as a host sees them. */
export class Views {
  constructor(private readonly sources: Sources) {}

  /** A member's intent, or null until its squad has first given it a place. */
  intent(row: number): IntentView | null {
    const { field, registry, squads } = this.sources;
    const { units } = field;
    const record = recordAt(field, row);
    if (record.squad === null || anchorOf(field, record.squad).slotCount === 0) return null;
    const intent: IntentView = {
      position: { x: units.intentX[row], y: units.intentY[row] },
      speed: Math.min(units.intentSpeed[row], units.speedLimit[row]),
      facing: intendedFacingAt(field, row),
      shouldMove: units.shouldMove[row] === 1,
    };
    if (units.detouring[row]) intent.via = { x: units.viaX[row], y: units.viaY[row] };
    if (registry.definitions.size > 0 || field.modifiers.byId.size > 0) {
      const tags = new Set([
        ...(squads.definitionOf(record.squad)?.tags ?? []),
        ...modifiersOf(field, record).flatMap(({ modifier }) => modifier.tags ?? []),
      ]);
      if (tags.size > 0) intent.tags = [...tags];
    }
    return intent;
  }

  unit(row: number): UnitView {
    const { field, squads, features } = this.sources;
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
      intent: this.intent(row),
      troop: record.troop,
      tags: squads.tagsAt(row),
      radius: field.units.radius[row],
      topSpeed: Math.max(bodyOf(field, record).topSpeed, field.units.speedLimit[row]),
      mount: mount && {
        id: mount.id,
        position: mount.at ? { ...mount.at } : positionAt(field, row),
        ridden: isRiding(record),
      },
    };
    const height = field.ground.heightAt?.(view.position);
    if (height !== undefined) view.height = height;
    if (record.data !== undefined) view.data = structuredClone(record.data);
    for (const feature of features) feature.unitView?.(view, row);
    return view;
  }

  /** One that has just disbanded is shown as it last was. */
  squad(id: string): SquadView {
    const { field, squads, subFormations, features } = this.sources;
    const { context } = squads.last(id);
    const { slots, stayBacks } = squads.regionsOf(id);
    const anchor = anchorOf(field, id);
    const { orders } = context;
    const current = orders.hostOrder ?? orders.current;
    const view: SquadView = {
      id,
      side: context.side,
      formation: formationIdOf(context),
      owner: context.owner,
      members: context.members.map((member) => member.id),
      state: innermost<SquadView["state"]>(slots),
      stayBacks,
      definition: context.definition,
      troop: context.troop,
      tags: [...(squads.definitionOf(id)?.tags ?? [])],
      shape: subFormations.of(id).context.shape,
      centre: centreOf(anchor),
      facing: facingOf(anchor),
      order: current && copyOrder(current.order),
      queue: orders.queue.filter((issued) => !isPart(orders, issued)).map(({ order }) => copyOrder(order)),
      mayFire: mayFire(context.orders),
      missileRange: troopNamed(field.troops, context.troop).missile?.range ?? null,
      delegated: isDelegated(context.orders),
      path: pathAhead(anchor),
    };
    if (squads.data.has(id)) view.data = structuredClone(squads.data.get(id));
    for (const feature of features) feature.squadView?.(view);
    return view;
  }

  formation(id: string): FormationView {
    const { formations, squads, peers } = this.sources;
    const snapshot = formations.of(id);
    const { side, index, owners, captain } = snapshot.context;
    const commander = snapshot.matches({ mustered: "commanded" }) ? peers.get(owners[0]) : undefined;
    return {
      id,
      side,
      index,
      squads: squads.inFormation(id),
      captain: captain ?? commander?.context.unit ?? null,
    };
  }

  /** One who has just left is shown as they last were. */
  peer(id: string): PeerView {
    const { peers, squads, features } = this.sources;
    const { context, value } = peers.last(id);
    const { standing, connection } = (value as Exclude<typeof value, string>).present;
    const view: PeerView = {
      id,
      side: context.side,
      unit: context.unit,
      squads: squads.ownedBy(id),
      state: connection === "disconnected" ? connection : innermost<PeerView["state"]>(standing),
    };
    for (const feature of features) feature.peerView?.(view);
    return view;
  }
}
