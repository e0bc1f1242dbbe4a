import type { Battle, BattleEvent, Result } from "../../../index.ts";
import type { RoomEvent } from "../../../machines/room.ts";
import { SIDES } from "../../../model/captain.ts";
import { accept, refuse } from "../../../model/result.ts";
import { suggest } from "../../../model/spelling.ts";
import { quote } from "../../../model/text.ts";
import type { RoomCheckpoint } from "./checkpoint.ts";
import { hookFailed, refusePromise } from "./hooks.ts";
import { LeftParties } from "./left-parties.ts";
import type { Identity, RoomSettings } from "./room-options.ts";
import type { Seat, SideChoice } from "./seats.ts";
import { SidesShown } from "./sides-shown.ts";

/** What the seats need of their room. */
type SeatedRoom = {
  readonly id: string;
  readonly battle: Battle;
  readonly ticks: number;
  readonly isDecided: boolean;
  isAbsent(peer: string): boolean;
  send(event: RoomEvent): void;
};

/** `sessionId` is the peer's id if nothing else gives one. */
type Newcomer = SideChoice & {
  identity: Identity;
  sessionId: string;
  name?: string;
  choosing?: boolean;
  digest: string;
  address: string;
};

/** A room's seats. It keeps the battle's peers in step with them. */
export class Seating {
  /** By peer, in the order of their coming. */
  readonly seats = new Map<string, Seat>();
  sides: string[] = [];
  parties = new LeftParties();
  shown = new SidesShown();
  /** The room's tick at which each seat was taken, in this process. */
  private readonly takenAt = new WeakMap<Seat, number>();

  constructor(
    private readonly settings: RoomSettings,
    private readonly room: SeatedRoom,
  ) {}

  admit({ identity, sessionId, name, choosing, ...rest }: Newcomer): Result<{ seat: Seat }> {
    const { seats, settings, room } = this;
    if (identity.peer !== undefined && seats.has(identity.peer))
      return refuse("notOwner", `${quote(identity.peer)} already has a seat; come back with its ticket`);
    room.send({ type: "NEWCOMER" });
    if (seats.size >= settings.seats)
      return refuse("overCapacity", `the room's ${settings.seats} seats are taken`);
    const { enlistment } = identity;
    const peer = identity.peer ?? this.parties.peerFor(rest.address, enlistment, seats) ?? sessionId;
    const seat: Seat = {
      ...rest,
      peer,
      name: identity.name ?? name ?? peer,
      isNamedByHost: identity.name !== undefined,
      isAnonymous: identity.peer === undefined,
      isChoosing: choosing,
      enlistment,
    };
    // The id of one who has left may go to a stranger.
    if (seat.isAnonymous) this.shown.forget(peer);
    const result = this.refuseChoice(peer, seat) ?? this.join(seat);
    if (!result.ok) return result;
    seats.set(peer, seat);
    this.takenAt.set(seat, room.ticks);
    this.countReady();
    return { ok: true, seat };
  }

  /** Gives a seat back to the holder of its token. */
  reclaim(digest: string, { peer }: Identity): Result<{ seat: Seat }> {
    const seat = [...this.seats.values()].find((held) => held.digest === digest);
    if (!seat || (peer ?? seat.peer) !== seat.peer)
      return refuse("unknown", "the ticket is not known here, or its seat has been given up; join again");
    if (this.room.isAbsent(seat.peer)) this.tellBattle("reconnect", seat);
    this.room.send({ type: "ABSENCE_ENDED", peer: seat.peer });
    this.countReady();
    return { ok: true, seat };
  }

  /** Moves a seat to a side, or to the spectators. Its peer's id stays the same. */
  move(seat: Seat, choice: SideChoice): Result {
    const result = this.refuseChoice(seat.peer, choice) ?? this.changeSide(seat, choice);
    if (result.ok) seat.isChoosing = false;
    this.countReady();
    return result;
  }

