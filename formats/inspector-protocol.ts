import type { StateValue } from "xstate";
import type { Axes } from "../model/axes.ts";
import type { ActorKind, BattleEvent, RetryAttempt, RoutedOrder, Transition } from "../model/events.ts";
import type { Box, Outline } from "../model/terrain.ts";
import type { Vec } from "../model/vec.ts";
import type { Chart } from "./charts/describe.ts";
import type { GroundPicture } from "./ground-picture.ts";

/** Names one actor. A behaviour, and a host's order or mode, has its `name` in the registry too. */
export type ActorName = { kind: ActorKind; id: string; name?: string };

/** Whether an actor is one that is meant. With no `id` or no `name`, any will do. */
export const isMeant = (actor: ActorName, { kind, id, name }: Omit<Breakpoint, "state">): boolean =>
  actor.kind === kind && (id ?? actor.id) === actor.id && (name ?? actor.name) === actor.name;

/** What a page has selected: an actor, and within a squad one unit. */
export type Selection = ActorName & { unit?: string };

/** An actor as the tree lists it. */
export type ActorSummary = ActorName & { value: StateValue };

/** Stops at the end of the tick in which an actor enters a state. With no `id`, any actor of the kind will do. */
export type Breakpoint = { kind: ActorKind; id: string | null; name?: string; state: string[] };

/** One line of the timeline. */
export type TimelineEntry =
  | BattleEvent
  | ({ type: "transition" } & Transition)
  | ({ type: "order" } & RoutedOrder)
  | ({ type: "retry" } & RetryAttempt)
  | { type: "spawnTick"; tick: number; count: number; squads: string[] }
  | { type: "surprise"; tick: number; message: string };

/** The timeline keeps this many of the latest entries. */
export const MAX_ENTRIES = 20_000;

/** Who is on the field. Each list has an item for each row of the battle; an empty row's id is null. */
export type PictureRoster = { ids: readonly (string | null)[]; sides: readonly (string | null)[] };

/** How the units are organised. A squad's `rows` are its members'. */
export type Organisation = {
  squads: { id: string; side: string; formation: string; owner: string | null; rows: number[] }[];
  peers: { id: string; side: string; row: number | null }[];
};

/** The columns of `Picture.places`. */
export const PLACE_COLUMNS = ["x", "y", "facingX", "facingY", "intentX", "intentY", "radius"] as const;

/** Each unit's numbers, by row. */
export type Places = Record<(typeof PLACE_COLUMNS)[number], Float32Array>;

/** A battle at one tick. A part that has not changed since the last picture is the same object. */
export type Picture = {
  tick: number;
  /** 32-bit floats: every row of the first of `PLACE_COLUMNS`, then of the next. */
  places: Uint8Array;
  roster: PictureRoster;
  organisation: Organisation;
  actors: ActorSummary[];
  paths: { squad: string; points: Vec[] }[];
  obstacles: Outline[];
  flags: { at: Vec; radius: number; owner: string | null }[];
  /** The phase, and in a match its round and score. */
  headline: string;
};

/** The columns in a picture's `places`. They are a copy, since a message's bytes may lie at any alignment. */
export function placesIn(bytes: Uint8Array): Places {
  const floats = new Float32Array(new Uint8Array(bytes).buffer);
  const rows = floats.length / PLACE_COLUMNS.length;
  const columns = PLACE_COLUMNS.map((name, at) => [name, floats.subarray(at * rows, (at + 1) * rows)]);
  return Object.fromEntries(columns) as Places;
}

/** The rows that hold a unit. */
export const rowsIn = ({ ids }: PictureRoster): number[] =>
  ids.flatMap((id, row) => (id === null ? [] : [row]));

/** The box around some rows, or around the origin if there are none, with `margin` metres to spare. */
export function boxAround({ places }: Picture, rows: number[], margin: number): Box {
  const { x, y } = placesIn(places);
  const corner = (pick: (a: number, b: number) => number, spare: number): Vec => {
    const of = (column: Float32Array): number =>
      rows.reduce((found, row) => pick(found, column[row]), column[rows[0]] ?? 0) + spare;
    return { x: of(x), y: of(y) };
  };
  return { min: corner(Math.min, -margin), max: corner(Math.max, margin) };
}

/** What does not change while one inspector runs. */
export type SessionInfo = {
  /** Lets a page that reconnects see whether this is the same battle. */
  session: string;
  title: string;
  /** Who runs the clock: the host, the inspector for the host, or the inspector from a file. */
  mode: "watched" | "driven" | "scripted";
  tickRate: number;
  axes: Axes;
  ground: GroundPicture | null;
};

/** Everything that a page shows, but for the timeline. */
export type DisplayState = Picture & {
  setting: SessionInfo;
  running: boolean;
  speed: number;
  /** The ticks that can be scrubbed to. */
  first: number;
  last: number;
  breakpoints: Breakpoint[];
  /** Why it stopped by itself, if it did. */
  stop: { breakpoint: Breakpoint; id: string; tick: number } | { error: string } | null;
  /** These are about the selection, and null if it does not exist at this tick. */
  chart: Chart | null;
  context: string | null;
  /** A live battle explains only its present, so `tick` may be later than the picture's. */
  explanation: { unit: string; tick: number; text: string } | null;
};

/** One message to a page: the parts that have changed, and the entries up to the serial number `through`. */
export type Update = Partial<DisplayState> & { entries?: TimelineEntry[]; through?: number };

/** What a page asks for when it connects. `session` and `through` say what it already has. */
export type UpdateRequest = { selection: Selection; session: string; through: number };

/** What a page can ask of the inspector. */
export type PlaybackCommand =
  | { type: "play" }
  | { type: "pause" }
  | { type: "step"; by: 1 | -1 }
  | { type: "seek"; tick: number }
  | { type: "speed"; speed: number }
  | { type: "breakpoint"; breakpoint: Breakpoint; on: boolean };

/** Milliseconds between updates to a page. A host's battle is sampled less often, so as not to slow it. */
export const UPDATE_INTERVAL = { watched: 400, driven: 33, scripted: 33 };

/** Multiples of real time. */
export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];
