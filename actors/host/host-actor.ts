import {
  createActor,
  type AnyActor,
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type Snapshot,
} from "xstate";
import type * as z from "zod";
import type { DeadlineEffect } from "../../model/behaviour.ts";
import { readSync } from "../../model/host-code.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { readOrThrow } from "../../model/problems.ts";
import { printable, quote } from "../../model/text.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { marked, MOST_STEPS, USE_A_DEADLINE, USE_NO_CHILD, type Mark } from "./chart.ts";
import { labelOf, type HostName } from "./faults.ts";
import { needPlainData } from "./plain-data.ts";

/** A checked effect, with the state from whose entry it came; or the end of a state. */
export type Emitted<Effect> =
  (Exclude<Effect, DeadlineEffect> & { state: string | null }) | { type: "left"; state: string };

/** An event that a machine is to be sent, unless `state` has ended by then. */
type Deadline = { state: string | null; event: string; tick: number };

export type SavedMachine = { snapshot: Snapshot<unknown>; deadlines: Deadline[] };

/** Which machine, and what it may emit. */
export type HostSpec<Effect> = HostName & { chart: AnyStateMachine; effects: z.ZodType<Effect> };

// Catches the delays that are made while the chart runs, which no look at it beforehand can find.
const noTimers = {
  setTimeout(): never {
    throw new Error(`it sent an event with a delay, which a restore would lose; ${USE_A_DEADLINE}`);
  },
  clearTimeout: (): void => undefined,
};

/**
 * A host's behaviour, order or mode at work, with its deadlines. Whatever goes wrong in a step is thrown from it, and
 * then none of its effects counts.
 */
export class HostActor<Effect extends { type: string }> {
  readonly actor: AnyActor;
  deadlines: readonly Deadline[] = [];
  private emitted: AnyEventObject[] = [];
  private steps = 0;

  constructor(
    readonly spec: HostSpec<Effect>,
    private readonly runtime: Pick<Runtime, "outbox" | "inspect" | "clock" | "log">,
    from: { input: unknown } | Pick<SavedMachine, "snapshot">,
  ) {
    this.actor = createActor(marked(spec.chart), {
      ...from,
      id: `${spec.kind}:${spec.id}`,
      inspect: runtime.inspect,
      clock: noTimers,
    });
    this.actor.on("*", (effect: AnyEventObject) => {
      const mark = effect as Mark;
      if (mark.type !== "musterline.promised") return void this.emitted.push(effect);
      runtime.log.tryHostCode(
        () => `${labelOf(spec)} threw in an async action`,
        () => mark.promise,
      );
    });
    this.actor.subscribe({
      // A chart that sends to itself goes round its mailbox, where XState counts no steps.
      next: () => ++this.steps > MOST_STEPS && this.actor.stop(),
      error: () => undefined,
    });
  }

  /** One that goes on from where it was saved. */
  static restore<Effect extends { type: string }>(
    spec: HostSpec<Effect>,
    runtime: Runtime,
    { snapshot, deadlines }: SavedMachine,
  ): HostActor<Effect> {
    const machine = new HostActor(spec, runtime, { snapshot });
    machine.deadlines = deadlines;
    try {
      machine.start();
    } catch (cause) {
      const problem = `${labelOf(spec)} is not the machine that the snapshot was taken with`;
      throw new InputError(`${problem}: ${printable(String(cause))}`);
    }
    return machine;
  }

  get snapshot(): AnyMachineSnapshot {
    return this.actor.getSnapshot();
  }

  get isDone(): boolean {
    return this.snapshot.status === "done";
  }

  start(): Emitted<Effect>[] {
    this.actor.start();
    return this.finishStep(undefined);
  }

  send(event: AnyEventObject): Emitted<Effect>[] {
    const before = this.snapshot;
    this.steps = 0;
    this.actor.send(event);
    const effects = this.finishStep(before);
    const { kind, id, name } = this.spec;
    this.runtime.outbox.noteStep(kind, id, event.type, this.actor, before, name);
    return effects;
  }

