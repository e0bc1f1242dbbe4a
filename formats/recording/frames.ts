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

/** One piece of a recording. Its body is the bytes from `start` up to `end`. */
export type Frame = {
  kind: FrameKind;
  tick: number;
  start: number;
  end: number;
  bodyChecksum: number;
  /** The checksum of its header, from which the next frame's goes on. */
  chain: number;
};

/** Bytes that can be read from any place: an array, or a file. */
export type ByteSource = { readonly length: number; read(start: number, end: number): Uint8Array };

/** Where a recording is damaged: the offset of the first frame that cannot be read, and why. */
export type Damage = { byte: number; cause: string };

export class DamageError extends InputError {
  readonly damage: Damage;

  constructor(byte: number, cause: string) {
    super(`The recording is damaged at byte ${byte}: ${cause}`);
    this.damage = { byte, cause };
  }
}

export const sourceOfBytes = (bytes: Uint8Array): ByteSource => ({
  length: bytes.length,
  read: (start, end) => bytes.subarray(start, end),
});

/** Whether a file begins as a recording does. */
export const startsAsRecording = (bytes: Uint8Array): boolean =>
  bytes.length >= 4 && viewOf(bytes).getUint32(0) === MAGIC;

/** Whether a file has a recording's whole header, of any version. Text that only begins with "MURC" does not. */
export const hasRecordingHeader = (bytes: Uint8Array): boolean =>
  startsAsRecording(bytes) &&
  bytes.length >= HEADER_BYTES &&
  checksum(bytes.subarray(0, 8)) === viewOf(bytes).getUint32(8);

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

/** Checks a recording's header. */
export function readHeader(source: ByteSource): { simulation: number; chain: number } {
  const bytes = source.read(0, Math.min(HEADER_BYTES, source.length));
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
  if (!hasRecordingHeader(bytes)) throw new DamageError(0, "its header's checksum is wrong");
  checkVersions("recording", view.getUint16(4), view.getUint16(6));
  return { simulation: view.getUint16(6), chain: view.getUint32(8) };
}

/** The frames after `previous`, or all of them, with their headers checked. One that is only partly written is left out. */
export function* readFrames(source: ByteSource, previous?: Frame): Generator<Frame> {
  for (let at = previous?.end ?? HEADER_BYTES; at < source.length; at = previous.end) {
    if (previous?.kind === "end") throw new DamageError(at, "there is more after its end");
    const start = at + FRAME_HEADER_BYTES;
    if (start > source.length) return;
    const header = source.read(at, start);
    const view = viewOf(header);
    const chain = checksum(header.subarray(0, 17), (previous ?? readHeader(source)).chain);
    if (chain !== view.getUint32(17)) throw new DamageError(at, "a checksum is wrong");
    const end = start + view.getUint32(9);
    if (end > source.length) return;
    const [kind, tick] = [KINDS[view.getUint8(0)], view.getFloat64(1)];
    if (kind === undefined || !Number.isSafeInteger(tick) || tick < (previous?.tick ?? 0))
      throw new DamageError(at, "a frame is out of place");
    yield (previous = { kind, tick, start, end, bodyChecksum: view.getUint32(13), chain });
  }
}

/** A frame's body. It is checked at every read, since a file may change after it is opened. */
export function readBody(source: ByteSource, { start, end, bodyChecksum }: Frame): Uint8Array {
  const body = source.read(start, end);
  if (checksum(body) !== bodyChecksum)
    throw new DamageError(start - FRAME_HEADER_BYTES, "a checksum is wrong");
  return body;
}
