import { InputError } from "../../model/input-error.ts";
import { SNAPSHOT_MAGIC } from "../snapshot.ts";
import { checksum, viewOf } from "../state/bytes.ts";
import { checkVersions, FORMAT_VERSION, SIMULATION_VERSION } from "../state/versions.ts";

const MAGIC = 0x4d555243; // "MURC"
const HEADER_BYTES = 12;
const FRAME_HEADER_BYTES = 21;

/** What a frame holds. A kind's place here is its number in the file. */
const KINDS = ["grid", "drivers", "keyframe", "requests", "hash", "mark", "end"] as const;

export type FrameKind = (typeof KINDS)[number];

/** One piece of a recording. Its body is `bytes` from `start` up to `end`. */
export type Frame = { kind: FrameKind; tick: number; start: number; end: number };

/** Whether a file begins as a recording does. */
export const startsAsRecording = (bytes: Uint8Array): boolean =>
  bytes.length >= 4 && viewOf(bytes).getUint32(0) === MAGIC;

/** Writes the header, and returns the function that writes each frame, in one piece. */
export function frameWriter(
  write: (bytes: Uint8Array) => void,
): (kind: FrameKind, tick: number, body?: Uint8Array) => void {
  const header = new Uint8Array(HEADER_BYTES);
  const fields = viewOf(header);
  fields.setUint32(0, MAGIC);
  fields.setUint16(4, FORMAT_VERSION);
  fields.setUint16(6, SIMULATION_VERSION);
  let chain = checksum(header.subarray(0, 8));
  fields.setUint32(8, chain);
  write(header);
  return (kind, tick, body = new Uint8Array(0)) => {
    const bytes = new Uint8Array(FRAME_HEADER_BYTES + body.length);
    const view = viewOf(bytes);
    view.setUint8(0, KINDS.indexOf(kind));
    view.setFloat64(1, tick);
    view.setUint32(9, body.length);
    view.setUint32(13, checksum(body));
    // With a checksum of its own, a damaged length cannot pass for a cut. Chained, it shows a frame that is lost.
    view.setUint32(17, (chain = checksum(bytes.subarray(0, 17), chain)));
    bytes.set(body, FRAME_HEADER_BYTES);
    write(bytes);
  };
}

/** Checks every whole frame of a recording. A last one that was only partly written is left out. */
export function readFrames(bytes: Uint8Array): { simulation: number; frames: Frame[] } {
  const view = viewOf(bytes);
  if (!startsAsRecording(bytes)) {
    const isSnapshot = bytes.length >= 4 && view.getUint32(0) === SNAPSHOT_MAGIC;
    throw new InputError(
      isSnapshot
        ? "This is a snapshot, not a recording: open it with restoreBattle"
        : "This is not a Musterline recording",
    );
  }
  if (bytes.length < HEADER_BYTES) throw new InputError("The recording was cut short inside its header");
  const damaged = (at: number, cause: string): InputError =>
    new InputError(`The recording is damaged at byte ${at}: ${cause}`);
  let chain = checksum(bytes.subarray(0, 8));
  if (chain !== view.getUint32(8)) throw damaged(0, "its header's checksum is wrong");
  checkVersions("recording", view.getUint16(4), view.getUint16(6));

  const frames: Frame[] = [];
  for (let at = HEADER_BYTES; at < bytes.length;) {
    const before = frames.at(-1);
    if (before?.kind === "end") throw damaged(at, "there is more after its end");
    const start = at + FRAME_HEADER_BYTES;
    if (start > bytes.length) break;
    chain = checksum(bytes.subarray(at, at + 17), chain);
    if (chain !== view.getUint32(at + 17)) throw damaged(at, "a checksum is wrong");
    const end = start + view.getUint32(at + 9);
    if (end > bytes.length) break;
    if (checksum(bytes.subarray(start, end)) !== view.getUint32(at + 13))
      throw damaged(at, "a checksum is wrong");
    const [kind, tick] = [KINDS[view.getUint8(at)], view.getFloat64(at + 1)];
    if (kind === undefined || !Number.isSafeInteger(tick) || tick < (before?.tick ?? 0))
      throw damaged(at, "a frame is out of place");
    frames.push({ kind, tick, start, end });
    at = end;
  }
  return { simulation: view.getUint16(6), frames };
}
