import { printable } from "../../model/text.ts";
import type { ChartState, ChartTransition } from "./describe.ts";

/** Pixels. */
export type Size = { width: number; height: number };

/** Words at a place within their caption. `y` is the top of the line. */
export type TextRun = {
  kind: "name" | "note" | "event" | "automatic" | "guard";
  text: string;
  x: number;
  y: number;
  width: number;
};

/** A block of text: a state's name or one transition in each entry. */
export type Caption = Size & { entries: { transition?: ChartTransition; runs: TextRun[] }[] };

/** Pixels from one line to the next. */
export const LINE_HEIGHT = 16;
/** Pixels. */
export const FONT_SIZE = { name: 14, other: 12 };

const MAX_CHARACTERS = 64;
const WORD_GAP = 4;
const COLUMN_GAP = 12;
/** A guard that would make an arrow's label wider than this goes on a line of its own. */
const MAX_LABEL_WIDTH = 140;

/** Rough widths of Helvetica's letters, in ems. The drawing pins each run to its sum, so any font fits. */
const WIDTHS: [RegExp, number][] = [
  [/[ijl'|]/, 0.23],
  [/[ftI .,:;!/[\]]/, 0.28],
  [/[r()*"•-]/, 0.34],
  [/[cksvxyzJ]/, 0.5],
  [/[mMW]/, 0.85],
  [/[FTZ]/, 0.61],
  [/[ABEKPSVXY]/, 0.67],
  [/[wCDHNRU]/, 0.72],
  [/[GOQ]/, 0.78],
  [/[ -\u052f]/, 0.56],
];

function run(kind: TextRun["kind"], words: string, x: number, y: number): TextRun {
  const letters = [...printable(words)];
  if (letters.length > MAX_CHARACTERS) letters.splice(MAX_CHARACTERS, Infinity, "…");
  const ems = letters.reduce((sum, letter) => sum + (WIDTHS.find(([set]) => set.test(letter))?.[1] ?? 1), 0);
  const width = Math.ceil(ems * (kind === "name" ? FONT_SIZE.name * 1.09 : FONT_SIZE.other));
  return { kind, text: letters.join(""), x, y, width };
}

const endOf = ({ x, width }: TextRun): number => x + width;

function transitionRuns(transition: ChartTransition, x: number, y: number, widest: number): TextRun[] {
  const event = run(transition.automatic ? "automatic" : "event", transition.trigger, x, y);
  if (transition.guard === null) return [event];
  const guard = run("guard", `[${transition.guard}]`, endOf(event) + WORD_GAP, y);
  return [event, endOf(guard) - x > widest ? { ...guard, x, y: y + LINE_HEIGHT } : guard];
}

function captionOf(entries: Caption["entries"]): Caption {
  const runs = entries.flatMap((entry) => entry.runs);
  return {
    entries,
    width: Math.max(...runs.map(endOf)),
    height: Math.max(...runs.map(({ y }) => y)) + LINE_HEIGHT,
  };
}

/** A few small words, such as a marker's. */
export const noteCaption = (words: string): Caption => captionOf([{ runs: [run("note", words, 0, 0)] }]);

/** The label of an arrow that stands for one or more transitions. */
export function arrowCaption(transitions: ChartTransition[], isWide: boolean): Caption {
  let y = 0;
  return captionOf(
    transitions.map((transition) => {
      const runs = transitionRuns(transition, 0, y, isWide ? Infinity : MAX_LABEL_WIDTH);
      y = runs[runs.length - 1].y + LINE_HEIGHT;
      return { transition, runs };
    }),
  );
}

/** Whether a transition stays in its state, and so is listed there and has no arrow. */
export const isInternal = ({ source, targets }: ChartTransition): boolean =>
  targets.every((target) => target === source);

/** A state's name, over the transitions that stay in it, in as few rows as fit in `room` pixels. */
export function stateCaption(state: ChartState, room: number): Caption {
  if (state.history) return noteCaption(`${state.history === "deep" ? "H*" : "H"} ${state.key}`);
  const name = run("name", state.key, 0, 0);
  const title = state.type === "parallel" ? [name, run("note", "parallel", name.width + 8, 0)] : [name];
  const listed = state.transitions.filter(isInternal);
  for (let rows = 1; ; rows++) {
    const entries: Caption["entries"] = [];
    let x = 0;
    let right = 0;
    listed.forEach((transition, index) => {
      if (index > 0 && index % rows === 0) x = right + COLUMN_GAP;
      const y = LINE_HEIGHT + 3 + (index % rows) * LINE_HEIGHT;
      const sign = run("note", transition.targets.length > 0 ? "↻" : "•", x, y);
      const runs = [sign, ...transitionRuns(transition, endOf(sign) + WORD_GAP, y, Infinity)];
      right = Math.max(right, ...runs.map(endOf));
      entries.push({ transition, runs });
    });
    if (right <= room || rows >= listed.length) return captionOf([{ runs: title }, ...entries]);
  }
}
