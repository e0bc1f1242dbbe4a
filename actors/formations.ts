import type { Field } from "../field/field.ts";
import { recordOf } from "../field/units/unit-table.ts";
import { formationMachine } from "../machines/formation.ts";
import type { Ownership } from "../machines/squad-setup.ts";
import { quote } from "../model/text.ts";
import { formationIdOf } from "../model/troops.ts";
import { ActorRegistry } from "./runtime/actor-registry.ts";
import type { Runtime } from "./runtime/runtime.ts";

/** The formations' actors. One is started when its first squad comes. */
export class Formations extends ActorRegistry<typeof formationMachine> {
  constructor(runtime: Runtime) {
    super("formation", formationMachine, runtime);
  }

  /** Joining comes first, so that a formation whose only squad changes owner keeps its captain. */
  moveSquad(squad: string, from: Ownership | null, to: Ownership | null): void {
    if (to) {
      const id = formationIdOf(to);
      if (!this.get(id)) this.spawn(id, { id, side: to.side, index: to.formation });
      this.send(id, { type: "SQUAD_JOINED", owner: to.owner });
      const under = to.owner === null ? "the AI" : quote(to.owner);
      this.runtime.log.info(
        "Formation",
        `Squad ${quote(squad)} is in formation ${quote(id)}, under ${under}`,
      );
    }
    if (from) this.send(formationIdOf(from), { type: "SQUAD_LEFT", owner: from.owner });
  }

  /** Ends the appointment of a captain who is no longer in the formation. */
  checkCaptain(field: Field, formation: string): void {
    const captain = this.get(formation)?.context.captain;
    if (captain == null) return;
    const record = recordOf(field, captain);
    if (record?.squad == null || formationIdOf(record) !== formation)
      this.send(formation, { type: "APPOINT", unit: null });
  }
}
