import type { Field } from "../../field/field.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import { ROLES } from "../../model/member.ts";
import { invalid, notOwner, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { Checks } from "../feature.ts";
import type { Squads } from "./squads.ts";

/** Keeps a player's own unit in a squad and, if they command, out of those in which another's orders would move it. A sergeant stays one. */
export function ownUnitChecks(field: Field, squads: Squads): Checks {
  const refuseMove = (units: readonly string[], to: string, fix: string): Refusal | undefined => {
    const { owner } = squads.of(to).context;
    for (const unit of units) {
      const { peer = null, squad } = recordOf(field, unit) ?? {};
      if (peer === null || peer === owner || squad === to || squads.ownedBy(peer).length === 0) continue;
      return notOwner(
        `unit ${quote(unit)} is the player ${quote(peer)}, who does not command squad ${quote(to)}; ${fix}`,
      );
    }
  };
  return {
    detach({ unit }) {
      const peer = recordOf(field, unit)?.peer;
      if (peer != null)
        return invalid(`unit ${quote(unit)} is the player ${quote(peer)}, who needs a squad in this mode`);
    },
    setRole({ unit, role }) {
      const { peer = null, squad, role: was } = recordOf(field, unit) ?? {};
      if (
        peer !== null &&
        was === ROLES.sergeant &&
        role !== was &&
        squads.get(squad)?.context.owner === peer
      )
        return invalid(
          `unit ${quote(unit)} is the player ${quote(peer)}, who stays the sergeant of their own squad in this mode`,
        );
    },
    transfer: ({ unit, to }) => refuseMove([unit], to, "transfer it only to a squad of their own"),
    merge: ({ from, into }) =>
      refuseMove(squads.membersOf(from), into, "split the others off, and merge those"),
  };
}
