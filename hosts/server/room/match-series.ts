import { deflateSync, inflateSync } from "node:zlib";
import { decode, encode } from "@msgpack/msgpack";
import { createBattle, restoreBattle, type Battle, type BattleEvent, type Result } from "../../../index.ts";
import { SIDES } from "../../../model/captain.ts";
import { accept, refuse } from "../../../model/result.ts";
import { suggest } from "../../../model/spelling.ts";
import { quote } from "../../../model/text.ts";
import { awaitHook, hookFailed, isPromise, refusePromise } from "./hooks.ts";
import { LeftParties, type LeftParty } from "./left-parties.ts";
import type { PlayerEnlistment, RoomSettings } from "./room-options.ts";
import type { SideChoice, Seat } from "./seats.ts";

/** Absent seats that one address may hold in a room. */
const ABSENT_SEATS = 4;

type Checkpoint = {
  match: number;
  dueAt: number | null;
  sides: string[];
  seats: Seat[];
  parties?: LeftParty[];
  battle: Uint8Array;
};

type Listeners = {
  /** Of whichever battle is running. */
  onEvent(event: BattleEvent, battle: Battle): void;
  /** A promise from `onBattle` was rejected. */
  onError(error: unknown): void;
};

/** One battle after another for a room's seats. It knows no socket and no clock. */
export class MatchSeries {
  /** By peer, in the order of their coming. */
  readonly seats = new Map<string, Seat>();
  battle!: Battle;
  sides: string[] = [];
  match = 0;
  /** Set while the battle waits for a promise from `onBattle`. It is never rejected. */
  opening: Promise<void> | undefined;
  /** The tick at which the lobby ends or, once a match is decided, at which the next one opens. */
  private dueAt: number | null = null;
  /** The seats with no connection, and the ticks left to each. A spectator has no chart to count them. */
  private readonly away = new Map<string, { left: number; address?: string }>();
  /** The room's tick at which each seat was taken. */
  private readonly connectedAt = new WeakMap<Seat, number>();
  private ticks = 0;
  private parties = new LeftParties();
  private cleanup: unknown;
  private isClosed = false;

  constructor(
    private readonly settings: RoomSettings,
    private readonly room: string,
    private readonly listeners: Listeners,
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
    this.connectedAt.set(seat, this.ticks);
    return result;
  }

  /** Moves a seat to a side, or to the spectators. */
  move(seat: Seat, { side, troop }: SideChoice): Result {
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
    const seat = this.seats.get(peer);
    const left = this.ticksIn(this.battle.settings.captain.graceSeconds);
    // A seat that was in use for as long as it may be kept is a player's, and is not counted against its address.
    const isBrief = seat && this.ticks - (this.connectedAt.get(seat) ?? -Infinity) < left;
    this.away.set(peer, { left, address: isBrief ? seat.address : undefined });
    this.tell("disconnect", seat);
  }

  reconnect(peer: string): void {
    if (this.away.delete(peer)) this.tell("reconnect", this.seats.get(peer));
  }

  /** The absent seats past each address's share. They are given up when a newcomer comes. */
  surplusSeats(): string[] {
    const share = Math.min(ABSENT_SEATS, Math.ceil(this.settings.seats / 2));
    const absent = [...this.away].filter(([, { address }]) => address !== undefined);
    const counts = new Map<string | undefined, number>();
    return absent.reverse().flatMap(([peer, { address }]) => {
      const count = (counts.get(address) ?? 0) + 1;
      counts.set(address, count);
      return count > share ? [peer] : [];
    });
  }

  /** The id under which an anonymous newcomer takes over a party that was left on the field, if there is one. */
  abandonedPeer(address: string, enlistment: PlayerEnlistment | undefined): string | undefined {
    return this.parties.peerFor(address, enlistment, this.seats);
  }

  remove(peer: string): void {
    const seat = this.seats.get(peer);
    this.away.delete(peer);
    this.tell("leave", seat);
    this.seats.delete(peer);
  }

  /** Runs a tick. It may replace `battle`. */
  step(): void {
    const { battle, settings } = this;
    if (this.opening) return;
    if (settings.step) refusePromise("step", settings.step(battle), "make it a plain function");
    else battle.tick();
    this.ticks++;
    for (const [peer, absence] of this.away) if (absence.left-- <= 0) this.remove(peer);
    if (battle.state === "lobby") this.countDown();
    else if (this.isDue() || this.isEveryoneWaiting()) this.openNext();
  }

