import type { Field } from "../../field/field.ts";
import { poseOf, type Anchor } from "../../field/movement/anchor.ts";
import { aim } from "../../field/movement/intents.ts";
import { checkStraightPath } from "../../field/movement/route.ts";
import { growSlots, setLayout, setTrailing, slotsOf } from "../../field/movement/slots.ts";
import { anchorOf, positionAt, recordAt } from "../../field/units/unit-table.ts";
import { quote } from "../../model/text.ts";
import { toOffset } from "../../model/vec.ts";
import { assignAfresh, assignGaps } from "../../rules/slot-choice.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Squads } from "../squad/squads.ts";
import { layoutNeedsOf, layShape, slotChoicesFor, type SlotCandidate } from "./layout.ts";
import type { SubFormations } from "./sub-formations.ts";

/** A squad that grows to more than this many times its slots is laid out again, rather than drawn out behind. */
const OUTGROWN = 3;

/** Lays squads' slots on the ground, and gives them to members. */
export class Slots {
  constructor(
    private readonly runtime: Runtime,
    private readonly field: Field,
    private readonly squads: Squads,
    private readonly subFormations: SubFormations,
  ) {}

  /** Lays out every sub-formation that is reshaping, or whose squad no longer fits it. */
  layDue(): void {
    const { squads, subFormations } = this;
    for (const squad of squads.tagged("assigningSlots"))
      if (this.hasOutgrown(anchorOf(this.field, squad))) subFormations.send(squad, { type: "RESHAPE" });
    for (const squad of subFormations.tagged("reshaping")) this.lay(squad);
  }

  /** Assigns the slots of every squad that is waiting for that, once however many changes it has had. */
  assignDue(): void {
    for (const squad of this.squads.tagged("assigningSlots")) this.assign(squad);
  }

  /** Puts a sub-formation's slots on the ground, and tells its chart. */
  lay(squad: string): void {
    const { field, subFormations } = this;
    const anchor = anchorOf(field, squad);
    const needs = layoutNeedsOf(field, anchor, this.squads.rowsNeedingSlots(squad));
    const { radius } = anchor;
    setLayout(field, anchor, layShape(this.runtime, subFormations.of(squad).context, needs, squad));
    // Riders and those on foot cannot take the same paths.
    if (radius !== anchor.radius) subFormations.replan(squad);
    subFormations.send(squad, { type: "LAID_OUT" });
  }

  assign(squad: string): void {
    const { field, squads } = this;
    const snapshot = squads.of(squad);
    const { members, definition } = snapshot.context;
    const anchor = anchorOf(field, squad);
    const rows = squads.rowsNeedingSlots(squad);
    const { narrowedTo } = this.subFormations.of(squad).context;
    const oldSlots = anchor.slotCount;
    if (rows.length > oldSlots && this.growsAtTheRear(anchor))
      growSlots(field, anchor, rows.length, narrowedTo);

    const pose = poseOf(anchor);
    const candidates = rows.map((row): SlotCandidate => {
      const { id, role } = recordAt(field, row);
      const { x, y } = toOffset(pose, positionAt(field, row));
      return { x, y, id, role, tags: squads.tagsAt(row) };
    });
    const laid = { slots: slotsOf(anchor), offsets: anchor.offsets, spacing: anchor.spacing };
    const choices = slotChoicesFor(this.runtime, definition, candidates, laid, squad);
    const held = members.filter((member) => !member.stayBack).map((member) => member.slot ?? -1);
    const chosen = snapshot.hasTag("closingGaps")
      ? assignGaps(candidates, held, choices, oldSlots)
      : assignAfresh(candidates, choices);

    rows.forEach((row, index) => {
      const wasTrailing = field.units.place[row] >= 0 && held[index] < 0;
      if (chosen[index] < 0 && !wasTrailing) this.reportSlotless(squad, candidates[index]);
    });
    setTrailing(
      field,
      anchor,
      rows.filter((_, index) => chosen[index] < 0),
      narrowedTo,
    );
    let next = 0;
    const slots = members
      .map((member) => (member.stayBack ? -1 : chosen[next++]))
      .map((slot) => (slot < 0 ? null : slot));
    checkStraightPath(field, anchor);
    squads.setSlots(squad, slots);
    // Within a tick this would be a step too many, in which members would turn and speed up.
    if (snapshot.hasTag("firstTime") && !this.runtime.clock.isStepping) aim(field, anchor, { isStep: false });
  }

  /** A fixed list of offsets, or a function that gives slots terms, says for itself where further members go. */
  private growsAtTheRear({ id, terms }: Anchor): boolean {
    const shape = this.runtime.registry.shapes.get(this.subFormations.of(id).context.shape);
    return terms === null && !Array.isArray(shape?.slots);
  }

  private hasOutgrown(anchor: Anchor): boolean {
    if (anchor.laidOutFor > 0) return false;
    const rows = this.squads.rowsNeedingSlots(anchor.id);
    return (
      rows.some((row) => this.field.units.radius[row] > anchor.radius) ||
      rows.length > anchor.slotCount * (this.growsAtTheRear(anchor) ? OUTGROWN : 1)
    );
  }

  private reportSlotless(squad: string, { id, role }: SlotCandidate): void {
    this.runtime.publish({ type: "unit.slotless", unit: id, squad });
    this.runtime.log.warning(
      "Formation",
      `No slot of squad ${quote(squad)} is left for unit ${quote(id)}, a ${quote(role)}; it trails the squad`,
    );
  }
}
