import * as z from "zod";
import type { Battle } from "../../index.ts";
import { InputError } from "../../model/input-error.ts";
import { readOrThrow } from "../../model/problems.ts";
import { fields } from "../../model/values.ts";
import { LiveTimeline } from "./live-timeline.ts";
import { serve, type Inspector } from "./serve.ts";

export type { Inspector };

/** What `inspect` takes. */
export type InspectOptions = {
  /** On 127.0.0.1. Default 0: any free one. */
  port?: number;
  /** The page's heading. */
  title?: string;
  /** Megabytes of the past to keep for scrubbing. Default 32. */
  history?: number;
  /** Runs one tick of the battle. Give it in place of your own loop, and the page can pause, step and set the speed. */
  tick?: () => void;
};

const optionsSchema = fields({
  port: z.int().min(0).max(65_535).default(0),
  title: z.string().default("Live battle"),
  history: z.number().min(0).default(32),
  tick: z.custom<() => void>((value) => typeof value === "function", "must be a function").optional(),
});

/** Serves the inspector for a running battle, until `close()` or the battle's `stop()`. */
export async function inspect(battle: Battle, options: InspectOptions = {}): Promise<Inspector> {
  if (!battle?.ticks$)
    throw new InputError("inspect(battle): pass a battle from createBattle or restoreBattle");
  const probe = battle.ticks$.subscribe();
  if (probe.closed)
    throw new InputError("inspect(battle): the battle has been stopped; inspect it before stop()");
  probe.unsubscribe();
  const { port, title, history, tick } = readOrThrow(optionsSchema, options, "options");
  return serve(new LiveTimeline(battle, history * 2 ** 20, tick), title, port);
}
