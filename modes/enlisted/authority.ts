import type { Checks } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import { noAuthority, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { formationIdOf } from "../../model/troops.ts";
import { armySquads, type ArmyDeps } from "./army.ts";
import type { Enlistments } from "./enlistment.ts";
import { commands, refuseRetinue } from "./rules.ts";

type Deps = ArmyDeps & Needs<"settings">;

/** Keeps each player to their own party. */
export function authorityChecks(deps: Deps, enlistments: Enlistments): Checks {
  const { squads, field } = deps;
  const ownerOf = (squad: string): string | null => squads.of(squad).context.owner;

  const refuseOwner = (peer: string | null | undefined): Refusal | undefined =>
    peer != null && enlistments.has(peer)
      ? noAuthority(`${quote(peer)} is enlisted, and commands no squad but their own party`)
      : undefined;

  /** Whoever is added to a player's squad counts against the cap on their retinue. */
  const refuseGrowth = (squad: string, units: readonly string[], recruits = 0): Refusal | undefined => {
    const enlistment = enlistments.get(ownerOf(squad) ?? "");
    if (!enlistment) return undefined;
    const own = deps.squads.ownedBy(enlistment.peer);
    const coming = own.flatMap((id) => deps.spawner.awaitedBy(id));
    const members = new Set([...own.flatMap((id) => squads.membersOf(id)), ...units]);
    const records = [...members].flatMap((unit) => recordOf(field, unit) ?? []);
    const retinue = [...records, ...coming].filter(({ peer, rank }) => peer === null && rank !== "companion");
    return refuseRetinue(deps.settings.enlisted, enlistment.tier, retinue.length + recruits);
  };

  return {
    createSquad: ({ owner }) => refuseOwner(owner),
    setOwner: ({ squad, owner }) => (owner === ownerOf(squad) ? undefined : refuseOwner(owner)),
    recruit: ({ squad, members }) => refuseGrowth(squad, [], members.length),
    transfer: ({ unit, to }) => refuseGrowth(to, [unit]),
    merge: ({ into, from }) => refuseGrowth(into, squads.membersOf(from)),
    order({ peer, order }) {
      const enlistment = enlistments.get(peer);
      if (enlistment && !commands(deps.settings.enlisted, enlistment.tier) && order.type !== "steer")
        return noAuthority(`${quote(peer)} serves in the ranks, and may only steer their own unit`);
    },
  };
}

/** The army's own squads in a formation, if it has any. The host's command to the formation reaches those alone. */
export function armyIn(deps: Deps, side: string, formation: string): string[] | undefined {
  const army = armySquads(deps, side)
    .map(({ id }) => id)
    .filter((id) => formationIdOf(deps.squads.of(id).context) === formation);
  return army.length > 0 ? army : undefined;
}
