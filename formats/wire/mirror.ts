import { InputError } from "../../model/input-error.ts";
import type { Vec } from "../../model/vec.ts";
import {
  BEARINGS,
  unpackFrame,
  type Body,
  type SeenPeer,
  type SeenSquad,
  type SquadOrders,
  type Status,
} from "./frame.ts";
import { Playback } from "./playback.ts";
import { applyChanges } from "./table.ts";
import { Track } from "./track.ts";

/** A unit as a client knows it. `intent` is where it means to stand, known only to its own side. */
export type SeenUnit = Body & {
  squad: string | null;
  owner: string | null;
  position: Vec;
  facing: Vec;
  intent: Vec | null;
};

const FACINGS = Array.from({ length: BEARINGS }, (_, bearing) => {
  const angle = (2 * Math.PI * bearing) / BEARINGS;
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

  private readonly bodies = new Map<number, Body>();
  private squadOfUnit = new Map<string, SeenSquad>();
  private bearings: number[] = [];
  private positions = new Track();
  private intents = new Track();
  private playback = new Playback();

  /** Takes the next frame. `now` is in milliseconds, on the clock that `units` is given. */
  apply(frame: Uint8Array, now = performance.now()): void {
    const { isKey, common, secret } = unpackFrame(frame);
    const [tick, rows, positions, bearings, bodies, squads, peers, status] = common;
    if (isKey) this.clear();
    this.status = status ?? this.status;
    if (!this.status)
      throw new InputError("a mirror needs every frame from one viewer, starting with the first");
    this.tick = tick;
    this.positions.reckon(rows);
    this.positions.correct(positions);
    for (let next = 0, row = 0; next < bearings.length; next += 2) {
      this.bearings[(row += bearings[next])] = bearings[next + 1];
    }
    const newcomers = bodies
      .filter(([row, body]) => body?.id !== this.bodies.get(row)?.id)
      .map(([row]) => row);
    applyChanges(this.bodies, bodies);
    applyChanges(this.squads, squads);
    applyChanges(this.peers, peers);
    if (isKey || squads.length > 0) this.indexMembers();
    if (secret) {
      this.intents.reckon(rows);
      this.intents.correct(secret[0]);
      applyChanges(this.orders, secret[1]);
    }
    this.playback.add(this.positions, rows, newcomers, (1000 * tick) / this.status.tickRate, now);
  }

  /** Every unit at the latest frame; or, given `performance.now()`, gliding between frames a little behind it. */
  units(now?: number): SeenUnit[] {
    const positionAt = this.playback.at(now);
    return Array.from(this.bodies, ([row, { id, side, troop, radius, mounted }]) => {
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
    for (const table of [this.bodies, this.squads, this.orders, this.peers]) table.clear();
    this.bearings = [];
    this.positions = new Track();
    this.intents = new Track();
    this.playback = new Playback();
  }
}
