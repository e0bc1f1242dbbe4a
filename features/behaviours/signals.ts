import type { AnyStateMachine } from "xstate";
import { eventsOf, listensFor } from "../../actors/host/hearing.ts";
import { signalSchema, type Signal } from "../../model/behaviour.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";
import { morale } from "./built-in/morale.ts";

/** What is wrong with the fields of a signal to a built-in behaviour, if anything is. */
export function signalFault(charts: readonly AnyStateMachine[], { type, by }: Signal): string | undefined {
  if (type === "morale.change" && charts.includes(morale) && typeof by !== "number")
    return 'event.by: must be a number, as in { type: "morale.change", by: -0.3 }';
}

/** The warning for a signal that none of a squad's machines has a transition for, if none has. */
export function unheardSignal(
  squad: string,
  charts: readonly AnyStateMachine[],
  { type }: Signal,
): string | undefined {
  if (charts.some((chart) => listensFor(chart, type))) return undefined;
  const heard = new Set(charts.flatMap(eventsOf));
  const known = [...heard].filter((each) => signalSchema.safeParse({ type: each }).success);
  const advice = known.length > 0 ? `; ${suggest(type, known)}` : "";
  return `Squad ${quote(squad)} has no behaviour that handles the signal ${quote(type)}${advice}`;
}
