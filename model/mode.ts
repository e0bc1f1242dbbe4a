import * as z from "zod";
import { deadlineEffect } from "./behaviour.ts";
import type { Json } from "./data.ts";
import type { Request, requestSchema } from "./requests.ts";
import type { Reason } from "./result.ts";
import { fields, variants } from "./values.ts";

type RequestEffect = z.ZodObject<
  { type: z.ZodLiteral<"request">; request: typeof requestSchema },
  z.core.$strict
>;

/** What a mode may emit, in a battle whose requests have this schema. */
export const modeEffectsWith = (
  request: typeof requestSchema,
): z.ZodDiscriminatedUnion<readonly [RequestEffect, typeof deadlineEffect], "type"> =>
  variants([fields({ type: z.literal("request"), request }), deadlineEffect]);

/** What a host's mode emits. A deadline from a state's `entry` ends with that state. `Own` is the host's orders that it gives. */
export type ModeEffect<Own extends { type: string } = never> =
  | {
      type: "request";
      request: Request | { type: "command"; squad?: string; formation?: string; order: Own };
    }
  | z.input<typeof deadlineEffect>;

/** What a mode is told besides the battle's events. */
export type ModeNews =
  { type: "mode.started" } | { type: "request.refused"; request: Request; reason: Reason; message: string };

/** A host's mode, and how it has ended. */
export type ModeView = {
  name: string;
  /** After "failed", the battle goes on as in open mode. */
  status: "running" | "ended" | "failed";
  /** The result's `winner`, if that is a string. */
  winner: string | null;
  /** The output of its final state. */
  result: Json;
};
