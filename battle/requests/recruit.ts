import type { Needs } from "../../actors/world.ts";
import { poseOf } from "../../field/movement/anchor.ts";
import { slotsOf } from "../../field/movement/slots.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { toGround } from "../../model/vec.ts";
import { rearPlaces } from "../../rules/reconcile.ts";
import { plainRoleOf, refuseRoles, withRole } from "../../rules/roles.ts";
import { refuseNewcomers } from "./checks.ts";

type Deps = Needs<"settings" | "field" | "battle" | "squads" | "peers" | "spawner">;

/** Adds members at a squad's rear, or at its centre where a wall lies between the two. */
export function recruit(deps: Deps, { squad, members: asked }: Checked<"recruit">): Reply<"recruit"> {
  const { field, squads, spawner } = deps;
  const { side, formation, troop } = squads.of(squad).context;
  const definition = squads.definitionOf(squad);
  const members = asked.map((member) => withRole(definition, member, member.role ?? plainRoleOf(definition)));
  const refusal =
    refuseRoles(definition, [...spawner.membersToBe(squad), ...members]) ??
    refuseNewcomers(deps, side, members);
  if (refusal) return refusal;

  const anchor = anchorOf(field, squad);
  const pose = poseOf(anchor);
  const slots = anchor.slotCount > 0 ? slotsOf(anchor) : [{ x: 0, y: 0 }];
  const places = rearPlaces(slots, members.length, anchor.spacing || 1);
  const reserved = new Set(members.map((member) => member.id));
  const spawns = members.map((member, index) => {
    const rear = toGround(pose, places[index]);
    const at = member.at ?? (field.ground.isClear(anchor.x, anchor.y, rear.x, rear.y, 0.1) ? rear : pose.at);
    const exact = member.at !== undefined && field.ground.isWalkable(at.x, at.y);
    return spawner.plan(
      { ...member, side, formation, troop: member.troop ?? troop },
      { ...pose, squad, at, exact },
      reserved,
    );
  });
  squads.join(squad, [], -spawns.length);
  return { ok: true, units: spawner.add(spawns, deps.battle.state === "lobby").map((spawn) => spawn.id) };
}
