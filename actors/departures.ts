import type { Field } from "../field/field.ts";
import { recordAt, recordOf, removeRow, rowOf } from "../field/units/unit-table.ts";
import type { PeerContext } from "../machines/peer.ts";
import type { Departure } from "./news.ts";
import type { Runtime } from "./runtime/runtime.ts";
import type { Spawner } from "./spawner.ts";
import type { Squads } from "./squad/squads.ts";
import type { Views } from "./views.ts";

/** Takes units, squads and players' troops off the field. */
export class Departures {
  constructor(
    private readonly deps: Runtime & { field: Field; squads: Squads; spawner: Spawner; views: Views },
  ) {}

  /** Their mounts go too. `killers` has an entry for each who died, where that is known. */
  removeUnits(
    units: readonly string[],
    departure: Departure,
    killers: readonly (string | null)[] = [],
  ): void {
    const { field, squads, views, publish, post } = this.deps;
    units.forEach((unit, index) => {
      const last = views.unit(rowOf(field, unit));
      publish(
        departure === "died"
          ? { type: "unit.died", unit, by: killers[index] ?? null, last }
          : { type: `unit.${departure}`, unit, last },
      );
    });
    squads.leave(units);
    for (const unit of units) {
      const row = rowOf(field, unit);
      post({ type: "unitRemoved", record: recordAt(field, row), row });
      removeRow(field, row);
    }
  }

  /** Dismisses a squad's members, and has it wait for no others. */
  disband(squad: string): void {
    const { squads, spawner } = this.deps;
    if (squads.of(squad).context.awaited > 0) spawner.cancel((spawn) => spawn.squad === squad);
    const { awaited } = squads.of(squad).context;
    this.removeUnits(squads.membersOf(squad), "dismissed");
    squads.join(squad, [], awaited);
  }

  /** Removes a peer's own unit and lets go of their squads. Returns those that are left without an owner. */
  releaseTroops({ id: peer, unit }: PeerContext): string[] {
    const { field, squads, spawner } = this.deps;
    spawner.cancel((spawn) => spawn.record.peer === peer);
    if (unit !== null && recordOf(field, unit)?.peer === peer) this.removeUnits([unit], "dismissed");
    const owned = squads.ownedBy(peer);
    for (const squad of owned) squads.handOver(squad, { owner: null });
    return owned;
  }
}