  checkpoint(): Uint8Array {
    const { match, dueAt, sides, seats, battle } = this;
    const checkpoint: Checkpoint = {
      match,
      dueAt,
      sides,
      seats: [...seats.values()],
      parties: this.parties.save(),
      battle: battle.snapshot(),
    };
    return deflateSync(encode(checkpoint, { ignoreUndefined: true }), { level: 1 });
  }

  /** Ends the last battle. It resolves when the host has finished with it, and is never rejected. */
  stop(): Promise<void> {
    this.isClosed = true;
    return this.endBattle();
  }

  private async endBattle(): Promise<void> {
    const { cleanup, battle } = this;
    this.cleanup = undefined;
    const hook = "the function that onBattle returned";
    const run = async (): Promise<unknown> => typeof cleanup === "function" && awaitHook(hook, cleanup());
    const finished = run().catch((err) =>
      this.settings.log.error({ room: this.room, err }, `${hook} failed`),
    );
    battle?.stop();
    await finished;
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
  private isEveryoneWaiting(): boolean {
    if (this.battle.ticks % Math.max(1, this.ticksIn(0.25)) !== 0) return false;
    const people = this.battle.peers().filter((peer) => !peer.ai);
    return people.length > 0 && people.every((peer) => peer.state === "spectating");
  }

  private refuseSide({ side }: SideChoice): Result | undefined {
    if (side !== null && !this.sides.includes(side))
      return refuse("invalid", `side: ${quote(side)} is not known; ${suggest(side, this.sides)}`);
  }

  private join({ peer, side, troop, enlistment }: Seat): Result {
    if (side === null) return accept();
    const { enlist, log } = this.settings;
    let party = enlistment;
    try {
      party ??= refusePromise("enlist", enlist?.({ peer, side }), "look the player up in authenticate");
    } catch (err) {
      log.error({ room: this.room, peer, err }, "enlist failed");
      return hookFailed("enlist");
    }
    return this.battle.join({ ...party, peer, side, troop });
  }

  private openNext(): void {
    void this.endBattle();
    const config = this.settings.battle;
    this.dueAt = null;
    this.parties = new LeftParties();
    this.adopt(createBattle({ ...config, seed: (config.seed ?? 1) + this.match++ }), false, () => {
      const fielded = config.mode === "captain" ? [] : this.battle.squads().map((squad) => squad.side);
      this.sides = [...new Set(this.settings.sides ?? (fielded.length > 0 ? fielded : SIDES))];
      for (const seat of this.seats.values()) if (!this.join(seat).ok) seat.side = null;
      for (const peer of this.away.keys()) this.tell("disconnect", this.seats.get(peer));
    });
  }

  private resume({ match, dueAt, sides, seats, parties, battle }: Checkpoint): void {
    const { terrain, registry, inspect } = this.settings.battle;
    Object.assign(this, { match, dueAt, sides });
    this.parties = new LeftParties(parties);
    this.adopt(restoreBattle(battle, { terrain, registry, inspect }), true, () => {
      for (const seat of seats) {
        this.seats.set(seat.peer, seat);
        this.drop(seat.peer);
      }
    });
  }

  private adopt(battle: Battle, resumed: boolean, seatPlayers: () => void): void {
    const { settings, room, listeners } = this;
    this.battle = battle;
    battle.events$.subscribe((event) => {
      if (event.type === "log" && event.level === "error")
        settings.log.error({ room, channel: event.channel, tick: event.tick }, event.message);
      if (event.type === "peer.left") this.parties.add(this.seats.get(event.peer), event.last, battle);
      if (event.type === "peer.left" && this.away.has(event.peer)) this.remove(event.peer);
      if (decides(event, battle)) this.dueAt ??= battle.ticks + this.ticksIn(settings.intervalSeconds);
      listeners.onEvent(event, battle);
    });
    const finish = (cleanup: unknown): void => {
      this.opening = undefined;
      this.cleanup = cleanup;
      if (this.isClosed) void this.endBattle();
      else seatPlayers();
    };
    const returned = settings.onBattle?.(battle, { room, match: this.match, resumed });
    if (isPromise(returned))
      this.opening = awaitHook("onBattle", returned).then(finish).catch(listeners.onError);
    else finish(returned);
  }
}

/** Outside Captain mode, a battle is decided by the death that leaves one side alone on the field. */
function decides(event: BattleEvent, battle: Battle): boolean {
  if (battle.settings.mode === "captain") return event.type === "match.ended";
  if (event.type !== "unit.died") return false;
  const { sides } = battle.bulk.roster();
  return !sides.includes(event.last.side) && new Set(sides.filter((side) => side !== null)).size < 2;
}
