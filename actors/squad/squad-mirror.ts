import type { SnapshotFrom } from "xstate";
import { refresh } from "../../field/units/modifiers.ts";
import { anchorOf, clearDetour, recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import { wake } from "../../field/movement/sleep.ts";
import type { squadMachine } from "../../machines/index.ts";
import type { SquadContext } from "../../machines/squad-setup.ts";
import { assertDefined } from "../../model/assert.ts";
import { quote } from "../../model/text.ts";
import type { Feature } from "../feature.ts";
import { formationIdOf } from "./squad-index.ts";
import { squadView } from "../views.ts";
import { type World } from "../world.ts";

type SquadSnapshot = SnapshotFrom<typeof squadMachine>;

/** Keeps units, anchors and formations true to the squads' charts. */
export function squadsPart(world: World): Feature {
  const { squads, field, publish } = world;
  squads.mirror((id, after, before) => {
    const was = before?.context;
    const isGone = after.status === "done";
    const moved = !was || was.side !== after.context.side || was.formation !== after.context.formation;
    if (was && (moved || was.members !== after.context.members)) mirrorMembers(world, after.context, was);
    if (!isGone && (moved || was.owner !== after.context.owner)) enterFormation(world, after.context);
    if (was && (isGone || moved || was.owner !== after.context.owner)) {
      world.formations.send(formationIdOf(was), { type: "SQUAD_LEFT", owner: was.owner });
    }
    if (before && isGone) lastSeen.set(id, { ...before, context: after.context } as SquadSnapshot);
  });
  const lastSeen = new Map<string, SquadSnapshot>();

  squads.on("activated", (squad) => publish({ type: "squad.activated", squad }));
  squads.on("orderEnded", (squad, { given, outcome }) =>
    publish({ type: "order.ended", order: given.id, squad, outcome }),
  );
  squads.on("disbanded", (squad) => {
    publish({
      type: "squad.disbanded",
      squad,
      last: squadView(world, assertDefined(lastSeen.get(squad), "a squad")),
    });
    lastSeen.delete(squad);
    world.subFormations.send(squad, { type: "DISSOLVE" });
  });
  world.subFormations.on("dissolved", (squad) => {
    const anchor = anchorOf(field, squad);
    wake(field, anchor);
    field.awake.delete(anchor);
    field.claims.set(anchor, null);
    field.squadSearches.cancel(squad);
    field.anchors.delete(squad);
    world.subFormations.remove(squad);
    squads.remove(squad);
  });
  world.sequence.listen(world.signals.membership.stream$, ({ formation }) => {
    const captain = world.formations.get(formation)?.context.captain;
    const record = captain == null ? null : recordOf(field, captain);
    if (record === undefined || (record && formationIdOf(record) !== formation)) {
      world.formations.send(formation, { type: "APPOINT", unit: null });
    }
  });
  return { name: "squads" };
}

function enterFormation(world: World, { id: squad, side, formation: index, owner }: SquadContext): void {
  const id = formationIdOf({ side, formation: index });
  if (!world.formations.get(id)) world.formations.spawn(id, { id, side, index });
  world.formations.send(id, { type: "SQUAD_JOINED", owner });
  world.log.info(
    "Formation",
    `Squad ${quote(squad)} is in formation ${quote(id)}, under ${owner === null ? "the AI" : quote(owner)}`,
  );
}

function mirrorMembers(world: World, now: SquadContext, was: SquadContext): void {
  const { field } = world;
  const anchor = anchorOf(field, now.id);
  wake(field, anchor);
  const oldRows = anchor.rows;
  if (oldRows.length === 0 || now.members.length === 0 || anchor.side !== now.side) field.squadsBySide = null;
  anchor.side = now.side;
  anchor.rows = now.members.map(({ id }, index) =>
    id === was.members[index]?.id ? oldRows[index] : rowOf(field, id),
  );

  const joined: string[] = [];
  now.members.forEach((member, index) => {
    const row = anchor.rows[index];
    const record = recordAt(field, row);
    record.role = member.role;
    record.side = now.side;
    record.formation = now.formation;
    if (member.slot !== null && member.slot < anchor.slotCount) field.units.place[row] = member.slot;
    if (record.squad === now.id) return;
    record.squad = now.id;
    joined.push(member.id);
    refresh(field, row);
  });

  const left: string[] = [];
  if (oldRows.length + joined.length > anchor.rows.length) {
    const staying = new Set(anchor.rows);
    for (const row of oldRows) if (!staying.has(row)) left.push(release(world, row));
  }
  const changed = joined.length + left.length > 0;
  if (changed) anchor.laidOutFor = 0;
  if (changed || formationIdOf(was) !== formationIdOf(now)) {
    world.signals.membership.post({ squad: now.id, formation: formationIdOf(was), left, joined });
  }
}

function release({ field }: World, row: number): string {
  const { units } = field;
  const record = recordAt(field, row);
  record.squad = null;
  if (record.steered === "here") record.steered = null;
  units.place[row] = -1;
  units.shouldMove[row] = units.intentSpeed[row] = units.stepX[row] = units.stepY[row] = 0;
  clearDetour(field, row);
  refresh(field, row);
  return record.id;
}
