import type { Handlers } from "../../actors/feature.ts";
import type { LayoutDeps } from "../../actors/sub-formation/layout.ts";
import type { Needs } from "../../actors/world.ts";
import { recordOf, refuseUnknownUnit } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Member } from "../../model/member.ts";
import type { Checked } from "../../model/requests.ts";
import { accept, noSuch, refuse, type Refusal, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { refuseRoles } from "../../rules/roles.ts";
import { refuseOwner, refuseWhileSpawning, rolesIn } from "./checks.ts";
import { recruit } from "./recruit.ts";
import { split, transfer } from "./regroup.ts";

type Deps = LayoutDeps &
  Needs<"field" | "battle" | "squads" | "subFormations" | "peers" | "spawner" | "departures">;

/** Requests that change who is in a squad, and whose it is. Each is all or nothing. */
export const reorganiseHandlers = (deps: Deps): Handlers => ({
  recruit: (request) => deps.squads.refuseUnknown(request.squad) ?? recruit(deps, request),
  transfer: ({ unit, to }) =>
    refuseUnknownUnit(deps.field, unit) ?? deps.squads.refuseUnknown(to) ?? transfer(deps, [unit], to),
  merge({ into, from }) {
    const refusal =
      deps.squads.refuseUnknown(into) ?? deps.squads.refuseUnknown(from) ?? refuseWhileSpawning(deps, from);
    if (refusal) return refusal;
    if (into === from) return refuse("invalid", `squad ${quote(into)} cannot merge with itself`);
    return transfer(deps, deps.squads.membersOf(from), into);
  },
  split: (request) =>
    deps.squads.refuseUnknown(request.squad) ??
    refuseWhileSpawning(deps, request.squad) ??
    split(deps, request),
  disband({ squad }) {
    if (!deps.squads.get(squad)) return noSuch("squad", squad);
    deps.departures.disband(squad);
    return accept();
  },
  setRole: (request) => refuseUnknownUnit(deps.field, request.unit) ?? setRole(deps, request),
  setOwner({ squad, owner }) {
    const refusal =
      deps.squads.refuseUnknown(squad) ?? (owner === null ? undefined : refuseOwner(deps, owner));
    if (refusal) return refusal;
    const { context } = deps.squads.of(squad);
    const side = owner === null ? context.side : deps.peers.of(owner).context.side;
    const pledged =
      side === context.side
        ? undefined
        : (refuseWhileSpawning(deps, squad) ?? refuseSideChange(deps, context.members));
    if (pledged) return pledged;
    if (owner !== context.owner) deps.squads.handOver(squad, { owner, side });
    return accept();
  },
});

function refuseSideChange({ field }: Deps, members: readonly Member[]): Refusal | undefined {
  const pledged = members
    .map(({ id }) => recordOf(field, id))
    .find((record) => record?.peer != null || record?.rank === "lord");
  if (pledged)
    return refuse(
      "invalid",
      `unit ${quote(pledged.id)} is a player or a lord, and cannot go over to the enemy; transfer it first`,
    );
}

function setRole(deps: Deps, { unit, role }: Checked<"setRole">): Result {
  const record = assertDefined(recordOf(deps.field, unit), "a unit");
  if (record.squad === null) return refuse("wrongState", `unit ${quote(unit)} is in no squad yet`);
  if (record.role === role) return accept();
  const roles = rolesIn(deps, record.squad);
  const refusal = refuseRoles(
    deps.squads.definitionOf(record.squad),
    roles.with(roles.indexOf(record.role), role),
  );
  if (refusal) return refusal;
  deps.squads.setRole(record.squad, unit, role);
  return accept();
}
