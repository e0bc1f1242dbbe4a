import { InputError } from "../../model/input-error.ts";
import type { Vec } from "../../model/vec.ts";
import { ReckonedPoints } from "./dead-reckoning.ts";
import {
  FACING_STEPS,
  unpackFrame,
  type UnitInfo,
  type SeenPeer,
  type SeenSquad,
  type SquadOrders,
  type Status,
} from "./frame.ts";
import { Interpolation } from "./interpolation.ts";
import { applyChanges } from "./map-changes.ts";

/** A unit as a client knows it. `intent` is where it means to stand, known only to its own side. */
export type SeenUnit = UnitInfo & {
  squad: string | null;
  owner: string | null;
  position: Vec;
  facing: Vec;
  intent: Vec | null;
};

const FACINGS = Array.from({ length: FACING_STEPS }, (_, bearing) => {
  const angle = (2 * Math.PI * bearing) / FACING_STEPS;
  return { x: Math.cos(angle), y: Math.sin(angle) };
});

/** A client's copy of a battle, kept up to date by a feed's frames. */
export class Mirror {
  /** The tick of the latest frame. */
  tick = 0;
  /** Null until the first frame. */
  status: Status | null = null;
  /** Every squad, by id. */
  readonly squads = new Map<string, SeenSquad>();
  /** The orders of the viewer's own side, by squad. */
  readonly orders = new Map<string, SquadOrders>();
  /** Every peer, by id. */
  readonly peers = new Map<string, SeenPeer>();

  private readonly unitInfo = new Map<number, UnitInfo>();
  private squadOfUnit = new Map<string, SeenSquad>();
  private bearings: number[] = [];
  private positions = new ReckonedPoints();
  private intents = new ReckonedPoints();
  private interpolation = new Interpolation();

  /** Takes the next frame. `now` is in milliseconds, on the clock that `units` is given. */
  apply(frame: Uint8Array, now = performance.now()): void {
    const { isKey, publicPart, sidePart } = unpackFrame(frame);
    const [tick, rows, positions, bearings, unitInfo, squads, peers, status] = publicPart;
    if (isKey) this.clear();
    this.status = status ?? this.status;
    if (!this.status)
      throw new InputError("a mirror needs every frame from one viewer, starting with the first");
    this.tick = tick;
    this.positions.advance(rows);
    this.positions.correct(positions);
    for (let next = 0, row = 0; next < bearings.length; next += 2) {
      this.bearings[(row += bearings[next])] = bearings[next + 1];
    }
    const newcomers = unitInfo
      .filter(([row, body]) => body?.id !== this.unitInfo.get(row)?.id)
      .map(([row]) => row);
    applyChanges(this.unitInfo, unitInfo);
    applyChanges(this.squads, squads);
    applyChanges(this.peers, peers);
    if (isKey || squads.length > 0) this.indexMembers();
    if (sidePart) {
      this.intents.advance(rows);
      this.intents.correct(sidePart[0]);
      applyChanges(this.orders, sidePart[1]);
    }
    this.interpolation.add(this.positions, rows, newcomers, (1000 * tick) / this.status.tickRate, now);
  }

  /** Every unit at the latest frame; or, given `performance.now()`, interpolated between frames a little behind it. */
  units(now?: number): SeenUnit[] {
    const positionAt = this.interpolation.at(now);
    return Array.from(this.unitInfo, ([row, { id, side, troop, radius, mounted }]) => {
      const squad = this.squadOfUnit.get(id);
      return {
        id,
        side: squad?.side ?? side,
        troop,
        radius,
        mounted,
        squad: squad?.id ?? null,
        owner: squad?.owner ?? null,
        position: positionAt(row),
        facing: { ...FACINGS[this.bearings[row] ?? 0] },
        intent: this.intents.pointAt(row),
      };
    });
  }

  private indexMembers(): void {
    this.squadOfUnit = new Map();
    for (const squad of this.squads.values())
      for (const unit of squad.members) this.squadOfUnit.set(unit, squad);
  }

  private clear(): void {
    for (const table of [this.unitInfo, this.squads, this.orders, this.peers]) table.clear();
    this.bearings = [];
    this.positions = new ReckonedPoints();
    this.intents = new ReckonedPoints();
    this.interpolation = new Interpolation();
  }
}
