import { createAnchor } from "../../field/movement/anchor.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { Ownership } from "../../machines/squad-setup.ts";
import type { ShapeChoice } from "../../machines/sub-formation.ts";
import { seated, type Member } from "../../model/member.ts";
import type { TroopClass } from "../../model/troops.ts";
import type { Pose } from "../../model/vec.ts";
import { leaderRoleOf } from "../../rules/roles.ts";
import { definitionNamed } from "./definitions.ts";
import { generateId, type World } from "../world.ts";

/** What a new squad starts from. */
export type SquadInit = Ownership & {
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
export function createSquadActors(world: World, charter: SquadInit): string {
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
  world.subFormations.spawn(id, { id, ...shapeChoiceOf(world, charter) });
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
export function shapeChoiceOf(
  world: World,
  charter: Pick<SquadInit, "definition" | "shape" | "files" | "spacing">,
): ShapeChoice {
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
    members: members.map((member) => seated(member, null)),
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
export function handOver(world: World, squad: string, change: Partial<Ownership>): void {
  const { side, formation, owner } = world.squads.of(squad).context;
  world.squads.send(squad, { type: "HAND_OVER", side, formation, owner, ...change });
}
