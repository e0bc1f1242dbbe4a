import * as z from "zod";
import { hostData } from "../../model/data.ts";
import { describeCause, readSync } from "../../model/host-code.ts";
import { readOrThrow } from "../../model/problems.ts";
import type { SquadView } from "../../model/views.ts";
import { callHost, printFailureOf } from "../host-callback.ts";
import type { FeedOptions } from "./feed-options.ts";
import type { JsonText } from "./frame.ts";

const answerSchema = z.boolean("must be true or false");

type DataHook = "unitData" | "squadData" | "sideData";

/** Calls the host's functions. One that fails sends nothing for that call, and is reported once. */
export class FeedHooks {
  private readonly reported = new Set<string>();

  constructor(readonly options: FeedOptions) {}

  canSee(side: string, squad: SquadView): boolean {
    try {
      const answer = this.options.canSee?.(side, squad);
      return readSync(answer, () => readOrThrow(answerSchema, answer, "its answer"));
    } catch (cause) {
      this.report("canSee", "the squad is hidden", cause);
      return false;
    }
  }

  data<Hook extends DataHook>(
    hook: Hook,
    subject: Parameters<Required<FeedOptions>[Hook]>[0],
  ): JsonText | undefined {
    try {
      const value = this.options[hook]?.(subject as never);
      if (value === undefined) return undefined;
      return JSON.stringify(readSync(value, () => readOrThrow(hostData, value, "its answer")));
    } catch (cause) {
      this.report(hook, "its data is not sent", cause);
    }
  }

  private report(hook: string, outcome: string, cause: unknown): void {
    if (this.reported.has(hook)) return;
    this.reported.add(hook);
    const { onError = ({ message }) => console.error(`[Musterline][Error] ${message}`) } = this.options;
    const error = new Error(`${hook} failed, so ${outcome}: ${describeCause(cause)}`, { cause });
    callHost(() => onError(error), printFailureOf("a feed's onError"));
  }
}
