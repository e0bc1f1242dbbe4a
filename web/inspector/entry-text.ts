import type { TimelineEntry } from "../../formats/inspector-protocol.ts";
import { describeChange } from "./state-names.ts";

export const TOPICS = ["States", "Orders", "Spawns", "Retries", "Events", "Log"] as const;

/** An entry as a line of the timeline. */
export type EntryText = { topic: (typeof TOPICS)[number]; who: string; what: string; isProblem?: boolean };

function formatValue(value: unknown): string {
  if (typeof value === "number") return String(Math.round(value * 10) / 10);
  if (typeof value !== "object" || value === null) return String(value);
  return `(${"x" in value || Array.isArray(value) ? Object.values(value).map(formatValue).join(", ") : formatFields(value)})`;
}

const formatFields = (fields: object, omitted: string[] = []): string =>
  Object.entries(fields)
    .filter(([key]) => !omitted.includes(key))
    .map(([key, value]) => `${key} ${formatValue(value)}`)
    .join(", ");

export function describeEntry(entry: TimelineEntry): EntryText {
  switch (entry.type) {
    case "transition": {
      const part =
        entry.kind === "subFormation" ? "sub-formation: " : entry.name ? `${entry.kind} ${entry.name}: ` : "";
      return {
        topic: "States",
        who: entry.id,
        what: `${part}${describeChange(entry.from, entry.to)} on ${entry.event}`,
      };
    }
    case "order": {
      const { type } = entry.order;
      // "shape wedge", not "shape shape wedge".
      const order = `${type} ${formatFields(entry.order, ["type", "squads"]).replace(`${type} `, "")}`.trim();
      return {
        topic: "Orders",
        who: entry.squad,
        what: `${entry.id}: ${order}${entry.peer ? `, from ${entry.peer}` : ""}`,
      };
    }
    case "order.ended":
      return { topic: "Orders", who: entry.squad, what: `${entry.order} ended: ${entry.outcome}` };
    case "order.refused":
      return {
        topic: "Orders",
        who: entry.peer,
        what: `refused as ${entry.reason}: ${entry.message}`,
        isProblem: true,
      };
    case "surprise":
      return { topic: "Orders", who: "file", what: entry.message, isProblem: true };
    case "spawnTick":
      return { topic: "Spawns", who: "spawn tick", what: `${entry.count} spawned` };
    case "retry":
      return { topic: "Retries", who: entry.peer, what: `retry window: attempt ${entry.attempt}` };
    case "log":
      return { topic: "Log", who: entry.channel, what: entry.message, isProblem: entry.level !== "info" };
    case "chat":
      return { topic: "Log", who: "chat", what: `to ${entry.to ?? "everyone"}: ${entry.message}` };
    default: {
      const [subject = "", who = "battle"] =
        Object.entries(entry).find(([key]) => ["unit", "squad", "peer"].includes(key)) ?? [];
      const what = `${entry.type} ${formatFields(entry, ["type", "tick", "last", subject])}`;
      return { topic: "Events", who: String(who), what, isProblem: entry.type === "squad.blocked" };
    }
  }
}
