import {
  createActor,
  type AnyActor,
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type Snapshot,
} from "xstate";
import type * as z from "zod";
import type { Runtime } from "../../actors/runtime/runtime.ts";
import { behaviourEffectSchema } from "../../model/behaviour.ts";
import { readSync } from "../../model/host-code.ts";
import { fieldName, readOrThrow } from "../../model/problems.ts";
import { BROKEN_TEXT, isBrokenText } from "../../model/text.ts";
import { MOST_STEPS, USE_A_DEADLINE, USE_NO_CHILD, type Mark } from "./chart.ts";

/** A checked effect, with the state from whose entry it came; or the end of a state. */
export type CheckedEffect =
  (z.output<typeof behaviourEffectSchema> & { state: string | null }) | { type: "left"; state: string };

/** Levels of nesting in a context. A cycle meets this limit too. */
const DEEPEST = 32;

// Catches the delays that are made while the chart runs, which no look at it beforehand can find.
const noTimers = {
  setTimeout(): never {
    throw new Error(`it sent an event with a delay, which a restore would lose; ${USE_A_DEADLINE}`);
  },
  clearTimeout: (): void => undefined,
};

/** A host's machine at work. Whatever goes wrong in a step is thrown from it, and then none of its effects counts. */
export class BehaviourActor {
  readonly actor: AnyActor;
  private emitted: AnyEventObject[] = [];
  private steps = 0;

  constructor(
    chart: AnyStateMachine,
    private readonly squad: string,
    private readonly runtime: Pick<Runtime, "outbox" | "inspect">,
    from: { input: unknown } | { snapshot: Snapshot<unknown> },
  ) {
    this.actor = createActor(chart, {
      ...from,
      id: `behaviour:${squad}`,
      inspect: runtime.inspect,
      clock: noTimers,
    });
    this.actor.on("*", (effect) => this.emitted.push(effect));
    this.actor.subscribe({
      // A chart that sends to itself goes round its mailbox, where XState counts no steps.
      next: () => ++this.steps > MOST_STEPS && this.actor.stop(),
      error: () => undefined,
    });
  }

  get snapshot(): AnyMachineSnapshot {
    return this.actor.getSnapshot();
  }

  start(): CheckedEffect[] {
    this.actor.start();
    return this.finishStep(undefined);
  }

  send(event: AnyEventObject): CheckedEffect[] {
    const before = this.snapshot;
    this.steps = 0;
    this.actor.send(event);
    const effects = this.finishStep(before);
    this.runtime.outbox.noteStep("behaviour", this.squad, event.type, this.actor, before);
    return effects;
  }

  /** One that was stopped with its battle is saved as it was just before. */
  save(): Snapshot<unknown> {
    return { ...this.actor.getPersistedSnapshot(), status: "active" } as Snapshot<unknown>;
  }

  stop(): void {
    this.actor.stop();
    this.runtime.outbox.changes.post({ actor: this.actor, snapshot: null });
  }

  private finishStep(before: AnyMachineSnapshot | undefined): CheckedEffect[] {
    const { status, error, children, context } = this.snapshot;
    if (status === "error") throw error;
    if (this.steps > MOST_STEPS) throw new Error(`it sent itself more than ${MOST_STEPS} events in a row`);
    if (Object.keys(children).length > 0) throw new Error(`it spawned an actor; ${USE_NO_CHILD}`);
    if (context !== before?.context) readSync(context, () => needPlainData(context, ["context"]));
    return readEffects(this.emitted.splice(0));
  }
}

function readEffects(emitted: AnyEventObject[]): CheckedEffect[] {
  const effects: CheckedEffect[] = [];
  let state: string | null = null;
  for (const event of emitted) {
    const mark = event as Mark;
    if (mark.type === "musterline.entering") state = mark.state;
    else if (mark.type === "musterline.entered") state = null;
    else if (mark.type === "musterline.left") effects.push({ type: "left", state: mark.state });
    else effects.push({ ...readOrThrow(behaviourEffectSchema, event, "emit"), state });
  }
  return effects;
}

/** Throws unless a snapshot would give the value back. */
export function needPlainData(value: unknown, path: PropertyKey[]): void {
  if (typeof value === "string" && isBrokenText(value)) throw new Error(`${fieldName(path)} ${BROKEN_TEXT}`);
  // The decoder would drop it.
  if (typeof value === "string" && value.startsWith("\ufeff"))
    throw new Error(`${fieldName(path)} begins with a byte-order mark, which cannot be saved; remove it`);
  if (value === null || ["undefined", "boolean", "number", "string"].includes(typeof value)) return;
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!isPlain || path.length > DEEPEST || Object.hasOwn(value as object, "__proto__"))
    throw new Error(
      `${fieldName(path)} cannot be saved; keep only numbers, strings, booleans, lists and plain objects`,
    );
  for (const [key, inner] of Object.entries(value as object)) {
    needPlainData(key, path);
    needPlainData(inner, [...path, key]);
  }
}
