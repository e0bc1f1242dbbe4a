import { join } from "node:path";
import type { Battle } from "../../../index.ts";
import { recordToFile } from "../../node/index.ts";
import type { Log, MatchInfo } from "../index.ts";

/** Records each match to a file of its own. If one cannot be written, the match goes on without it. */
export class MatchRecorder {
  private readonly unrecorded = new Set<Battle>();
  private hasLastFailed = false;

  constructor(
    private readonly folder: string,
    private readonly log: Log,
  ) {}

  /** True from a failure until a later match is being recorded, and no running one is not. */
  get isFailing(): boolean {
    return this.hasLastFailed || this.unrecorded.size > 0;
  }

  record(battle: Battle, { room, match, resumed }: MatchInfo): void {
    const onError = (error: unknown): void => {
      this.log.error({ room, match, err: error }, "recording failed; the match goes on unrecorded");
      this.hasLastFailed = true;
      this.unrecorded.add(battle);
      battle.ticks$.subscribe({ complete: () => this.unrecorded.delete(battle) });
    };
    // A battle that is resumed starts a file of its own, which begins at its checkpoint.
    const file = `${room}-${match}${resumed ? `-from-${battle.ticks}` : ""}.replay`;
    this.hasLastFailed = false;
    try {
      recordToFile(battle, join(this.folder, file), { onError });
    } catch (error) {
      onError(error);
    }
  }
}