  drop(seat: Seat): void {
    const { ticks, battle } = this.room;
    // One who has had a seat for longer than the grace period is a player, and is not counted against an address.
    const seconds = (ticks - (this.takenAt.get(seat) ?? -Infinity)) / battle.settings.tickRate;
    const address = seconds < battle.settings.captain.graceSeconds ? seat.address : undefined;
    this.room.send({ type: "DROPPED", peer: seat.peer, address: address ?? null });
    this.tellBattle("disconnect", seat);
    this.countReady();
  }

  remove(peer: string): void {
    this.room.send({ type: "ABSENCE_ENDED", peer });
    this.tellBattle("leave", this.seats.get(peer));
    this.seats.delete(peer);
    this.countReady();
  }

  onPeerLeft({ peer, last }: Extract<BattleEvent, { type: "peer.left" }>): void {
    const { mode, captain } = this.room.battle.settings;
    // A captain's place, and that of a player who has fallen, go only to the address that they were left from.
    if (mode === "enlisted") this.parties.add(this.seats.get(peer), last.unit !== null);
    else if (mode === "captain" && captain.aiCaptains) this.parties.add(this.seats.get(peer), false);
    if (this.room.isAbsent(peer)) this.remove(peer);
  }

  /** Joins every seat to a new battle. */
  joinAll(): void {
    const { battle } = this.room;
    const fielded = battle.settings.mode === "captain" ? [] : battle.squads().map((squad) => squad.side);
    this.sides = [...new Set(this.settings.sides ?? (fielded.length > 0 ? fielded : SIDES))];
    this.parties = new LeftParties();
    this.shown = new SidesShown();
    for (const seat of this.seats.values()) if (!this.join(seat).ok) seat.side = null;
    for (const seat of this.seats.values())
      if (this.room.isAbsent(seat.peer)) this.tellBattle("disconnect", seat);
  }

  /** Every seat of a resumed room waits for its player. */
  restore({ sides, seats, parties, sidesShown }: RoomCheckpoint): void {
    this.sides = sides;
    this.parties = new LeftParties(parties);
    this.shown = new SidesShown(sidesShown);
    for (const seat of seats) {
      this.seats.set(seat.peer, seat);
      this.drop(seat);
    }
  }

  countReady(): void {
    const { room, seats } = this;
    const ready = [...seats.values()].filter(({ peer, isChoosing }) => !isChoosing && !room.isAbsent(peer));
    room.send({ type: "HEADCOUNT", ready: ready.length });
  }

  private changeSide(seat: Seat, { side, troop }: SideChoice): Result {
    if (side === seat.side && troop === seat.troop) return accept();
    const isChange = seat.side !== null && side !== null && troop === seat.troop;
    if (!isChange) {
      this.tellBattle("leave", seat);
      seat.side = null;
    }
    const result = isChange
      ? this.room.battle.changeSide(seat.peer, side)
      : this.join({ ...seat, side, troop });
    if (result.ok) Object.assign(seat, { side, troop });
    return result;
  }

  /** The battle knows nothing of a seat that has no side. */
  private tellBattle(type: "disconnect" | "reconnect" | "leave", seat: Seat | undefined): void {
    if (seat?.side) this.room.battle.request({ type, peer: seat.peer });
  }

  private refuseChoice(peer: string, { side, troop }: SideChoice): Result | undefined {
    const { troops } = this.settings;
    if (side !== null && !this.sides.includes(side))
      return refuse("invalid", `side: ${quote(side)} is not known; ${suggest(side, this.sides)}`);
    if (troop !== undefined && !troops.includes(troop)) {
      const advice = troops.length > 0 ? suggest(troop, troops) : "leave it out";
      return refuse("invalid", `troop: ${quote(troop)} is not one that this room offers; ${advice}`);
    }
    return this.room.isDecided ? undefined : this.shown.refuse(peer, side);
  }

  private join({ peer, side, troop, enlistment }: Seat): Result {
    if (side === null) return accept();
    const { enlist, log } = this.settings;
    let party = enlistment;
    try {
      party ??= refusePromise("enlist", enlist?.({ peer, side }), "look the player up in authenticate");
    } catch (err) {
      log.error({ room: this.room.id, peer, err }, "enlist failed");
      return hookFailed("enlist");
    }
    return this.room.battle.join({ ...party, peer, side, troop });
  }
}
