import { deflateSync, inflateSync } from "node:zlib";
import { decode, encode } from "@msgpack/msgpack";
import { Subject } from "rxjs";
import { createBattle, restoreBattle, type Battle, type BattleEvent, type Result } from "../../index.ts";
import { SIDES } from "../../model/captain.ts";
import { accept, refuse } from "../../model/result.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";
import type { RoomSettings } from "./room-options.ts";
import type { Place, Seat } from "./seats.ts";

type Checkpoint = { match: number; dueAt: number | null; sides: string[]; seats: Seat[]; battle: Uint8Array };

/** One battle after another for a room's seats. It knows no socket and no clock. */
export class Matches {
  /** By peer, in the order of their coming. */
  readonly seats = new Map<string, Seat>();
  /** Of whichever battle is running. */
  readonly events$ = new Subject<BattleEvent>();
  battle!: Battle;
  sides: string[] = [];
  match = 0;
  /** The tick at which the lobby ends or, once a match is decided, at which the next one opens. */
  private dueAt: number | null = null;
  /** The seats with no connection, and the ticks left to each. A spectator has no chart to count them. */
  private readonly away = new Map<string, number>();
  private farewell: unknown;

  constructor(
    private readonly settings: RoomSettings,
    private readonly room: string,
    checkpoint?: Uint8Array,
  ) {
    if (checkpoint) this.resume(decode(inflateSync(checkpoint)) as Checkpoint);
    else this.openNext();
  }

  /** Seconds. */
  get startsIn(): number | null {
    return this.dueAt === null ? null : (this.dueAt - this.battle.ticks) / this.battle.settings.tickRate;
  }

  /** Gives a newcomer a seat. */
  admit(seat: Seat): Result {
    const result = this.refuseSide(seat) ?? this.join(seat);
    if (result.ok) this.seats.set(seat.peer, seat);
    return result;
  }

  /** Moves a seat to a side, or to the spectators. */
  move(seat: Seat, { side, troop }: Place): Result {
    if (side === seat.side && troop === seat.troop) return accept();
    const refusal = this.refuseSide({ side });
    if (refusal) return refusal;
    const isChange = seat.side !== null && side !== null && troop === seat.troop;
    if (!isChange) {
      this.tell("leave", seat);
      seat.side = null;
    }
    const result = isChange ? this.battle.changeSide(seat.peer, side) : this.join({ ...seat, side, troop });
    if (result.ok) Object.assign(seat, { side, troop });
    return result;
  }

  drop(peer: string): void {
    this.away.set(peer, this.ticksIn(this.battle.settings.captain.graceSeconds));
    this.tell("disconnect", this.seats.get(peer));
  }

  welcomeBack(peer: string): void {
    if (this.away.delete(peer)) this.tell("reconnect", this.seats.get(peer));
  }

  remove(peer: string): void {
    const seat = this.seats.get(peer);
    this.seats.delete(peer);
    this.away.delete(peer);
    this.tell("leave", seat);
  }

  /** Runs a tick. It may replace `battle`. */
  step(): void {
    const { battle, settings } = this;
    if (settings.step) settings.step(battle);
    else battle.tick();
    for (const [peer, left] of this.away) {
      if (left <= 0) this.remove(peer);
      else this.away.set(peer, left - 1);
    }
    if (battle.state === "lobby") this.countDown();
    else if (this.isDue() || this.isKeepingPeopleOut()) this.openNext();
  }

  checkpoint(): Uint8Array {
    const { match, dueAt, sides, seats, battle } = this;
    const checkpoint: Checkpoint = {
      match,
      dueAt,
      sides,
      seats: [...seats.values()],
      battle: battle.snapshot(),
    };
    return deflateSync(encode(checkpoint, { ignoreUndefined: true }), { level: 1 });
  }

  stop(): void {
    const { farewell } = this;
    this.farewell = undefined;
    try {
      if (typeof farewell === "function") farewell();
    } finally {
      this.battle?.stop();
    }
  }

  /** The battle knows nothing of a seat that has no side. */
  private tell(type: "disconnect" | "reconnect" | "leave", seat: Seat | undefined): void {
    if (seat?.side) this.battle.request({ type, peer: seat.peer });
  }

  private ticksIn(seconds: number): number {
    return Math.round(seconds * this.battle.settings.tickRate);
  }

  private isDue(): boolean {
    return this.dueAt !== null && this.battle.ticks >= this.dueAt;
  }

  private countDown(): void {
    const ready = [...this.seats.values()].filter(
      ({ peer, isChoosing }) => !isChoosing && !this.away.has(peer),
    );
    if (ready.length < this.settings.quorum) this.dueAt = null;
    else this.dueAt ??= this.battle.ticks + this.ticksIn(this.settings.lobbySeconds);
    if (!this.isDue()) return;
    this.dueAt = null;
    this.battle.start();
  }

  /** Nobody waits for the end of a round that only the AI is playing. Looked at four times a second. */
  private isKeepingPeopleOut(): boolean {
    if (this.battle.ticks % Math.max(1, this.ticksIn(0.25)) !== 0) return false;
    const people = this.battle.peers().filter((peer) => !peer.ai);
    return people.length > 0 && people.every((peer) => peer.state === "spectating");
  }

  private refuseSide({ side }: Place): Result | undefined {
    if (side !== null && !this.sides.includes(side))
      return refuse("invalid", `side: ${quote(side)} is not known; ${suggest(side, this.sides)}`);
  }

  private join({ peer, side, troop, enlistment }: Seat): Result {
    if (side === null) return accept();
    const party = enlistment ?? this.settings.enlist?.({ peer, side });
    return this.battle.join({ ...party, peer, side, troop });
  }

  private openNext(): void {
    this.stop();
    const config = this.settings.battle;
    this.dueAt = null;
    this.adopt(createBattle({ ...config, seed: (config.seed ?? 1) + this.match++ }), false);
    const fielded = config.mode === "captain" ? [] : this.battle.squads().map((squad) => squad.side);
    this.sides = [...new Set(this.settings.sides ?? (fielded.length > 0 ? fielded : SIDES))];
    for (const seat of this.seats.values()) if (!this.join(seat).ok) seat.side = null;
    for (const peer of this.away.keys()) this.tell("disconnect", this.seats.get(peer));
  }

  private resume({ match, dueAt, sides, seats, battle }: Checkpoint): void {
    const { terrain, registry, inspect } = this.settings.battle;
    Object.assign(this, { match, dueAt, sides });
    this.adopt(restoreBattle(battle, { terrain, registry, inspect }), true);
    for (const seat of seats) {
      this.seats.set(seat.peer, seat);
      this.drop(seat.peer);
    }
  }

  private adopt(battle: Battle, resumed: boolean): void {
    this.battle = battle;
    battle.events$.subscribe((event) => {
      if (event.type === "peer.left" && this.away.has(event.peer)) this.remove(event.peer);
      if (decides(event, battle)) this.dueAt ??= battle.ticks + this.ticksIn(this.settings.intervalSeconds);
      this.events$.next(event);
    });
    this.farewell = this.settings.onBattle?.(battle, { room: this.room, match: this.match, resumed });
  }
}

/** Outside Captain mode, a battle is decided by the death that leaves one side alone on the field. */
function decides(event: BattleEvent, battle: Battle): boolean {
  if (battle.settings.mode === "captain") return event.type === "match.ended";
  if (event.type !== "unit.died") return false;
  const { sides } = battle.bulk.roster();
  return !sides.includes(event.last.side) && new Set(sides.filter((side) => side !== null)).size < 2;
}
