import * as z from "zod";
import type { Request } from "../../model/requests.ts";
import type { Result } from "../../model/result.ts";
import { decode } from "../state/bytes.ts";
import { differingGroups } from "../state/hash.ts";
import { readingContent } from "../state/versions.ts";
import type { Frame } from "./frames.ts";
import type { Recording } from "./recording.ts";

/** What a recording needs of the battle that it is played on. */
export type ReplayableBattle = { readonly ticks: number; request(request: Request): Result; hash(): string };

/** Where a replay is first known to differ from its recording. */
export type Divergence = {
  tick: number;
  /** The last tick before it at which they are known to agree. */
  agreedAt: number;
  /** What differs, in words. */
  what: string;
};

const requestsSchema = z.array(z.custom<Request>());

/**
 * Makes the requests that were recorded at the battle's present tick, and checks that tick's hashes. It keeps no
 * state. `after` is the keyframe that the battle has just been restored from, if it has.
 */
export function playRecorded(
  recording: Recording,
  battle: ReplayableBattle,
  after?: Frame,
): Divergence | undefined {
  const { index, isOlder, firstTick } = recording;
  const tick = battle.ticks;
  let divergence: Divergence | undefined;
  let lastHash: Frame | undefined;
  for (const frame of index.between(tick, tick)) {
    const what = frame.start > (after?.start ?? 0) ? playFrame(recording, frame, battle) : undefined;
    if (what !== undefined && !isOlder)
      divergence ??= {
        tick,
        agreedAt: (lastHash ?? index.lastUpTo("hash", tick - 1))?.tick ?? firstTick,
        what,
      };
    if (frame.kind === "hash") lastHash = frame;
  }
  return divergence;
}

function playFrame(recording: Recording, frame: Frame, battle: ReplayableBattle): string | undefined {
  const read = <Value>(schema: z.ZodType<Value>): Value =>
    readingContent("recording", () => schema.parse(decode(recording.index.bodyOf(frame))));
  if (frame.kind === "requests") {
    const refusal = read(requestsSchema)
      .map((request) => battle.request(request))
      .find((result) => !result.ok);
    return refusal && `a request that was accepted is now refused (${refusal.message})`;
  }
  if (frame.kind !== "hash" || recording.isOlder) return undefined;
  return differingGroups(read(z.string()), battle.hash()).join("; ") || undefined;
}
