import type { Handlers } from "../../actors/feature.ts";
import type { LayoutDeps } from "../../actors/sub-formation/layout.ts";
import type { Needs } from "../../actors/world.ts";
import { recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import { ROLES } from "../../model/member.ts";
import { accept, invalid, noAuthority, wrongState, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { refuseRoles } from "../../rules/roles.ts";
import { refuseOwner, refuseWhileSpawning } from "./checks.ts";
import { recruit } from "./recruit.ts";
import { detach, split, transfer } from "./regroup.ts";

type Deps = LayoutDeps &
  Needs<"field" | "battle" | "squads" | "subFormations" | "peers" | "spawner" | "departures" | "mode">;

/** Requests that change who is in a squad, and whose it is. Each is all or nothing. */
export function reorganiseHandlers(deps: Deps): Handlers {
  const { field, squads, peers, spawner, departures } = deps;
  return {
    recruit: (request) => recruit(deps, request),
    transfer: ({ unit, to }) => transfer(deps, [unit], to),
    detach: ({ unit }) => detach(deps, unit),
    split: (request) => refuseWhileSpawning(deps, request.squad) ?? split(deps, request),
    merge({ into, from }) {
      if (into === from) return invalid(`squad ${quote(into)} cannot merge with itself`);
      return refuseWhileSpawning(deps, from) ?? transfer(deps, squads.membersOf(from), into);
    },
    disband({ squad }) {
      departures.disband(squad);
      return accept();
    },
    setRole({ unit, role }) {
      const { squad, role: was, rank } = recordAt(field, rowOf(field, unit));
      if (squad === null) return wrongState(`unit ${quote(unit)} is in no squad; transfer it to one first`);
      if (was === role) return accept();
      if (role === ROLES.sergeant && rank === "companion")
        return noAuthority(`unit ${quote(unit)} is a companion, and cannot be a sergeant`);
      const members = spawner.membersToBe(squad).with(squads.membersOf(squad).indexOf(unit), { role });
      const refusal = refuseRoles(squads.definitionOf(squad), members);
      if (!refusal) squads.setRole(squad, unit, role);
      return refusal ?? accept();
    },
    setOwner({ squad, owner }) {
      const { context } = squads.of(squad);
      const side = peers.get(owner)?.context.side ?? context.side;
      const refusal =
        (owner === null ? undefined : refuseOwner(deps, owner)) ??
        (side === context.side
          ? undefined
          : (refuseWhileSpawning(deps, squad) ?? refuseSideChange(deps, squad)));
      const formation = deps.mode().formationFor?.(side, owner, context.formation) ?? context.formation;
      if (!refusal && owner !== context.owner) squads.handOver(squad, { owner, side, formation });
      return refusal ?? accept();
    },
  };
}

function refuseSideChange({ field, squads }: Deps, squad: string): Refusal | undefined {
  const id = squads
    .membersOf(squad)
    .find((unit) => recordOf(field, unit)?.peer || recordOf(field, unit)?.rank === "lord");
  if (id)
    return invalid(
      `unit ${quote(id)} is a player or a lord, and cannot go over to the enemy; transfer it first`,
    );
}