  /** Removes the next deadline that has fallen due, and gives the type of its event. */
  takeDue(): string | undefined {
    const due = this.deadlines.find(({ tick }) => tick <= this.runtime.clock.ticks);
    if (due) this.deadlines = this.deadlines.filter((other) => other !== due);
    return due?.event;
  }

  /** A deadline that nothing hears is most often a misspelt event, which leaves the machine waiting for ever. */
  sendDeadline(event: AnyEventObject): Emitted<Effect>[] {
    const before = this.snapshot;
    const effects = this.send(event);
    if (this.snapshot === before && !before.can(event)) {
      const missed = `did not handle its deadline ${quote(event.type)} in the state ${this.stateName}`;
      this.runtime.log.warning("Formation", `${labelOf(this.spec)} ${missed}`);
    }
    return effects;
  }

  /** Its state and what it waits for, to follow its name in a sentence. `aside` comes between them. */
  explain(aside = ""): string {
    const due = this.deadlines.map(({ event, tick }) => `${quote(event)} at tick ${tick}`);
    const deadlines =
      due.length === 0 ? "no deadline" : `the deadline${due.length > 1 ? "s" : ""} ${due.join(", ")}`;
    return `is in the state ${this.stateName}${aside}; it waits for ${deadlines}`;
  }

  /** One that was stopped with its battle is saved as it was just before. */
  save(): SavedMachine {
    const snapshot = { ...this.actor.getPersistedSnapshot(), status: this.isDone ? "done" : "active" };
    return { snapshot: snapshot as Snapshot<unknown>, deadlines: [...this.deadlines] };
  }

  stop(): void {
    this.actor.stop();
    this.runtime.outbox.changes.post({ actor: this.actor, snapshot: null });
  }

  private get stateName(): string {
    return printable(JSON.stringify(this.snapshot.value));
  }

  private finishStep(before: AnyMachineSnapshot | undefined): Emitted<Effect>[] {
    const { status, error, children, context } = this.snapshot;
    if (status === "error") throw error;
    if (this.steps > MOST_STEPS) throw new Error(`it sent itself more than ${MOST_STEPS} events in a row`);
    if (Object.keys(children).length > 0) throw new Error(`it spawned an actor; ${USE_NO_CHILD}`);
    if (context !== before?.context) readSync(context, () => needPlainData(context, ["context"]));
    return this.readEffects(this.emitted.splice(0));
  }

  private readEffects(emitted: AnyEventObject[]): Emitted<Effect>[] {
    const effects: Emitted<Effect>[] = [];
    let state: string | null = null;
    for (const event of emitted) {
      const mark = event as Mark;
      if (mark.type === "musterline.entering") state = mark.state;
      else if (mark.type === "musterline.entered") state = null;
      else if (mark.type === "musterline.left") {
        this.deadlines = this.deadlines.filter((deadline) => deadline.state !== mark.state);
        effects.push({ type: "left", state: mark.state });
      } else {
        const effect = readSync(event, () => readOrThrow(this.spec.effects, event, "emit"));
        if (effect.type === "deadline") this.addDeadline(effect as Effect & DeadlineEffect, state);
        else effects.push({ ...(effect as Exclude<Effect, DeadlineEffect>), state });
      }
    }
    return effects;
  }

  private addDeadline({ event, ticks = 0, seconds = 0 }: DeadlineEffect, state: string | null): void {
    const { clock } = this.runtime;
    const others = this.deadlines.filter((deadline) => deadline.event !== event);
    if (others.length >= LIMITS.effects)
      throw new Error(`it is past the limit of ${LIMITS.effects} deadlines`);
    const tick = clock.ticks + Math.max(1, ticks + clock.ticksIn(seconds));
    this.deadlines = [...others, { state, event, tick }];
  }
}
