import { poseOf, type Anchor } from "../../field/movement/anchor.ts";
import { aim } from "../../field/movement/intents.ts";
import { replanIfOutgrown } from "../../field/movement/march.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { setRearPlaces, slotsOf } from "../../field/movement/slots.ts";
import type { Definition } from "../../model/definition.ts";
import { syncResult } from "../../model/host-code.ts";
import type { Slot } from "../../model/shape.ts";
import { quote } from "../../model/text.ts";
import { toOffset } from "../../model/vec.ts";
import type { Candidate } from "../../rules/fill-slots.ts";
import { offsetAt } from "../../rules/offsets.ts";
import { rearPlaces } from "../../rules/reconcile.ts";
import { assignAfresh, assignGaps, type SlotChoices } from "../../rules/slot-choice.ts";
import { applySlotRules } from "../../rules/slot-rules.ts";
import { definitionOf } from "./definitions.ts";
import { laySlots, rowsNeedingSlots } from "../sub-formation/layout.ts";
import { tagsAt } from "../views.ts";
import type { World } from "../world.ts";

/** A squad that grows to more than this many times its slots is laid out again, rather than drawn out behind. */
const OUTGROWN = 3;

/** One who is to be given a slot. */
export type SlotCandidate = Candidate & { id: string };

/** Lays out every sub-formation that is reshaping, or whose squad no longer fits it. */
export function reshapeDue(world: World): void {
  for (const squad of world.index.assigningSlots()) {
    if (hasOutgrown(world, anchorOf(world.field, squad)))
      world.subFormations.send(squad, { type: "RESHAPE" });
  }
  for (const squad of world.index.reshaping()) laySlots(world, squad);
}

/** Assigns the slots of every squad that is waiting for that, once however many changes it has had. */
export function assignDue(world: World): void {
  for (const squad of world.index.assigningSlots()) assign(world, squad);
}

/** A fixed list of offsets, or a function that gives slots terms, says for itself where further members go. */
const growsAtTheRear = (world: World, anchor: Anchor): boolean =>
  anchor.terms === null &&
  !Array.isArray(world.registry.shapes.get(world.subFormations.of(anchor.id).context.shape)?.slots);

function hasOutgrown(world: World, anchor: Anchor): boolean {
  if (anchor.laidOutFor > 0) return false;
  const rows = rowsNeedingSlots(world, anchor.id);
  return (
    rows.some((row) => world.field.units.radius[row] > anchor.radius) ||
    rows.length > anchor.slotCount * (growsAtTheRear(world, anchor) ? OUTGROWN : 1)
  );
}

/** Slots with a definition's terms and scores. A score that fails is reported, and none of its scores counts. */
export function slotChoicesFor(
  world: World,
  squad: { id: string; definitionName: string | null | undefined; definition: Definition | undefined },
  seekers: readonly SlotCandidate[],
  { slots: bare, offsets, spacing }: { slots: Slot[]; offsets: Float64Array; spacing: number },
): SlotChoices {
  const { definition } = squad;
  const slots = definition?.slots ? applySlotRules(bare, definition.slots, spacing) : bare;
  const lying = slots.map((slot, index) =>
    slot.x === offsets[2 * index] && slot.y === offsets[2 * index + 1]
      ? slot
      : { ...slot, ...offsetAt(offsets, index) },
  );
  const score = definition?.score;
  const scores =
    score &&
    world.log.tryHostCode(
      () =>
        `The score of definition ${quote(squad.definitionName ?? "")}, in squad ${quote(squad.id)}, threw`,
      () => {
        const shown = slots.map((slot) => Object.freeze({ ...slot }));
        return seekers.map(({ id, role, tags }) =>
          Float64Array.from(shown, (slot) => {
            const cost = syncResult(score({ id, role, tags }, slot));
            if (Number.isFinite(cost)) return cost;
            throw new Error(
              `it gave ${String(cost)} for unit ${quote(id)}, and a score must be a finite number`,
            );
          }),
        );
      },
    );
  return { slots, lying, spacing, score: scores && ((member, slot) => scores[member][slot]) };
}

export function assign(world: World, squad: string): void {
  const { field } = world;
  const snapshot = world.squads.of(squad);
  const anchor = anchorOf(field, squad);
  const rows = rowsNeedingSlots(world, squad);
  const oldSlots = anchor.slotCount;
  if (rows.length > anchor.slotCount && growsAtTheRear(world, anchor)) {
    setRearPlaces(
      field,
      anchor,
      anchor.slotCount,
      rearPlaces(slotsOf(anchor), rows.length - anchor.slotCount, anchor.spacing),
    );
    anchor.slotCount = rows.length;
  }

  const pose = poseOf(anchor);
  const seekers = rows.map((row): SlotCandidate => {
    const { id, role } = recordAt(field, row);
    const { x, y } = toOffset(pose, positionAt(field, row));
    return { x, y, id, role, tags: tagsAt(world, row) };
  });
  const kind = {
    id: squad,
    definitionName: snapshot.context.definition,
    definition: definitionOf(world, squad),
  };
  const seats = slotChoicesFor(world, kind, seekers, {
    slots: slotsOf(anchor),
    offsets: anchor.offsets,
    spacing: anchor.spacing,
  });
  const { members } = snapshot.context;
  const held = members.filter((member) => !member.stayBack).map((member) => member.slot ?? -1);
  const isClosingGaps = snapshot.hasTag("closingGaps");
  const chosen = isClosingGaps ? assignGaps(seekers, held, seats, oldSlots) : assignAfresh(seekers, seats);

  trail(
    world,
    anchor,
    rows.filter((_, index) => chosen[index] < 0),
    (row) => field.units.place[row] < 0 || held[rows.indexOf(row)] >= 0,
  );
  let seeker = 0;
  const slots = members
    .map((member) => (member.stayBack ? -1 : chosen[seeker++]))
    .map((slot) => (slot < 0 ? null : slot));
  replanIfOutgrown(field, anchor);
  world.squads.send(squad, { type: "ASSIGNED", slots });
  if (snapshot.hasTag("firstTime")) aim(field, anchor);
}

/** Gives members who have no slot places behind the squad, and reports those to whom that is new. */
function trail(world: World, anchor: Anchor, rows: number[], isNews: (row: number) => boolean): void {
  const { field } = world;
  const behind = rows.length === 0 ? [] : rearPlaces(slotsOf(anchor), rows.length, anchor.spacing);
  setRearPlaces(
    field,
    anchor,
    anchor.slotCount,
    behind.map(({ x, y }) => ({ x, y: y - anchor.spacing / 2 })),
  );
  rows.forEach((row, index) => {
    const { id, role } = recordAt(field, row);
    if (isNews(row)) {
      world.publish({ type: "unit.slotless", unit: id, squad: anchor.id });
      world.log.warning(
        "Formation",
        `No slot of squad ${quote(anchor.id)} is left for unit ${quote(id)}, a ${quote(role)}; it trails the squad`,
      );
    }
    field.units.place[row] = anchor.slotCount + index;
  });
}
