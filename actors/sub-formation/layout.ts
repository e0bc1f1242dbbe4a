import type { Field } from "../../field/field.ts";
import { poseOf, type Anchor } from "../../field/movement/anchor.ts";
import type { Layout } from "../../field/movement/slots.ts";
import { positionAt } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { handed, type Axes } from "../../model/axes.ts";
import type { Score } from "../../model/definition.ts";
import { syncResult } from "../../model/host-code.ts";
import { definitionNamed } from "../../model/registry.ts";
import type { ShapeDefinition, Slot } from "../../model/shape.ts";
import { quote } from "../../model/text.ts";
import { toOffset, type Vec } from "../../model/vec.ts";
import type { Candidate } from "../../rules/fill-slots.ts";
import { offsetAt, type Offsets } from "../../rules/offsets.ts";
import type { ShapeChoice } from "../../rules/shape-choice.ts";
import { builtInShapes } from "../../rules/shapes/built-in.ts";
import { layOut } from "../../rules/shapes/lay-out.ts";
import type { SlotChoices } from "../../rules/slot-choice.ts";
import { applySlotRules } from "../../rules/slot-rules.ts";
import type { Runtime } from "../runtime/runtime.ts";

export type LayoutDeps = Pick<Runtime, "registry" | "settings" | "log">;

const DEFAULT_SPACING = 1.5;

/** Metres between the widest members when a shape is at its closest. */
const CLEARANCE = 0.02;

/** Those who need a slot: the radius of each, and where they stand in the squad's frame. */
export type LayoutNeeds = { radii: readonly number[]; standing: readonly Vec[] };

/** The largest radius, and the next largest. Spacing goes by the second, so that one large body does not spread a squad. */
function widestTwo(radii: readonly number[], usual: number): [number, number] {
  let [first, second] = [0, 0];
  for (const radius of radii) {
    if (radius > second) second = Math.min(radius, first);
    if (radius > first) first = radius;
  }
  return [first || usual, second || first || usual];
}

/** Lays a shape out. If the host's shape fails, the squad stands in line. That is logged if `squad` is given. */
export function layShape(
  { registry, settings, log }: LayoutDeps,
  choice: ShapeChoice,
  { radii, standing }: LayoutNeeds,
  squad?: string,
): Layout {
  const mirror = (slot: Slot): Slot => handed(settings.axes, slot);
  const count = radii.length;
  const [radius, second] = widestTwo(radii, settings.figures.footRadius);
  const lay = (name: string, shape: ShapeDefinition): Layout => {
    // A spacing that was asked for goes with the squad into other shapes, unless they have one of their own.
    const asked =
      choice.spacing && (choice.spacing.shape === name || !shape.spacing) ? choice.spacing.metres : undefined;
    const natural = (shape.spacing ?? DEFAULT_SPACING) * (second / settings.figures.footRadius);
    const width = radius + second + CLEARANCE;
    const spacing = Math.max(asked ?? natural, width);
    const files = choice.files ?? undefined;
    const request = { count: Math.max(1, count), files, spacing, width, standing: standing.map(mirror) };
    const slots = layOut(name, shape, request).map(mirror);
    return { slots, count, spacing, radius, shape };
  };
  return (
    log.tryHostCode(
      () => squad && `The shape ${quote(choice.shape)} of squad ${quote(squad)} threw`,
      () => lay(choice.shape, assertDefined(registry.shapes.get(choice.shape), "a shape")),
    ) ?? lay("line", assertDefined(builtInShapes.get("line"), "the line"))
  );
}

export function layoutNeedsOf(field: Field, anchor: Anchor, rows: readonly number[]): LayoutNeeds {
  const pose = poseOf(anchor);
  return {
    radii: rows.map((row) => field.units.radius[row]),
    standing: rows.map((row) => toOffset(pose, positionAt(field, row))),
  };
}

/** One who is to be given a slot. */
export type SlotCandidate = Candidate & { id: string };

/** Slots with a definition's terms and scores. If a score fails, none counts. That is logged if `squad` is given. */
export function slotChoicesFor(
  { registry, settings, log }: LayoutDeps,
  definitionName: string | null | undefined,
  candidates: readonly SlotCandidate[],
  { slots: bare, offsets, spacing }: { slots: Slot[]; offsets: Offsets; spacing: number },
  squad?: string,
): SlotChoices {
  const definition = definitionNamed(registry, definitionName);
  const slots = definition?.slots ? applySlotRules(bare, definition, spacing) : bare;
  const lying = slots.map((slot, index) =>
    slot.x === offsets[2 * index] && slot.y === offsets[2 * index + 1]
      ? slot
      : { ...slot, ...offsetAt(offsets, index) },
  );
  const score = definition?.score;
  const scores =
    score &&
    log.tryHostCode(
      () =>
        squad && `The score of definition ${quote(definitionName ?? "")}, in squad ${quote(squad)}, threw`,
      () => scoreAll(score, candidates, slots, settings.axes),
    );
  return { slots, lying, spacing, score: scores && ((member, slot) => scores[member][slot]) };
}

function scoreAll(
  score: Score,
  candidates: readonly SlotCandidate[],
  slots: readonly Slot[],
  axes: Axes,
): Float64Array[] {
  const shown = slots.map((slot) => Object.freeze(handed(axes, slot)));
  return candidates.map(({ id, role, tags }) =>
    Float64Array.from(shown, (slot) => {
      const cost = syncResult(score({ id, role, tags }, slot));
      if (Number.isFinite(cost)) return cost;
      throw new Error(`it gave ${String(cost)} for unit ${quote(id)}, and a score must be a finite number`);
    }),
  );
}
