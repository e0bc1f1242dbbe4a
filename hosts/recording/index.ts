export type { Damage } from "../../formats/recording/frames.ts";
export { playRecorded, type Divergence } from "../../formats/recording/play.ts";
export { record, type RecordOptions } from "../../formats/recording/record.ts";
export { firstKeyframe, readRecording, type Recording } from "../../formats/recording/recording.ts";
export type { Sink } from "../../formats/recording/sink-writer.ts";
export { Replay, replayOptions } from "./replay.ts";
