import * as z from "zod";
import { InputError } from "../../model/input-error.ts";
import { present } from "../../model/present.ts";
import { name } from "../../model/values.ts";
import type { GridMap } from "../maps/grid-map.ts";
import { decode } from "../state/bytes.ts";
import { readingContent, SIMULATION_VERSION } from "../state/versions.ts";
import { readFrames, type Frame } from "./frames.ts";
import { decodeGrid } from "./grid.ts";

/** A recording whose checksums are right. */
export type Recording = {
  readonly firstTick: number;
  readonly lastTick: number;
  /** It has no end, as when its process was killed. It plays up to the cut. */
  readonly isCutShort: boolean;
  /** It was made under older rules, so it plays from its keyframes, unchecked. */
  readonly isOlder: boolean;
  /** Its map, unless that was the open plain or a host's own terrain. */
  readonly grid: GridMap | undefined;
  /** The names of the drivers that its squads had. */
  readonly drivers: readonly string[];
  readonly frames: readonly Frame[];
  readonly bytes: Uint8Array;
};

/** Opens a recording, or refuses all of it with the cause. */
export function readRecording(bytes: Uint8Array): Recording {
  if (!(bytes instanceof Uint8Array)) throw new InputError("A recording must be a Uint8Array");
  const { simulation, frames } = readFrames(bytes);
  const first = frames.find((frame) => frame.kind === "keyframe");
  if (!first)
    throw new InputError("The recording was cut short before its first keyframe: there is nothing to play");
  const last = frames[frames.length - 1];
  const bodies = (kind: Frame["kind"]): Uint8Array[] =>
    frames.filter((frame) => frame.kind === kind).map((frame) => bodyOf({ bytes }, frame));
  return readingContent("recording", () => ({
    firstTick: first.tick,
    lastTick: last.tick,
    isCutShort: last.kind !== "end",
    isOlder: simulation < SIMULATION_VERSION,
    grid: bodies("grid").slice(0, 1).map(decodeGrid).at(0),
    drivers: z.array(name).parse(bodies("drivers").flatMap(decode)),
    frames,
    bytes,
  }));
}

export const bodyOf = ({ bytes }: Pick<Recording, "bytes">, { start, end }: Frame): Uint8Array =>
  bytes.subarray(start, end);

/** The snapshot that a recording begins with, from before the requests of its first tick. */
export const firstKeyframe = (recording: Recording): Uint8Array =>
  bodyOf(
    recording,
    present(
      recording.frames.find((frame) => frame.kind === "keyframe"),
      "a keyframe",
    ),
  );
