import * as z from "zod";
import { schemasWith } from "../../model/host-orders.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Registry } from "../../model/registry.ts";
import type { Reason } from "../../model/result.ts";
import { settingsSchema } from "../../model/settings.ts";
import { fields, name, oneOf, point, tickCount } from "../../model/values.ts";
import { mapOptionFields } from "../maps/options.ts";

const REASONS = [
  "invalid",
  "unknown",
  "notOwner",
  "noAuthority",
  "sharedFormation",
  "rateLimited",
  "overCapacity",
  "overLimit",
  "wrongState",
] as const satisfies Reason[];

const seconds = z.number().min(0).max(1e6);

const stepFields = {
  tick: tickCount.optional().describe("When it is made, in ticks. Default: with the step before it."),
  second: seconds.optional().describe("The same, in seconds of battle time."),
  count: z
    .int()
    .min(1)
    .max(LIMITS.units)
    .optional()
    .describe("Make the request this many times. `$n` in it counts from 1."),
  shift: point.optional().describe("With `count`: metres added to `at`, or the order's `to`, each time."),
  each: oneOf(["captain", "squad"])
    .optional()
    .describe("Make it for each peer who commands (`$peer`), or for each squad (`$squad`)."),
  side: name.optional().describe("With `each`: only those of this side."),
  relative: z
    .boolean()
    .optional()
    .describe("The order's `to` and `facing` are as the squad sees them: y is ahead and x to its right."),
  expect: oneOf([...REASONS, "anything"])
    .optional()
    .describe('The reason for which it must be refused, or "anything" if it may or may not be.'),
};

const map = fields({
  file: z.string().min(1).optional().describe("A map file, relative to the scenario's."),
  rows: z
    .union(
      [z.string(), z.array(z.string())],
      "must be lines of text under `rows: |`, or a list of quoted rows",
    )
    .optional()
    .describe('The map itself, a line for each row: "." is ground.'),
  ...mapOptionFields,
});

const end = fields({
  when: oneOf(["time", "settled", "ended"])
    .default("time")
    .describe("Stop sooner: once the timeline is done and all stand still, or once the battle has ended."),
  ticks: tickCount.optional().describe("The longest it runs, in ticks."),
  seconds: seconds.optional().describe("The same, in seconds of battle time."),
});

// Requests are checked later, since a step may expect its request to be refused as malformed.
const request = z.record(z.string(), z.unknown(), "must be a request, with a type");

export const scenarioSchema = fields({
  $schema: z.string().optional().describe("Where an editor finds this schema."),
  description: z.string().default("").describe("What the scenario shows."),
  settings: settingsSchema.prefault({}).describe("The battle's settings."),
  map: map.optional().describe("Default: an open plain."),
  timeline: z
    .array(fields({ ...stepFields, request }))
    .default([])
    .describe("Requests, and when they are made."),
  end: end.prefault({ when: "settled" }).describe("Default: when all has settled."),
});

/** A scenario as it is written in a file. */
export type ScenarioData = z.input<typeof scenarioSchema>;

type Checked = z.output<typeof scenarioSchema>;

/** One entry of a timeline, with its tick worked out. */
export type Step = Omit<Checked["timeline"][number], "tick" | "second"> & { tick: number; line: number };

/** A scenario that has been read and checked. */
export type Scenario = Pick<Checked, "description" | "settings"> & {
  map?: Omit<z.output<typeof map>, "rows"> & { rows?: string[]; line: number };
  /** In order of tick. */
  timeline: Step[];
  /** It never runs past `ticks`. */
  end: { when: Checked["end"]["when"]; ticks: number };
};

/** The JSON Schema of scenario files, for editors. With a `registry`, it knows that one's orders by name. */
export const scenarioJsonSchema = (registry?: Registry): object =>
  z.toJSONSchema(
    scenarioSchema.extend({
      timeline: z
        .array(
          fields({
            ...stepFields,
            request: schemasWith(new Map(Object.entries(registry?.orders ?? {}))).request,
          }),
        )
        .optional(),
    }),
    {
      io: "input",
      target: "draft-7",
      unrepresentable: "any",
    },
  );
