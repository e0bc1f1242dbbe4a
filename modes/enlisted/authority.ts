import type { Feature } from "../../actors/feature.ts";
import { formationIdOf } from "../../actors/squad/squad-index.ts";
import type { World } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { commands, refuseRetinue } from "./rules.ts";
import { armySquads } from "./army.ts";
import type { Enlistments } from "./enlistment.ts";

/** Keeps the army under the host's command, and each player to their own party. */
export function authorityPart(world: World, enlistments: Enlistments): Feature {
  const { squads, field } = world;
  const ownerOf = (squad: string | null | undefined): string | null =>
    (squad == null ? null : squads.get(squad)?.context.owner) ?? null;
  const membersOf = (squad: string): string[] => squads.get(squad)?.context.members.map(({ id }) => id) ?? [];

  const refuseOwner = (peer: string | null | undefined): Refusal | undefined =>
    peer != null && enlistments.has(peer)
      ? refuse("noAuthority", `${quote(peer)} is enlisted, and commands no squad but their own party`)
      : undefined;

  /** Whoever is added to a player's squad counts against the cap on their retinue. */
  const refuseGrowth = (squad: string, units: readonly string[], recruits = 0): Refusal | undefined => {
    const owner = ownerOf(squad);
    const enlistment = owner === null ? undefined : enlistments.get(owner);
    if (!enlistment) return undefined;
    const own = world.index.ownedBy(enlistment.peer);
    const coming = world.spawns.entries.filter((spawn) => spawn.squad !== null && own.includes(spawn.squad));
    const records = [...new Set([...own.flatMap(membersOf), ...units])].flatMap(
      (unit) => recordOf(field, unit) ?? [],
    );
    const retinue = [...records, ...coming.map(({ record }) => record)].filter(
      ({ peer, rank }) => peer === null && rank !== "companion",
    );
    return refuseRetinue(world.settings.enlisted, enlistment.tier, retinue.length + recruits);
  };

  return {
    name: "authority",
    handlers: {
      createSquad: (request, next) => refuseOwner(request.owner) ?? next(request),
      setOwner: (request, next) =>
        (request.owner === ownerOf(request.squad) ? undefined : refuseOwner(request.owner)) ?? next(request),
      recruit: (request, next) => refuseGrowth(request.squad, [], request.members.length) ?? next(request),
      transfer: (request, next) => refuseGrowth(request.to, [request.unit]) ?? next(request),
      merge: (request, next) => refuseGrowth(request.into, membersOf(request.from)) ?? next(request),
      order(request, next) {
        const enlistment = enlistments.get(request.peer);
        const isSoldier = enlistment && !commands(world.settings.enlisted, enlistment.tier);
        if (!isSoldier || request.order.type === "steer") return next(request);
        return refuse(
          "noAuthority",
          `${quote(request.peer)} serves in the ranks, and may only steer their own unit`,
        );
      },
    },
    commanded(formation) {
      const army = armySquads(world, world.formations.of(formation).context.side)
        .map(({ id }) => id)
        .filter((id) => formationIdOf(squads.of(id).context) === formation);
      return army.length > 0 ? army : undefined;
    },
  };
}
