import { createBattle, restoreBattle, type Battle, type BattleEvent } from "../../../index.ts";
import { roomMachine, surplusSeats, type RoomEffect, type RoomEvent } from "../../../machines/room.ts";
import { ChartRunner } from "../../chart-runner.ts";
import { isPromise } from "../../../model/host-code.ts";
import { decodeCheckpoint, encodeCheckpoint, type RoomCheckpoint } from "./checkpoint.ts";
import { awaitHook, refusePromise } from "./hooks.ts";
import { Outcome } from "./outcome.ts";
import type { RoomSettings } from "./room-options.ts";
import { Seating } from "./seating.ts";

/** Absent seats that one address may keep in a room, unless that is over half of it. */
const SEATS_PER_ADDRESS = 4;

export type MatchListeners = {
  /** Of whichever battle is running. */
  onEvent(event: BattleEvent): void;
  onClose(code: "ended" | "moved", reason: string): void;
};

/** Runs the room's chart, and through it one battle after another. It knows no socket and no clock. */
export class MatchSeries {
  readonly seating: Seating;
  /** This and its outcome are there once `start` has returned, unless the room has closed. */
  battle!: Battle;
  outcome!: Outcome;
  match = 0;
  /** Since this process opened the room. */
  ticks = 0;
  /** Resolves when the host has finished with every battle that has ended. It is never rejected. */
  cleanedUp: Promise<unknown> = Promise.resolve();
  private readonly chart: ChartRunner<typeof roomMachine>;
  /** What `onBattle` returned. */
  private cleanup: unknown;

  constructor(
    private readonly settings: RoomSettings,
    readonly id: string,
    private readonly listeners: MatchListeners,
    private resumeFrom?: Uint8Array,
  ) {
    const { tickRate, captain } = settings.battleSettings;
    const input = {
      quorum: settings.quorum,
      lobbyTicks: Math.round(settings.lobbySeconds * tickRate),
      intervalTicks: Math.round(settings.intervalSeconds * tickRate),
      graceTicks: Math.round(captain.graceSeconds * tickRate),
      seatsPerAddress: Math.min(SEATS_PER_ADDRESS, Math.ceil(settings.seats / 2)),
      isInCluster: settings.cluster !== undefined,
    };
    this.chart = new ChartRunner(roomMachine, input, (effect) => this.perform(effect));
    this.seating = new Seating(settings, this);
  }

  get isOpening(): boolean {
    return this.chart.snapshot.matches({ running: "opening" });
  }

  get isDecided(): boolean {
    return this.chart.snapshot.matches({ running: { match: "interval" } });
  }

  get isClosed(): boolean {
    return this.chart.isDone;
  }

  get hasMoved(): boolean {
    return this.chart.snapshot.matches("moved");
  }

  get hasFreeSeat(): boolean {
    const { context } = this.chart.snapshot;
    return this.seating.seats.size < this.settings.seats || surplusSeats(context).length > 0;
  }

  /** Seconds until this match starts, or the next one opens. */
  get startsIn(): number | null {
    const left = this.ticksLeft;
    return left === null ? null : left / this.battle.settings.tickRate;
  }

  private get ticksLeft(): number | null {
    const due = this.chart.snapshot.context.deadlines.TIME_UP ?? null;
    return due === null ? null : due - this.ticks;
  }

  start(): void {
    this.guard(() => this.chart.start());
  }

  /** Resolves once the room is not waiting for `onBattle`. */
  opened(): Promise<void> {
    return this.chart.until((state) => !state.matches({ running: "opening" }));
  }

  isAbsent(peer: string): boolean {
    return this.chart.snapshot.context.absent.some((absence) => absence.peer === peer);
  }

  send(event: RoomEvent): void {
    this.chart.send({ ...event, tick: this.ticks });
  }

  /** Does nothing once the room has closed. An error ends this room, and no other. */
  guard<Value>(work: () => Value): Value | undefined {
    try {
      return this.isClosed ? undefined : work();
    } catch (error) {
      this.fail(error);
    }
  }

  /** Runs a tick. It may replace `battle`. */
  step(): void {
    if (this.isOpening) return;
    const { battle, settings, chart } = this;
    if (settings.step) refusePromise("step", settings.step(battle), "make it a plain function");
    else battle.tick();
    this.ticks++;
    if (chart.snapshot.context.absent[0]?.until <= this.ticks) this.send({ type: "GRACE_OVER" });
    this.checkStarted();
    if ((this.ticksLeft ?? Infinity) <= 0) this.send({ type: "TIME_UP" });
    else if (isOnlyAiPlaying(battle)) this.send({ type: "ONLY_AI_PLAYS" });
  }

