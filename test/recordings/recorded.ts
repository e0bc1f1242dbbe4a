import { checksum } from "../../formats/state/bytes.ts";
import { readRecording, record, Replay } from "../../hosts/node/index.ts";

/** Records a battle into memory. `finish()` ends the recording and gives its bytes. */
export function recorded(battle, options = { hashEvery: 1 }) {
  const chunks = [];
  const onError = (error) => chunks.push(error);
  const stop = record(battle, { write: (bytes) => chunks.push(bytes) }, { onError, ...options });
  return { chunks, stop, finish: () => (stop(), new Uint8Array(Buffer.concat(chunks))) };
}

/** Replays to the end. */
export function replayed(bytes, options = {}) {
  const replay = new Replay(readRecording(bytes), options);
  while (replay.advance());
  return replay;
}

/** Makes a changed snapshot's checksum right again. */
export function resealSnapshot(bytes) {
  new DataView(bytes.buffer, bytes.byteOffset).setUint32(4, checksum(bytes.subarray(8)));
  return bytes;
}

/** A copy of a recording that `change` has altered, with its checksums made right again. */
export function resealed(original, change) {
  const bytes = original.slice();
  const view = new DataView(bytes.buffer);
  change(bytes);
  let chain = checksum(bytes.subarray(0, 8));
  view.setUint32(8, chain);
  for (const { kind, start, end } of readRecording(original).frames) {
    if (kind === "keyframe") resealSnapshot(bytes.subarray(start, end));
    view.setUint32(start - 8, checksum(bytes.subarray(start, end)));
    view.setUint32(start - 4, (chain = checksum(bytes.subarray(start - 21, start - 4), chain)));
  }
  return bytes;
}
