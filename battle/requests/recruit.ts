import { definitionOf, rolesIn } from "../../actors/squad/definitions.ts";
import { appear, createRecord, type Spawn } from "../../actors/squad/spawning.ts";
import { joinSquad } from "../../actors/squad/squads.ts";
import { inLobby, type World } from "../../actors/world.ts";
import { facingOf, poseOf } from "../../field/movement/anchor.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { slotsOf } from "../../field/movement/slots.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { toGround } from "../../model/vec.ts";
import { rearPlaces } from "../../rules/reconcile.ts";
import { plainRoleOf, refuseRoles, withRole } from "../../rules/roles.ts";
import { refuseNewcomers } from "./checks.ts";

export function recruit(world: World, { squad, members: asked }: Checked<"recruit">): Reply<"recruit"> {
  const { field } = world;
  const { context } = world.squads.of(squad);
  const definition = definitionOf(world, squad);
  const members = asked.map((member) => withRole(definition, member, member.role ?? plainRoleOf(definition)));
  const refusal =
    refuseRoles(definition, [...rolesIn(world, squad), ...members.map((member) => member.role)]) ??
    refuseNewcomers(world, context.side, members);
  if (refusal) return refusal;

  const anchor = anchorOf(field, squad);
  const slots = anchor.slotCount > 0 ? slotsOf(anchor) : [{ x: 0, y: 0 }];
  const places = rearPlaces(slots, members.length, anchor.spacing || 1);
  const reserved = new Set(members.map((member) => member.id));
  const spawns = members.map((member, index): Spawn => {
    const record = createRecord(world, context, member, reserved);
    const exact = member.at !== undefined && field.ground.isWalkable(member.at.x, member.at.y);
    const at = member.at ?? inSightOfCentre(world, squad, toGround(poseOf(anchor), places[index]));
    return {
      id: record.id,
      due: 0,
      reinforcement: false,
      record,
      squad,
      at,
      facing: facingOf(anchor),
      exact,
    };
  });
  joinSquad(world, squad, [], -spawns.length);
  if (inLobby(world)) world.spawns.add(spawns);
  return { ok: true, units: (inLobby(world) ? spawns : appear(world, spawns)).map((spawn) => spawn.id) };
}

/** A point, or the squad's centre if a wall lies between the two. */
function inSightOfCentre({ field }: World, squad: string, at: Spawn["at"]): Spawn["at"] {
  const { x, y } = anchorOf(field, squad);
  return field.ground.isClear(x, y, at.x, at.y, 0.1) ? at : { x, y };
}
