import {
  createActor,
  waitFor,
  type Actor,
  type AnyStateMachine,
  type EmittedFrom,
  type EventFromLogic,
  type InputFrom,
  type SnapshotFrom,
} from "xstate";

/**
 * Runs one of the hosts' charts. Its effects are performed after each transition and outside XState, which would
 * raise what they throw from a timer, and so end the process.
 */
export class ChartRunner<Machine extends AnyStateMachine> {
  private readonly actor: Actor<Machine>;
  private readonly effects: EmittedFrom<Machine>[] = [];

  constructor(
    machine: Machine,
    input: InputFrom<Machine>,
    private readonly perform: (effect: EmittedFrom<Machine>) => void,
  ) {
    this.actor = createActor<AnyStateMachine>(machine, { input }) as Actor<Machine>;
    this.actor.on("*", (effect) => this.effects.push(effect));
  }

  get snapshot(): SnapshotFrom<Machine> {
    return this.actor.getSnapshot();
  }

  get isDone(): boolean {
    return (this.actor as Actor<AnyStateMachine>).getSnapshot().status === "done";
  }

  start(): void {
    this.actor.start();
    this.performEffects();
  }

  /** A chart that is done ignores every event. */
  send(event: EventFromLogic<Machine>): void {
    if (this.isDone) return;
    this.actor.send(event);
    this.performEffects();
  }

  async until(isReached: (snapshot: SnapshotFrom<Machine>) => boolean): Promise<void> {
    await waitFor(this.actor, isReached as Parameters<typeof waitFor>[1]);
  }

  private performEffects(): void {
    for (const effect of this.effects.splice(0)) this.perform(effect);
  }
}
