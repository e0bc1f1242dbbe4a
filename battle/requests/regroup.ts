import { layoutNeedsOf, layShape, type LayoutDeps } from "../../actors/sub-formation/layout.ts";
import type { Needs } from "../../actors/world.ts";
import { facingOf, poseOf } from "../../field/movement/anchor.ts";
import { setPose } from "../../field/movement/slots.ts";
import { anchorOf, positionAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Member } from "../../model/member.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { accept, noSuch, refuse, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { mean } from "../../model/vec.ts";
import { pack } from "../../rules/offsets.ts";
import { fillRoles, plainRoleOf, refuseRoles } from "../../rules/roles.ts";
import { leads } from "../../rules/succession.ts";
import { rolesIn } from "./checks.ts";

type Deps = LayoutDeps & Needs<"field" | "squads" | "subFormations" | "peers" | "spawner">;

/** Units as their squads know them, or the reason why one of them cannot be moved. */
function movable(
  deps: Deps,
  units: readonly string[],
): Result<{ members: (Omit<Member, "slot"> & { isLeader: boolean })[] }> {
  const members = [];
  const known = new Map<string, Member>();
  for (const unit of units) {
    const { squad, role } = assertDefined(recordOf(deps.field, unit), "a unit");
    const from = squad === null ? undefined : deps.squads.of(squad).context;
    if (from && !known.has(unit)) for (const member of from.members) known.set(member.id, member);
    if (known.get(unit)?.stayBack)
      return refuse("wrongState", `unit ${quote(unit)} is staying back, and is about to leave the field`);
    members.push({ id: unit, role, isLeader: from !== undefined && leads(role, from.leaderRole) });
  }
  return { ok: true, members };
}

export function transfer(deps: Deps, units: readonly string[], to: string): Result {
  const { context } = deps.squads.of(to);
  const record = assertDefined(recordOf(deps.field, units[0]), "a unit");
  if (record.squad === to) return accept();
  if (record.side !== context.side) {
    return refuse(
      "invalid",
      `unit ${quote(record.id)} is on the side ${quote(record.side)}, and squad ${quote(to)} on ${quote(context.side)}`,
    );
  }
  const moving = movable(deps, units);
  if (!moving.ok) return moving;
  const definition = deps.squads.definitionOf(to);
  // A squad has one leader, so one who comes from another falls in with the rest.
  const members = moving.members.map(({ id, role, isLeader }) => ({
    id,
    role: isLeader ? plainRoleOf(definition) : role,
  }));
  const refusal = refuseRoles(definition, [...rolesIn(deps, to), ...members.map((member) => member.role)]);
  if (refusal) return refusal;
  deps.squads.leave(units);
  deps.squads.join(to, members);
  return accept();
}

export function split(deps: Deps, { squad, units }: Checked<"split">): Reply<"split"> {
  const { field } = deps;
  if (new Set(units).size < units.length) return refuse("invalid", "units: a unit is listed twice");
  for (const unit of units) {
    const record = recordOf(field, unit);
    if (!record) return noSuch("unit", unit);
    if (record.squad !== squad)
      return refuse("invalid", `unit ${quote(unit)} is not in squad ${quote(squad)}`);
  }
  const moving = movable(deps, units);
  if (!moving.ok) return moving;

  const { context } = deps.squads.of(squad);
  const definition = deps.squads.definitionOf(squad);
  const plain = plainRoleOf(definition);
  const roles = fillRoles(
    definition,
    moving.members.map(({ role }) => (role === plain ? undefined : role)),
  );
  const { shape, spacing } = deps.subFormations.of(squad).context;
  const parent = anchorOf(field, squad);
  const pose = {
    at: mean(units.map((unit) => positionAt(field, rowOf(field, unit)))),
    facing: facingOf(parent),
  };
  const { side, formation, owner, troop } = context;
  const init = {
    side,
    formation,
    owner,
    troop,
    definition: context.definition,
    shape,
    spacing: spacing?.metres,
  };
  const created = deps.squads.create({ ...init, pose, awaited: units.length, parent: squad });
  standClear(deps, created, units.length, parent.id);
  deps.squads.leave(units);
  deps.squads.join(
    created,
    units.map((id, index) => ({ id, role: roles[index] })),
    units.length,
  );
  return { ok: true, squad: created };
}

/** Moves a squad that has not laid out yet to ground that no ally has claimed. */
function standClear(deps: Deps, squad: string, count: number, parent: string): void {
  const { field } = deps;
  const anchor = anchorOf(field, squad);
  const needs = {
    count,
    radius: layoutNeedsOf(field, anchorOf(field, parent), deps.squads.rowsNeedingSlots(parent)).radius,
    standing: [],
  };
  const { slots, radius } = layShape(deps, deps.subFormations.of(squad).context, needs);
  const trial = { ...anchor, layout: pack(slots), radius };
  if (!field.claims.isFree(trial, poseOf(anchor)))
    setPose(field, anchor, {
      at: field.claims.beside(field.ground, trial, poseOf(anchor)),
      facing: facingOf(anchor),
    });
}
