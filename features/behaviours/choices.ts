import { createActor, type AnyStateMachine } from "xstate";
import { marked } from "../../actors/host/chart.ts";
import { needPlainData } from "../../actors/host/plain-data.ts";
import type { BehaviourChoice } from "../../model/behaviour.ts";
import { InputError } from "../../model/input-error.ts";
import { refuseUnregistered } from "../../model/registry.ts";
import { invalid, type Refusal } from "../../model/result.ts";
import { printable, quote } from "../../model/text.ts";

/** Why a squad cannot run these behaviours side by side, if it cannot. */
export function refuseChoices(
  choices: readonly BehaviourChoice[],
  charts: ReadonlyMap<string, AnyStateMachine>,
): Refusal | undefined {
  for (const [index, { name, input }] of choices.entries()) {
    const chart = charts.get(name);
    if (!chart) return refuseUnregistered("behaviour", name, charts);
    if (choices.findIndex((other) => other.name === name) < index)
      return invalid(`the behaviour ${quote(name)} is listed twice; a squad runs one of each`);
    const refusal = input === undefined ? undefined : refuseInput(chart, input);
    if (refusal) return refusal;
  }
}

/** A machine rejects its input by throwing an `InputError`. Any other fault is reported once it is started. */
function refuseInput(chart: AnyStateMachine, input: unknown): Refusal | undefined {
  try {
    needPlainData(input, ["input"]);
  } catch (cause) {
    return invalid((cause as Error).message);
  }
  // An actor that is never started runs none of its own actions.
  const { error } = createActor(marked(chart), { input: structuredClone(input) }).getSnapshot();
  return error instanceof InputError ? invalid(printable(error.message)) : undefined;
}
