import { advance, endingOf, playSteps, type Scenario, type Surprise } from "../../formats/scenario/index.ts";
import { createBattle, restoreBattle, type Battle, type BattleOptions } from "../../index.ts";
import type { SourceListener, ReplaySource } from "./replay-source.ts";

/** Ticks between keyframes, at first. When they pass KEYFRAME_BYTES, every other one is dropped. */
const FIRST_INTERVAL = 300;
const KEYFRAME_BYTES = 64 * 2 ** 20;

/** A scenario that keeps keyframes as it plays, so that it can go back. */
export class ScenarioSource implements ReplaySource {
  last: number;
  private battle: Battle;
  private keyframes: { tick: number; snapshot: Uint8Array }[] = [];
  private interval = FIRST_INTERVAL;

  constructor(
    private readonly scenario: Scenario,
    private readonly options: BattleOptions,
    private readonly listener: SourceListener,
  ) {
    this.battle = createBattle({ ...scenario.settings, ...options });
    this.last = scenario.end.ticks;
    listener.watch(this.battle);
    this.endTick(playSteps(scenario, this.battle));
  }

  advance(): void {
    this.endTick(advance(this.scenario, this.battle));
  }

  rewind(tick: number): void {
    const { battle } = this;
    const keyframe = this.keyframes.findLast((each) => each.tick <= tick) ?? this.keyframes[0];
    if (keyframe.tick <= battle.ticks && battle.ticks <= tick) return;
    this.battle = restoreBattle(keyframe.snapshot, this.options);
    this.listener.watch(this.battle);
    battle.stop();
  }

  private endTick(surprises: Surprise[]): void {
    const { ticks } = this.battle;
    if (endingOf(this.scenario, this.battle)) this.last = ticks;
    if (ticks >= (this.keyframes.at(-1)?.tick ?? -Infinity) + this.interval) this.keepKeyframe();
    for (const { message } of surprises) this.listener.onProblem(message);
  }

  private keepKeyframe(): void {
    this.keyframes.push({ tick: this.battle.ticks, snapshot: this.battle.snapshot() });
    if (this.keyframes.reduce((bytes, { snapshot }) => bytes + snapshot.length, 0) <= KEYFRAME_BYTES) return;
    this.keyframes = this.keyframes.filter((_, place) => place % 2 === 0);
    this.interval *= 2;
  }
}
