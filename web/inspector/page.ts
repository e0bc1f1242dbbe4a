import type {
  PlaybackCommand,
  DisplayState,
  TimelineEntry,
  Selection,
} from "../../formats/inspector-protocol.ts";

/** The choices that belong to one page, not to the battle. */
export type Choices = {
  selection: Selection;
  search: string;
  colourBy: "side" | "captain";
  hiddenLayers: string[];
  hiddenTopics: string[];
  /** Whether a new breakpoint is for every actor of the selected kind. */
  breakOnAny: boolean;
  isChartLarge: boolean;
};

/** What each pane is drawn from, and what it can do. */
export type InspectorPage = {
  display: DisplayState;
  /** Oldest first. Some may lie after the tick that is shown. */
  entries: readonly TimelineEntry[];
  isConnected: boolean;
  choices: Choices;
  choose(changes: Partial<Choices>): void;
  send(control: PlaybackCommand): void;
};

export const WHOLE_BATTLE: Selection = { kind: "battle", id: "battle" };

export const KIND_NAMES = {
  battle: "Battle",
  formation: "Formation",
  squad: "Squad",
  subFormation: "Sub-formation",
  behaviour: "Behaviour",
  order: "Order",
  mode: "Mode",
  peer: "Player",
};

/** The list with an item taken out, or put in if it was not there. */
export const toggled = (list: string[], item: string): string[] =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

/** The squads that a selection stands for. */
export function squadsOf({ display, choices }: InspectorPage): DisplayState["organisation"]["squads"] {
  const { kind, id } = choices.selection;
  if (kind === "battle" || kind === "mode") return [];
  const field = kind === "peer" ? "owner" : kind === "formation" ? "formation" : "id";
  return display.organisation.squads.filter((squad) => squad[field] === id);
}
