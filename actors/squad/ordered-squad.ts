import type { Field } from "../../field/field.ts";
import { centreOf, facingOf } from "../../field/movement/anchor.ts";
import { nearestEnemySquad } from "../../field/movement/enemies.ts";
import { setMounted } from "../../field/units/mounts.ts";
import { anchorOf, facingAt, positionAt } from "../../field/units/unit-table.ts";
import type { OrderSource } from "../../model/orders.ts";
import type { Figures } from "../../model/settings.ts";
import { formationIdOf, type TroopClass } from "../../model/troops.ts";
import { direction, dot, mean, subtract, type Pose, type Vec } from "../../model/vec.ts";
import type { Control } from "../../rules/control.ts";
import type { OrderedSquad } from "../../rules/destinations.ts";
import { extentOf, type Extent } from "../../rules/offsets.ts";
import type { SquadControls } from "../../rules/order-table.ts";
import type { ShapeChoice } from "../../rules/shape-choice.ts";
import { leads } from "../../rules/succession.ts";
import type { Formations } from "../formations.ts";
import type { Peers } from "../peers.ts";
import type { SubFormations } from "../sub-formation/sub-formations.ts";
import type { Squads } from "./squads.ts";

export type OrderedSquadDeps = {
  field: Field;
  squads: Squads;
  subFormations: SubFormations;
  peers: Peers;
  formations: Formations;
};

/** A squad as the table of orders sees it, and what an order can have it do. A preview gives an anchor of its own. */
export class SquadHandle implements OrderedSquad, SquadControls {
  constructor(
    private readonly deps: OrderedSquadDeps,
    private readonly id: string,
    private readonly anchor = anchorOf(deps.field, id),
  ) {}

  get figures(): Figures {
    return this.deps.field.settings.figures;
  }

  get troop(): TroopClass {
    return this.deps.squads.of(this.id).context.troop;
  }

  get centre(): Vec {
    return centreOf(this.anchor);
  }

  get extent(): Extent {
    return extentOf(this.anchor.layout);
  }

  get radius(): number {
    return this.anchor.radius;
  }

  get finalFacing(): Vec | null {
    return this.anchor.route ? this.anchor.route.ordered.facing : facingOf(this.anchor);
  }

  get shape(): ShapeChoice {
    return this.deps.subFormations.of(this.id).context;
  }

  get hasGaps(): boolean {
    return this.anchor.laidOutFor === 0 && !this.deps.subFormations.of(this.id).hasTag("reshaping");
  }

  get control(): Control {
    return this.deps.squads.controlOf(this.id);
  }

  /** The row of the unit that it follows: its owner's, or its formation's captain, or its own leader. */
  get captainRow(): number | undefined {
    const { squads, peers, formations, field } = this.deps;
    const { context } = squads.of(this.id);
    const unit =
      (context.owner === null ? null : peers.get(context.owner)?.context.unit) ??
      formations.get(formationIdOf(context))?.context.captain ??
      (context.members.find((member) => leads(member.role, context.leaderRole)) ?? context.members[0])?.id;
    return unit === undefined ? undefined : field.rows.get(unit);
  }

  captain(): Pose | undefined {
    const { field } = this.deps;
    const row = this.captainRow;
    return row === undefined ? undefined : { at: positionAt(field, row), facing: facingAt(field, row) };
  }

  towardEnemy(): Vec {
    const { anchor } = this;
    const enemy = nearestEnemySquad(this.deps.field, anchor);
    return enemy ? direction(anchor, enemy, facingOf(anchor)) : facingOf(anchor);
  }

  enemyAhead(): { facing: Vec; metres: number } | undefined {
    const { anchor } = this;
    const { field } = this.deps;
    const points = nearestEnemySquad(field, anchor)?.rows.map((row) => positionAt(field, row));
    if (!points) return undefined;
    const facing = direction(anchor, mean(points), facingOf(anchor));
    return {
      facing,
      metres: points.reduce((least, at) => Math.min(least, dot(subtract(at, anchor), facing)), Infinity),
    };
  }

  halt(): void {
    this.deps.subFormations.halt(this.id);
  }

  face(facing: Vec): void {
    this.deps.subFormations.send(this.id, { type: "FACE", facing });
  }

  mount(mounted: boolean): void {
    setMounted(this.deps.field, this.anchor, mounted);
  }

  reshape({ shape, files, firstFiles }: ShapeChoice): void {
    this.deps.subFormations.send(this.id, { type: "RESHAPE", shape, files, firstFiles });
  }

  cancelOrdersFrom(source: OrderSource): void {
    this.deps.squads.cancelOrders(this.id, "replaced", (from) => from === source);
  }
}
