import fc, { type Arbitrary, type Command } from "fast-check";
import type { RequestType } from "../model/requests.ts";
import { takeStep } from "./play.ts";
import type { Referee } from "./checked-battle.ts";
import { requestArbitraries } from "./requests.ts";
import type { TrialStep } from "./random-battle.ts";
import { between } from "./values.ts";
import type { Vocabulary } from "./request-options.ts";

/** A command for `fc.modelRun`, whose real system is a referee. It asks nothing of the model. */
export type BattleCommand = Command<object, Referee>;

const commandOf = (step: TrialStep): BattleCommand => ({
  check: () => true,
  run: (_, referee) => takeStep(referee, step),
  toString: () => JSON.stringify(step),
});

/** A command for each type of request, for ticks and for a restore. Give `fc.commands` some, and your own. */
export function battleCommands(
  vocabulary: Vocabulary = {},
): Record<RequestType | "tick" | "restore", Arbitrary<BattleCommand>> {
  const requests = Object.entries(requestArbitraries(vocabulary)).map(([type, arbitrary]) => [
    type,
    arbitrary.map((request) => commandOf({ request })),
  ]);
  return {
    ...(Object.fromEntries(requests) as Record<RequestType, Arbitrary<BattleCommand>>),
    tick: between(1, 60).map((ticks) => commandOf({ ticks })),
    restore: fc.constant({ restore: true } as const).map(commandOf),
  };
}
