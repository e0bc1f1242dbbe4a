import type { Spawn } from "../../actors/news.ts";
import type { Needs } from "../../actors/world.ts";
import { facingOf, poseOf } from "../../field/movement/anchor.ts";
import { slotsOf } from "../../field/movement/slots.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { toGround } from "../../model/vec.ts";
import { rearPlaces } from "../../rules/reconcile.ts";
import { plainRoleOf, refuseRoles, withRole } from "../../rules/roles.ts";
import { refuseNewcomers, rolesIn } from "./checks.ts";

type Deps = Needs<"settings" | "field" | "battle" | "squads" | "peers" | "spawner">;

export function recruit(deps: Deps, { squad, members: asked }: Checked<"recruit">): Reply<"recruit"> {
  const { field } = deps;
  const { context } = deps.squads.of(squad);
  const definition = deps.squads.definitionOf(squad);
  const members = asked.map((member) => withRole(definition, member, member.role ?? plainRoleOf(definition)));
  const refusal =
    refuseRoles(definition, [...rolesIn(deps, squad), ...members.map((member) => member.role)]) ??
    refuseNewcomers(deps, context.side, members);
  if (refusal) return refusal;

  const anchor = anchorOf(field, squad);
  const slots = anchor.slotCount > 0 ? slotsOf(anchor) : [{ x: 0, y: 0 }];
  const places = rearPlaces(slots, members.length, anchor.spacing || 1);
  const reserved = new Set(members.map((member) => member.id));
  const spawns = members.map((member, index): Spawn => {
    const record = deps.spawner.createRecord(context, member, reserved);
    const exact = member.at !== undefined && field.ground.isWalkable(member.at.x, member.at.y);
    const at = member.at ?? inSightOfCentre(deps, squad, toGround(poseOf(anchor), places[index]));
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
  deps.squads.join(squad, [], -spawns.length);
  if (deps.battle.state === "lobby") deps.spawner.queue.add(spawns);
  return {
    ok: true,
    units: (deps.battle.state === "lobby" ? spawns : deps.spawner.appear(spawns)).map((spawn) => spawn.id),
  };
}

/** A point, or the squad's centre if a wall lies between the two. */
function inSightOfCentre({ field }: Deps, squad: string, at: Spawn["at"]): Spawn["at"] {
  const { x, y } = anchorOf(field, squad);
  return field.ground.isClear(x, y, at.x, at.y, 0.1) ? at : { x, y };
}
