import { InputError } from "../model/input-error.ts";
import { fromFormat1 } from "./migrations/format-1.ts";
import { checksum, createEncoder, decode, viewOf } from "./state/bytes.ts";
import { fromColumns, toColumns, type Column } from "./state/columns.ts";
import { checkVersions, FORMAT_VERSION, readingContent, SIMULATION_VERSION } from "./state/versions.ts";

export const SNAPSHOT_MAGIC = 0x4d55534e; // "MUSN"
const HEADER_BYTES = 16;

/** From each format to the next, starting with 1. */
const MIGRATIONS = [fromFormat1];

/** A header of magic number, checksum, versions and length, and then the state. */
export function writeSnapshot(state: unknown): Uint8Array {
  const body = createEncoder().encodeSharedRef(toColumns(state));
  const bytes = new Uint8Array(HEADER_BYTES + body.length);
  const header = viewOf(bytes);
  bytes.set(body, HEADER_BYTES);
  header.setUint32(0, SNAPSHOT_MAGIC);
  header.setUint16(8, FORMAT_VERSION);
  header.setUint16(10, SIMULATION_VERSION);
  header.setUint32(12, body.length);
  header.setUint32(4, checksum(bytes.subarray(8)));
  return bytes;
}

/** The state in a snapshot, in today's format, or an error that says why there is none. */
export function readSnapshot(bytes: Uint8Array): unknown {
  if (!(bytes instanceof Uint8Array))
    throw new InputError("A snapshot must be the Uint8Array that snapshot() returned");
  const header = viewOf(bytes);
  if (bytes.length < HEADER_BYTES || header.getUint32(0) !== SNAPSHOT_MAGIC)
    throw new InputError("This is not a Musterline snapshot");
  const expected = HEADER_BYTES + header.getUint32(12);
  if (bytes.length !== expected)
    throw new InputError(`The snapshot is damaged: it has ${bytes.length} bytes of ${expected}`);
  if (checksum(bytes.subarray(8)) !== header.getUint32(4))
    throw new InputError("The snapshot is damaged: its checksum is wrong");
  checkVersions("snapshot", header.getUint16(8), header.getUint16(10));
  return readingContent("snapshot", () =>
    MIGRATIONS.slice(header.getUint16(8) - 1).reduce(
      (state, migrate) => migrate(state),
      fromColumns(decode(bytes.subarray(HEADER_BYTES)) as Column),
    ),
  );
}
