import type { SnapshotFrom } from "xstate";
import { battleMachine } from "../machines/battle.ts";
import { ActorRegistry, type EventFor } from "./runtime/actor-registry.ts";
import type { Runtime } from "./runtime/runtime.ts";

/** The outermost state of the battle's chart. */
export type BattleState = "lobby" | "spawning" | "deploying" | "fighting" | "ended";

export const BATTLE = "battle";

/** The one actor of the battle's chart. */
export class BattleActor extends ActorRegistry<typeof battleMachine> {
  constructor(runtime: Runtime) {
    super("battle", battleMachine, runtime);
  }

  get state(): BattleState {
    return this.of(BATTLE).value;
  }

  get context(): SnapshotFrom<typeof battleMachine>["context"] {
    return this.of(BATTLE).context;
  }

  tell(event: EventFor<typeof battleMachine>): void {
    this.send(BATTLE, event);
  }
}
