import type { SnapshotFrom } from "xstate";
import { createAnchor } from "../field/anchor.ts";
import { refresh } from "../field/modifiers.ts";
import { anchorOf, forgetWay, recordAt, recordOf, rowOf } from "../field/roll.ts";
import { wake } from "../field/sleep.ts";
import type { squadMachine } from "../machines/index.ts";
import type { Allegiance, SquadContext } from "../machines/squad-setup.ts";
import type { Member } from "../model/member.ts";
import { present } from "../model/present.ts";
import type { Outline } from "../machines/sub-formation.ts";
import { quote } from "../model/text.ts";
import type { TroopClass } from "../model/troops.ts";
import type { Pose } from "../model/vec.ts";
import { leaderRoleOf } from "../rules/roles.ts";
import { definitionNamed } from "./definitions.ts";
import type { Part } from "./part.ts";
import { formationIdOf } from "./squad-index.ts";
import { squadView } from "./views.ts";
import { generateId, type World } from "./world.ts";

/** What a new squad starts from. */
export type Charter = Allegiance & {
  id?: string;
  pose: Pose;
  troop: TroopClass;
  /** How many members it waits for before it asks for slots. At least 1. */
  awaited: number;
  definition?: string | null;
  shape?: string;
  files?: number | null;
  spacing?: number | null;
};

/** Starts a squad, its sub-formation and its anchor, with no members yet. */
export function foundSquad(world: World, charter: Charter): string {
  const { field, settings } = world;
  const { side, formation, owner, troop, awaited, pose } = charter;
  const id = charter.id ?? generateId(world, "squad", (taken) => field.anchors.has(taken));
  const definition = definitionNamed(world, charter.definition);
  const anchor = createAnchor(id, field.nextSerial++, side, pose);
  anchor.arrivalRadius = definition?.response?.arrivalRadius ?? settings.figures.arrivalRadius;
  anchor.catchUpSpeed = definition?.response?.catchUpSpeed ?? Infinity;
  anchor.facesTravel = definition?.response?.facing !== "formation";
  anchor.walks = settings.movement === "builtin";
  field.anchors.set(id, anchor);
  world.subFormations.spawn(id, { id, ...outlineOf(world, charter) });
  const leaderRole = leaderRoleOf(definition);
  world.squads.spawn(id, {
    id,
    side,
    formation,
    owner,
    troop,
    awaited,
    leaderRole,
    definition: charter.definition ?? null,
  });
  return id;
}

/** A new squad's shape, width and spacing: as asked, or else as its definition says. */
export function outlineOf(
  world: World,
  charter: Pick<Charter, "definition" | "shape" | "files" | "spacing">,
): Outline {
  const definition = definitionNamed(world, charter.definition);
  const shape = charter.shape ?? definition?.shapes?.[0] ?? "line";
  const metres = charter.spacing ?? definition?.spacing;
  return {
    shape,
    files: charter.files ?? definition?.files ?? null,
    spacing: metres === undefined ? null : { metres, shape },
  };
}

/** Adds units that are in no squad. `arrived` is how many of those that it awaits it need wait for no longer. */
export function joinSquad(world: World, squad: string, members: Omit<Member, "slot">[], arrived = 0): void {
  const awaited = world.squads.get(squad)?.context.awaited;
  if (awaited === undefined) return;
  world.squads.send(squad, {
    type: "JOINED",
    members: members.map((member) => ({ ...member, slot: null })),
    awaited: awaited - arrived,
  });
}

/** Takes units out of whichever squads they are in. They stay on the field. */
export function leaveSquads(world: World, units: readonly string[]): void {
  const bySquad = new Map<string, string[]>();
  for (const unit of units) {
    const squad = recordOf(world.field, unit)?.squad;
    if (squad != null && !bySquad.get(squad)?.push(unit)) bySquad.set(squad, [unit]);
  }
  for (const [squad, leaving] of bySquad) world.squads.send(squad, { type: "LEFT", units: leaving });
}

/** Gives a squad another owner, side or formation. */
export function handOver(world: World, squad: string, change: Partial<Allegiance>): void {
  const { side, formation, owner } = world.squads.of(squad).context;
  world.squads.send(squad, { type: "HAND_OVER", side, formation, owner, ...change });
}

type SquadSnapshot = SnapshotFrom<typeof squadMachine>;

/** Keeps units, anchors and formations true to the squads' charts. */
export function squadsPart(world: World): Part {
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
      last: squadView(world, present(lastSeen.get(squad), "a squad")),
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
  field.camps = null;
  anchor.side = now.side;
  anchor.rows = now.members.map((member) => rowOf(field, member.id));

  const joined: string[] = [];
  now.members.forEach((member, index) => {
    const row = anchor.rows[index];
    const record = recordAt(field, row);
    record.role = member.role;
    record.side = now.side;
    record.formation = now.formation;
    if (member.slot !== null && member !== was.members[index]) field.units.place[row] = member.slot;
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
  forgetWay(field, row);
  refresh(field, row);
  return record.id;
}
