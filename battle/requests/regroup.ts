import { layShape, type LayoutDeps, type LayoutNeeds } from "../../actors/sub-formation/layout.ts";
import type { Needs } from "../../actors/world.ts";
import { facingOf, poseOf, type Anchor } from "../../field/movement/anchor.ts";
import { setPose } from "../../field/movement/slots.ts";
import { anchorOf, recordAt, rowOf } from "../../field/units/unit-table.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { accept, invalid, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { pack } from "../../rules/offsets.ts";
import { allowsRole, plainRoleOf, refuseRoles, withRoles } from "../../rules/roles.ts";
import { leads } from "../../rules/succession.ts";

type Deps = LayoutDeps & Needs<"field" | "squads" | "subFormations" | "spawner">;

/** Moves units, which are all of one side, into a squad. */
export function transfer({ field, squads, spawner }: Deps, units: readonly string[], to: string): Result {
  const { side } = squads.of(to).context;
  const records = units.map((unit) => recordAt(field, rowOf(field, unit)));
  const [first] = records;
  if (first.squad === to) return accept();
  if (first.side !== side)
    return invalid(
      `unit ${quote(first.id)} is on the side ${quote(first.side)}, and squad ${quote(to)} on ${quote(side)}`,
    );
  const definition = squads.definitionOf(to);
  const from = squads.get(first.squad)?.context;
  // A squad has one leader, so one who comes from another takes the plain role.
  // So does one from no squad whose role this one lacks.
  const keeps = (role: string): boolean =>
    from ? !leads(role, from.leaderRole) : allowsRole(definition, role);
  const members = records.map(({ id, role }) => ({ id, role: keeps(role) ? role : plainRoleOf(definition) }));
  const refusal = refuseRoles(definition, [...spawner.membersToBe(to), ...members]);
  if (refusal) return refusal;
  squads.leave(units);
  squads.join(to, members);
  return accept();
}

/** Leaves a unit standing with no squad. It keeps its role, unless it led. */
export function detach({ field, squads }: Deps, unit: string): Result {
  const record = recordAt(field, rowOf(field, unit));
  const { squad, role } = record;
  if (squad === null) return accept();
  const plain = plainRoleOf(squads.definitionOf(squad));
  const hasLed = leads(role, squads.of(squad).context.leaderRole);
  squads.leave([unit]);
  if (hasLed) record.role = plain;
  return accept();
}

export function split(deps: Deps, { squad, units }: Checked<"split">): Reply<"split"> {
  const { field, squads } = deps;
  if (new Set(units).size < units.length) return invalid("units: a unit is listed twice");
  const records = units.map((unit) => recordAt(field, rowOf(field, unit)));
  const stranger = records.find((record) => record.squad !== squad);
  if (stranger) return invalid(`unit ${quote(stranger.id)} is not in squad ${quote(squad)}`);

  const definition = squads.definitionOf(squad);
  const plain = plainRoleOf(definition);
  const asked = records.map(({ id, role }) => ({ id, role: role === plain ? undefined : role }));
  const choice = deps.subFormations.of(squad).context;
  const parent = anchorOf(field, squad);
  const radii = units.map((unit) => field.units.radius[rowOf(field, unit)]);
  const init = {
    ...squads.of(squad).context,
    id: undefined,
    data: squads.data.get(squad),
    shape: choice.shape,
    spacing: choice.spacing?.metres,
  };
  const created = squads.formFrom(
    withRoles(definition, asked),
    { ...init, parent: squad },
    0,
    facingOf(parent),
  );
  moveToFreeGround(deps, anchorOf(field, created), { radii, standing: [] });
  return { ok: true, squad: created };
}

/** Moves a squad that has not laid out yet to ground that no ally has claimed. */
function moveToFreeGround(deps: Deps, anchor: Anchor, needs: LayoutNeeds): void {
  const { claims, ground } = deps.field;
  const { slots, radius } = layShape(deps, deps.subFormations.of(anchor.id).context, needs);
  const trial = { ...anchor, layout: pack(slots), radius };
  const pose = poseOf(anchor);
  if (!claims.isFree(trial, pose))
    setPose(deps.field, anchor, { ...pose, at: claims.beside(ground, trial, pose) });
}
