import { InputError } from "../../model/input-error.ts";
import type { Relation } from "../../model/relation.ts";
import type { Vec } from "../../model/vec.ts";
import { ReckonedPoints } from "./dead-reckoning.ts";
import {
  FACINGS,
  HEALTH_STEPS,
  pairKey,
  unpackFrame,
  type Packed,
  type UnitInfo,
  type SeenPeer,
  type SeenSquad,
  type SquadOrders,
  type Status,
} from "./frame.ts";
import { Interpolation } from "./interpolation.ts";
import { applyChanges, type MapChanges } from "./map-changes.ts";
import { RowValues } from "./row-values.ts";

/** A unit as a client knows it. `intent` is where it means to stand, known only to its own side. */
export type SeenUnit = UnitInfo & {
  squad: string | null;
  owner: string | null;
  position: Vec;
  facing: Vec;
  intent: Vec | null;
  /** The tags of its intent, such as "routing", known to all who see it. */
  intentTags: string[];
  /** From 0 to 1, in steps of 0.005. */
  health: number;
};

const readValues = <Key, Sent, Value>(
  changes: MapChanges<Key, Sent>,
  read: (sent: Sent) => Value,
): MapChanges<Key, Value> => changes.map(([key, sent]) => [key, sent === null ? null : read(sent)]);

const withData = <Sent extends Packed<object>>(sent: Sent): Sent =>
  sent.data === undefined ? sent : { ...sent, data: JSON.parse(sent.data) };

/** A client's copy of a battle, kept up to date by a feed's frames. */
export class Mirror {
  /** The tick of the latest frame. */
  tick = 0;
  /** Null until the first frame. */
  status: Status | null = null;
  /** What the feed's `sideData` gave for this viewer, or null. */
  data: unknown = null;
  /** Every squad that is seen, by id. */
  readonly squads = new Map<string, SeenSquad>();
  /** The orders of the viewer's own side, by squad. */
  readonly orders = new Map<string, SquadOrders>();
  /** Every peer, by id. */
  readonly peers = new Map<string, SeenPeer>();

  private readonly unitInfo = new Map<number, UnitInfo>();
  private squadOfUnit = new Map<string, SeenSquad>();
  private readonly relations = new Map<string, Relation>();
  private bearings = new RowValues();
  private wounds = new RowValues();
  private positions = new ReckonedPoints();
  private intents = new ReckonedPoints();
  private interpolation = new Interpolation();

  /** Takes the next frame. `now` is in milliseconds, on the clock that `units` is given. */
  apply(frame: Uint8Array, now = performance.now()): void {
    const { isKey, publicPart, sidePart } = unpackFrame(frame);
    const [tick, rows, positions, bearings, wounds, unitInfo, squads, peers, relations, status] = publicPart;
    if (isKey) this.clear();
    this.status = status ?? this.status;
    if (!this.status)
      throw new InputError("a mirror needs every frame from one viewer, starting with the first");
    this.tick = tick;
    this.positions.advance(rows);
    this.positions.correct(positions);
    this.bearings.apply(rows, bearings);
    this.wounds.apply(rows, wounds);
    const newcomers = unitInfo
      .filter(([row, body]) => body?.id !== this.unitInfo.get(row)?.id)
      .map(([row]) => row);
    applyChanges(this.unitInfo, readValues(unitInfo, withData));
    applyChanges(this.squads, readValues(squads, withData));
    applyChanges(this.relations, relations);
    applyChanges(this.peers, peers);
    if (isKey || squads.length > 0) this.indexMembers();
    if (sidePart) {
      const [intents, orders, data] = sidePart;
      this.intents.advance(rows);
      this.intents.correct(intents);
      applyChanges(this.orders, readValues(orders, JSON.parse));
      if (data !== null) this.data = JSON.parse(data);
    }
    this.interpolation.add(this.positions, rows, newcomers, (1000 * tick) / this.status.tickRate, now);
  }

  /** Every unit that is seen at the latest frame; or, given `performance.now()`, interpolated between frames a little behind it. */
  units(now?: number): SeenUnit[] {
    const positionAt = this.interpolation.at(now);
    return Array.from(
      this.unitInfo,
      ([row, { id, side, troop, radius, mounted, role, tags, intentTags = [], data }]) => {
        const squad = this.squadOfUnit.get(id);
        return {
          id,
          side,
          troop,
          radius,
          mounted,
          role,
          tags,
          intentTags,
          data,
          health: (HEALTH_STEPS - this.wounds.at(row)) / HEALTH_STEPS,
          squad: squad?.id ?? null,
          owner: squad?.owner ?? null,
          position: positionAt(row),
          facing: { ...FACINGS[this.bearings.at(row)] },
          intent: this.intents.pointAt(row),
        };
      },
    );
  }

  /** How two sides stand to each other. Under fog, a side of which nothing is known counts as an enemy of all others. */
  relation(a: string, b: string): Relation {
    return a === b ? "ally" : (this.relations.get(pairKey(a, b)) ?? "enemy");
  }

  private indexMembers(): void {
    this.squadOfUnit = new Map();
    for (const squad of this.squads.values())
      for (const unit of squad.members) this.squadOfUnit.set(unit, squad);
  }

  private clear(): void {
    for (const table of [this.unitInfo, this.squads, this.orders, this.peers, this.relations]) table.clear();
    this.data = null;
    this.bearings = new RowValues();
    this.wounds = new RowValues();
    this.positions = new ReckonedPoints();
    this.intents = new ReckonedPoints();
    this.interpolation = new Interpolation();
  }
}
