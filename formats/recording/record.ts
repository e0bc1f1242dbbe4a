import { Subscription, type Observable } from "rxjs";
import * as z from "zod";
import { readOrThrow } from "../../model/problems.ts";
import type { Checked } from "../../model/requests.ts";
import type { Settings } from "../../model/settings.ts";
import type { Terrain } from "../../model/terrain.ts";
import { fields } from "../../model/values.ts";
import type { SquadView } from "../../model/views.ts";
import { callHost, printFailureOf } from "../host-callback.ts";
import type { GridMap } from "../maps/grid-map.ts";
import { createEncoder } from "../state/bytes.ts";
import { frameWriter, type FrameKind } from "./frames.ts";
import { encodeGrid } from "./grid.ts";
import { SinkWriter, type Sink } from "./sink-writer.ts";

/** What a recorder needs of a battle. */
export type RecordableBattle = {
  readonly ticks: number;
  readonly accepted: number;
  readonly settings: Settings;
  readonly terrain: (Terrain & { toGrid?(): GridMap }) | undefined;
  readonly requests$: Observable<{ tick: number; serial: number; request: Checked }>;
  readonly ticks$: Observable<number>;
  squads(): SquadView[];
  hash(): string;
  snapshot(): Uint8Array;
};

const optionsSchema = fields({
  hashEvery: z
    .int()
    .min(1)
    .default(600)
    .describe("Ticks between hashes. With 1, a replay names the very tick at which it differs."),
  keyframeEvery: z.int().min(1).default(3600).describe("Ticks between snapshots, from which a replay seeks."),
  onError: z
    .custom<(error: unknown) => void>((value) => typeof value === "function", "must be a function")
    .optional()
    .describe(
      "Hears why writing failed. The recording stops there, and the battle goes on. Default: console.error.",
    ),
});

/** How a battle is recorded. */
export type RecordOptions = z.input<typeof optionsSchema>;

/** Records a battle from now until it is stopped, or until the function returned is called. */
export function record(battle: RecordableBattle, sink: Sink, options: RecordOptions = {}): () => void {
  const {
    hashEvery,
    keyframeEvery,
    onError = console.error,
  } = readOrThrow(optionsSchema, options, "options");
  const encoder = createEncoder(true);
  const subscription = new Subscription();
  const writer = new SinkWriter(sink, (error) => {
    subscription.unsubscribe();
    callHost(() => onError(error), printFailureOf("The recording's onError"));
  });
  const writeFrame = frameWriter((bytes) => writer.write(bytes));
  const grid = battle.terrain?.toGrid?.();
  if (grid) writeFrame("grid", battle.ticks, encodeGrid(grid));
  const drivers = new Set(battle.squads().flatMap((squad) => squad.driver ?? []));
  if (drivers.size > 0) writeFrame("drivers", battle.ticks, encoder.encode([...drivers]));
  writeFrame("keyframe", battle.ticks, battle.snapshot());

  let lastSerial = battle.accepted;
  let batch: Checked[] = [];
  let batchTick = battle.ticks;
  const last = { keyframe: battle.ticks, hash: battle.ticks, mark: battle.ticks };
  // A handler's request changes the battle at once but reaches requests$ later. A hash or keyframe is written after it.
  const pending: { kind: FrameKind; tick: number; body?: Uint8Array; after: number }[] = [];

  function writeBatch(): void {
    if (batch.length > 0) writeFrame("requests", batchTick, encoder.encodeSharedRef(batch));
    batch = [];
  }

  function writePending(): void {
    while (pending[0]?.after <= lastSerial && !subscription.closed) {
      const [{ kind, tick, body }] = pending.splice(0, 1);
      writeBatch();
      writeFrame(kind, tick, body);
      if (kind === "end") subscription.unsubscribe();
    }
  }

  function queueFrame(kind: FrameKind, body?: Uint8Array): void {
    pending.push({ kind, tick: battle.ticks, body, after: battle.accepted });
    writePending();
  }

  function onRequest({ tick, serial, request }: { tick: number; serial: number; request: Checked }): void {
    // The first keyframe holds what was accepted before the recording began.
    if (serial <= lastSerial) return;
    lastSerial = serial;
    if (tick !== batchTick) writeBatch();
    batchTick = tick;
    if ("driver" in request && request.driver && !drivers.has(request.driver)) {
      drivers.add(request.driver);
      writeFrame("drivers", tick, encoder.encodeSharedRef([request.driver]));
    }
    batch.push(request);
    // A host may report each unit in each tick. Any other request is written at once, since it may be the last.
    if (request.type !== "setPosition" || batch.length >= 1000) writeBatch();
    writePending();
  }

  function onTick(): void {
    const { ticks } = battle;
    if (batch.length > 0) writeBatch();
    if (ticks - last.hash >= hashEvery || ticks - last.keyframe >= keyframeEvery) {
      last.hash = last.mark = ticks;
      queueFrame("hash", encoder.encode(battle.hash()));
    }
    if (ticks - last.keyframe >= keyframeEvery) {
      last.keyframe = ticks;
      queueFrame("keyframe", battle.snapshot());
    }
    if (ticks - last.mark >= battle.settings.tickRate) {
      last.mark = ticks;
      queueFrame("mark");
    }
  }

  const guarded =
    <Value>(handle: (value: Value) => void) =>
    (value: Value): void => {
      try {
        handle(value);
      } catch (error) {
        writer.fail(error);
      }
    };
  const stop = guarded<unknown>(() => {
    if (subscription.closed) return;
    queueFrame("hash", encoder.encode(battle.hash()));
    queueFrame("keyframe", battle.snapshot());
    queueFrame("end");
  }) as () => void;

  subscription.add(() => writer.end());
  subscription.add(battle.requests$.subscribe(guarded(onRequest)));
  subscription.add(battle.ticks$.subscribe({ next: guarded(onTick), complete: stop }));
  return stop;
}
