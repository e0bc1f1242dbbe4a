import * as z from "zod";
import { InputError } from "../../model/input-error.ts";
import { name } from "../../model/values.ts";
import type { GridMap } from "../maps/grid-map.ts";
import { decode } from "../state/bytes.ts";
import { readingContent, SIMULATION_VERSION } from "../state/versions.ts";
import { FrameIndex } from "./frame-index.ts";
import {
  DamageError,
  readFrames,
  readHeader,
  sourceOfBytes,
  type ByteSource,
  type Damage,
  type Frame,
} from "./frames.ts";
import { decodeGrid } from "./grid.ts";

/** A recording whose checksums are right, up to its end or to its first damage. */
export type Recording = {
  readonly firstTick: number;
  readonly lastTick: number;
  /** It does not reach its end, as when its process was killed. It plays up to the cut, or to the damage. */
  readonly isCutShort: boolean;
  /** The first place that cannot be read. All that comes before it plays. */
  readonly damage: Damage | undefined;
  /** It was made under older rules, so it plays from its keyframes, unchecked. */
  readonly isOlder: boolean;
  /** Its map, unless that was the open plain or a host's own terrain. */
  readonly grid: GridMap | undefined;
  /** The names of the drivers that its squads had. */
  readonly drivers: readonly string[];
  /** How many hashes a replay of all of it checks. */
  readonly hashCount: number;
  /** Where every frame is. The list is made each time that it is read, so it is costly for a long file. */
  readonly frames: readonly Frame[];
  readonly opening: Frame;
  readonly index: FrameIndex;
};

const namesSchema = z.array(name);

/** Opens a recording that is in memory. One with nothing to play is refused with the cause. */
export function readRecording(bytes: Uint8Array): Recording {
  if (!(bytes instanceof Uint8Array)) throw new InputError("A recording must be a Uint8Array");
  return openRecording(sourceOfBytes(bytes));
}

/** Checks every frame, one at a time, and keeps none of their bodies. */
export function openRecording(source: ByteSource): Recording {
  const { simulation } = readHeader(source);
  const index = new FrameIndex(source);
  const drivers = new Set<string>();
  let grid: GridMap | undefined;
  let opening: Frame | undefined;
  let damage: Damage | undefined;
  let hashCount = 0;
  readingContent("recording", () => {
    try {
      for (const frame of readFrames(source)) {
        const body = index.bodyOf(frame);
        if (frame.kind === "grid") grid ??= decodeGrid(body);
        if (frame.kind === "drivers")
          for (const driver of namesSchema.parse(decode(body))) drivers.add(driver);
        if (frame.kind === "keyframe") opening ??= frame;
        if (frame.kind === "hash") hashCount++;
        index.add(frame);
      }
    } catch (error) {
      if (!(error instanceof DamageError && opening)) throw error;
      damage = error.damage;
    }
  });
  if (!opening || !index.last)
    throw new InputError("The recording was cut short before its first keyframe: there is nothing to play");
  return {
    firstTick: opening.tick,
    lastTick: index.last.tick,
    isCutShort: index.last.kind !== "end",
    damage,
    isOlder: simulation < SIMULATION_VERSION,
    grid,
    drivers: [...drivers],
    hashCount,
    get frames() {
      return [...index.between(0)];
    },
    opening,
    index,
  };
}

/** The snapshot that a recording begins with, from before the requests of its first tick. */
export const firstKeyframe = (recording: Recording): Uint8Array => recording.index.bodyOf(recording.opening);

/** What is wrong with the file, and how far it plays. Empty if it is whole. */
export function describeLoss({ damage, isCutShort, lastTick }: Recording): string {
  const plays = isCutShort ? `plays up to tick ${lastTick}` : `plays to its end, at tick ${lastTick}`;
  if (damage) return `The recording is damaged at byte ${damage.byte} (${damage.cause}), and ${plays}`;
  return isCutShort ? `The recording was cut short, and ${plays}` : "";
}
