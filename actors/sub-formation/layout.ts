import { poseOf, type Anchor } from "../../field/movement/anchor.ts";
import { beginMarch } from "../../field/movement/march.ts";
import { anchorOf, positionAt } from "../../field/units/unit-table.ts";
import { closeFiles, openFiles, setSlots } from "../../field/movement/slots.ts";
import type { ShapeChoice } from "../../machines/sub-formation.ts";
import { assertDefined } from "../../model/assert.ts";
import type { ShapeDefinition, Slot } from "../../model/shape.ts";
import { quote } from "../../model/text.ts";
import { toOffset, type Vec } from "../../model/vec.ts";
import { builtInShapes } from "../../rules/shapes/built-in.ts";
import { layOut } from "../../rules/shapes/lay-out.ts";
import type { Feature } from "../feature.ts";
import type { World } from "../world.ts";

const DEFAULT_SPACING = 1.5;
const DEFAULT_PACE = 0.9;

/** Metres between the widest members when a shape is at its closest. */
const CLEARANCE = 0.02;

/** A shape laid out for some members. */
export type Laid = { slots: Slot[]; spacing: number; radius: number; shape: ShapeDefinition };

/** Those who need a slot: how many, the widest one's radius, and where they stand in the squad's frame. */
export type LayoutNeeds = { count: number; radius: number; standing: readonly Vec[] };

/** Lays a shape out. If the host's shape fails, that is reported, and the squad stands in line. */
export function layShape(
  world: World,
  squad: string,
  outline: ShapeChoice,
  { count, radius, standing }: LayoutNeeds,
): Laid {
  const lay = (name: string, shape: ShapeDefinition): Laid => {
    // A spacing that was asked for goes with the squad into other shapes, unless they have one of their own.
    const asked =
      outline.spacing && (outline.spacing.shape === name || !shape.spacing)
        ? outline.spacing.metres
        : undefined;
    const natural = (shape.spacing ?? DEFAULT_SPACING) * (radius / world.settings.figures.footRadius);
    const width = 2 * radius + CLEARANCE;
    const spacing = Math.max(asked ?? natural, width);
    const slots = layOut(name, shape, {
      count: Math.max(1, count),
      files: outline.files ?? undefined,
      spacing,
      width,
      standing,
    });
    return { slots, spacing, radius, shape };
  };
  return (
    world.log.tryHostCode(
      () => `The shape ${quote(outline.shape)} of squad ${quote(squad)} threw`,
      () => lay(outline.shape, assertDefined(world.registry.shapes.get(outline.shape), "a shape")),
    ) ?? lay("line", assertDefined(builtInShapes.get("line"), "the line"))
  );
}

/** The rows of a squad's members who need slots. */
export function rowsNeedingSlots({ squads, field }: World, squad: string): number[] {
  const { members } = squads.of(squad).context;
  return anchorOf(field, squad).rows.filter((_, index) => !members[index].stayBack);
}

export function layoutNeedsOf(world: World, anchor: Anchor): LayoutNeeds {
  const { field } = world;
  const rows = rowsNeedingSlots(world, anchor.id);
  const pose = poseOf(anchor);
  return {
    count: rows.length,
    radius: rows.reduce(
      (widest, row) => Math.max(widest, field.units.radius[row]),
      world.settings.figures.footRadius,
    ),
    standing: rows.map((row) => toOffset(pose, positionAt(field, row))),
  };
}

/** Puts a sub-formation's slots on the ground, and tells its chart. */
export function laySlots(world: World, squad: string): void {
  const anchor = anchorOf(world.field, squad);
  const muster = layoutNeedsOf(world, anchor);
  const { slots, spacing, radius, shape } = layShape(
    world,
    squad,
    world.subFormations.of(squad).context,
    muster,
  );
  const { march, radius: was } = anchor;
  anchor.laidOutFor = muster.count;
  anchor.spacing = spacing;
  anchor.radius = radius;
  anchor.paceShare = shape.pace ?? DEFAULT_PACE;
  anchor.facesOut = shape.facesOut ?? false;
  setSlots(world.field, anchor, slots);
  // Riders and those on foot cannot take the same paths.
  if (march && radius !== was) beginMarch(world.field, anchor, march.ordered);
  world.subFormations.send(squad, { type: "LAID_OUT" });
}

/** Connects sub-formations' charts to their anchors. */
export function layoutPart(world: World): Feature {
  const { subFormations, field } = world;
  world.squads.on("mustered", (squad) => {
    if (world.squads.get(squad) && subFormations.of(squad).matches("layingOut")) laySlots(world, squad);
  });
  subFormations.on("laidOut", (squad) => world.squads.send(squad, { type: "SLOTS_READY" }));
  subFormations.on("narrowed", (squad, { files }) => closeFiles(anchorOf(field, squad), files));
  subFormations.on("widened", (squad) => openFiles(anchorOf(field, squad)));
  world.sequence.listen(world.signals.reports.stream$, (report) => {
    if (report.type === "narrows") subFormations.send(report.squad, { type: "NARROW", files: report.files });
    else if (report.type === "roomToWiden") subFormations.send(report.squad, { type: "WIDEN" });
    else if (report.type === "remounted") subFormations.send(report.squad, { type: "RESHAPE" });
    else if (report.type === "turned") world.squads.send(report.squad, { type: "TURNED" });
  });
  return { name: "layout" };
}