  /** A battle that the host is still setting up is not saved. */
  checkpoint(): Uint8Array | undefined {
    if (this.isOpening) return undefined;
    const { match, battle, seating, ticksLeft } = this;
    return encodeCheckpoint({
      match,
      dueAt: ticksLeft === null ? null : battle.ticks + ticksLeft,
      sides: seating.sides,
      seats: [...seating.seats.values()],
      parties: seating.parties.save(),
      outcome: this.outcome.save(),
      sidesShown: seating.shown.save(),
      battle: battle.snapshot(),
    });
  }

  private perform(effect: RoomEffect): void {
    switch (effect.type) {
      case "openMatch":
        return this.openMatch();
      case "startBattle":
        return void this.battle.start();
      case "freeSeats":
        return effect.peers.forEach((peer) => this.seating.remove(peer));
      case "close":
        this.listeners.onClose(effect.code, effect.reason);
        return this.endBattle();
    }
  }

  private fail(error: unknown): void {
    this.settings.metrics.failedRooms++;
    this.settings.log.error({ room: this.id, err: error }, "room failed");
    this.send({ type: "FAILED" });
  }

  private checkStarted(): void {
    if (this.battle.state !== "lobby" && this.chart.snapshot.matches({ running: "lobby" }))
      this.send({ type: "HOST_STARTED" });
  }

  private openMatch(): void {
    this.endBattle();
    const saved = this.resumeFrom && decodeCheckpoint(this.resumeFrom);
    this.resumeFrom = undefined;
    this.match = saved?.match ?? this.match + 1;
    const { terrain, registry, inspect, seed = 1 } = this.settings.battle;
    this.battle = saved
      ? restoreBattle(saved.battle, { terrain, registry, inspect })
      : createBattle({ ...this.settings.battle, seed: seed + this.match - 1 });
    this.outcome = new Outcome(this.battle, saved?.outcome);
    this.battle.on("log", ({ level, channel, tick, message }) => {
      if (level === "error") this.settings.log.error({ room: this.id, channel, tick }, message);
    });
    this.battle.events$.subscribe((event) => this.guard(() => this.onEvent(event)));
    const info = { room: this.id, match: this.match, resumed: saved !== undefined };
    const returned = this.settings.onBattle?.(this.battle, info);
    if (!isPromise(returned)) return this.finishOpening(returned, saved);
    awaitHook("onBattle", returned)
      .then((cleanup) => this.finishOpening(cleanup, saved))
      .catch((error) => this.fail(error));
  }

  private finishOpening(cleanup: unknown, saved: RoomCheckpoint | undefined): void {
    this.cleanup = cleanup;
    if (this.isClosed) return this.endBattle();
    const { battle, seating } = this;
    if (saved) seating.restore(saved);
    else seating.joinAll();
    const dueAt = saved?.dueAt ?? null;
    const intervalLeft = dueAt === null ? null : dueAt - battle.ticks;
    this.send({ type: "OPENED", isInLobby: battle.state === "lobby", intervalLeft });
    // The host may have played a short match to its end in `onBattle`.
    if (battle.state === "ended") this.send({ type: "DECIDED" });
    seating.countReady();
  }

  private onEvent(event: BattleEvent): void {
    if (event.type === "peer.left") this.seating.onPeerLeft(event);
    if (this.outcome.hear(event)) {
      this.checkStarted();
      this.send({ type: "DECIDED" });
    }
    this.listeners.onEvent(event);
  }

  private endBattle(): void {
    const { cleanup, settings, id: room } = this;
    this.cleanup = undefined;
    const hook = "the function that onBattle returned";
    const run = async (): Promise<unknown> => typeof cleanup === "function" && awaitHook(hook, cleanup());
    const finished = run().catch((err) => settings.log.error({ room, err }, `${hook} failed`));
    this.cleanedUp = this.cleanedUp.then(() => finished);
    try {
      this.battle?.stop();
    } catch (err) {
      // This also runs for a room that has failed, whose battle may be broken.
      settings.log.error({ room, err }, "battle failed to stop");
    }
  }
}

/** Whether every person on a side is waiting for a place. It is checked four times a second. */
function isOnlyAiPlaying(battle: Battle): boolean {
  if (battle.ticks % Math.max(1, Math.round(battle.settings.tickRate / 4)) !== 0) return false;
  const people = battle.peers().filter((peer) => !peer.ai);
  return people.length > 0 && people.every((peer) => peer.state === "spectating");
}
