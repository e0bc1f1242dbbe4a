import type { Feature } from "../feature.ts";
import type { World } from "../world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";

/** Keeps a commanding player's own unit out of squads in which another's orders would move it. */
export function ownUnitsPart({ field, squads, index }: World): Feature {
  const refuseMove = (units: readonly string[], to: string, fix: string): Refusal | undefined => {
    const owner = squads.get(to)?.context.owner;
    if (owner === undefined) return undefined;
    for (const unit of units) {
      const { peer = null, squad } = recordOf(field, unit) ?? {};
      if (peer === null || peer === owner || squad === to || index.ownedBy(peer).length === 0) continue;
      return refuse(
        "notOwner",
        `unit ${quote(unit)} is the player ${quote(peer)}, who does not command squad ${quote(to)}; ${fix}`,
      );
    }
  };
  return {
    name: "ownUnits",
    handlers: {
      transfer: (request, next) =>
        refuseMove([request.unit], request.to, "transfer it only to a squad of their own") ?? next(request),
      merge(request, next) {
        const units = squads.get(request.from)?.context.members.map(({ id }) => id) ?? [];
        return refuseMove(units, request.into, "split the others off, and merge those") ?? next(request);
      },
    },
  };
}
