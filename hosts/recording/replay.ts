import { callHost, printFailureOf } from "../../formats/host-callback.ts";
import { describeDifference } from "../../formats/recording/difference.ts";
import type { Frame } from "../../formats/recording/frames.ts";
import { playRecorded, type Divergence } from "../../formats/recording/play.ts";
import type { Recording } from "../../formats/recording/recording.ts";
import { gridTerrain, InputError, restoreBattle, type Battle, type BattleOptions } from "../../index.ts";

/** What `restoreBattle` needs for a recording's battle: its map, and the registry with every driver turned off. */
export function replayOptions(recording: Recording, options: BattleOptions = {}): BattleOptions {
  const { grid, drivers } = recording;
  const { rows, ...placing } = grid ?? {};
  const names = [...drivers, ...Object.keys(options.registry?.drivers ?? {})];
  const idle = { apply: () => undefined };
  return {
    ...options,
    terrain: options.terrain ?? (rows && gridTerrain(rows, placing)),
    registry: { ...options.registry, drivers: Object.fromEntries(names.map((name) => [name, idle])) },
  };
}

/** Runs a recording again, and checks its hashes on the way. */
export class Replay {
  /** At its tick, with that tick's requests made. A seek, or a keyframe of an older recording, replaces it. */
  battle!: Battle;
  /** The earliest tick at which the replay has been seen to differ. */
  divergence: Divergence | undefined;
  private readonly options: BattleOptions;

  /** `watch` is given each new battle before anything happens in it. If it fails, that is printed. */
  constructor(
    readonly recording: Recording,
    options: BattleOptions = {},
    private readonly watch: (battle: Battle) => void = () => undefined,
  ) {
    this.options = replayOptions(recording, options);
    this.restore(recording.opening);
  }

  /** Runs one tick and makes its requests. False once there is no tick left. */
  advance(): boolean {
    const { ticks } = this.battle;
    if (ticks < this.recording.lastTick) this.battle.tick();
    if (this.battle.ticks === ticks) return false;
    this.play();
    const keyframe = this.recording.isOlder && this.keyframeFor(this.battle.ticks);
    if (keyframe && keyframe.tick === this.battle.ticks) this.restore(keyframe);
    return true;
  }

  /** Goes to any tick of the recording, from the keyframe before it if that is nearer. */
  seek(tick: number): void {
    if (!Number.isInteger(tick)) throw new InputError("seek(tick): tick must be a whole number");
    const keyframe = this.keyframeFor(tick);
    if (tick < this.battle.ticks || keyframe.tick > this.battle.ticks) this.restore(keyframe);
    while (this.battle.ticks < tick && this.advance());
  }

  /** Runs on to the next keyframe, and names the first value that differs from it. */
  compareAtKeyframe(): string | undefined {
    const keyframe = this.recording.index.firstFrom("keyframe", this.battle.ticks);
    if (!keyframe) return undefined;
    // The keyframe may lie between two requests of its tick, so it is brought to the end of that tick too.
    const recorded = restoreBattle(this.recording.index.bodyOf(keyframe), this.options);
    playRecorded(this.recording, recorded, keyframe);
    while (this.battle.ticks < keyframe.tick && this.advance());
    const difference = describeDifference(recorded.snapshot(), this.battle.snapshot());
    recorded.stop();
    return difference && `at tick ${keyframe.tick}, ${difference}`;
  }

  private keyframeFor(tick: number): Frame {
    return this.recording.index.lastUpTo("keyframe", tick) ?? this.recording.opening;
  }

  private restore(keyframe: Frame): void {
    const battle = restoreBattle(this.recording.index.bodyOf(keyframe), this.options);
    if (battle.ticks !== keyframe.tick)
      throw new InputError("The recording is damaged: a keyframe is out of place");
    this.battle?.stop();
    this.battle = battle;
    callHost(() => this.watch(battle), printFailureOf("The replay's watch"));
    this.play(keyframe);
  }

  private play(after?: Frame): void {
    const divergence = playRecorded(this.recording, this.battle, after);
    if (divergence && divergence.tick < (this.divergence?.tick ?? Infinity)) this.divergence = divergence;
  }
}
