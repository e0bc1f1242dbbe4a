import { callHost, printFailureOf } from "../../formats/host-callback.ts";
import type { Battle } from "../../index.ts";
import { readOrThrow } from "../../model/problems.ts";
import { printable, quote } from "../../model/text.ts";
import { oneOf } from "../../model/values.ts";
import { VERBOSITIES, type Verbosity } from "./verbosity.ts";

/** Prints a battle's log as `[Musterline][Spawn] …`, to standard error by default. Returns its undo. */
export function logToConsole(
  battle: Pick<Battle, "events$" | "on">,
  level: Verbosity = "warning",
  print: (line: string) => void = console.error,
): () => void {
  const most = VERBOSITIES.indexOf(readOrThrow(oneOf(VERBOSITIES), level, "level"));
  const show = (line: string): void =>
    callHost(
      () => print(line),
      (error) => {
        console.error(line);
        printFailureOf("logToConsole's print")(error);
      },
    );
  const stopLog = battle.on("log", (line) => {
    if (VERBOSITIES.indexOf(line.level) <= most) show(`[Musterline][${line.channel}] ${line.message}`);
  });
  if (level !== "verbose") return stopLog;
  const subscription = battle.events$.subscribe((event) => {
    // Chat to everyone repeats the log.
    if (event.type === "chat" && event.to !== null)
      show(`[Musterline][Chat] To ${quote(event.to)}: ${printable(event.message)}`);
    if (event.type === "order.refused")
      show(`[Musterline][Order] Refused for ${quote(event.peer)}: ${printable(event.message)}`);
  });
  subscription.add(stopLog);
  return () => subscription.unsubscribe();
}
