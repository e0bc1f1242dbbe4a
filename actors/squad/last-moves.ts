import { recordOf } from "../../field/units/unit-table.ts";
import type { Blockage } from "../../model/events.ts";
import { isMovement, type IssuedOrder, type Outcome } from "../../model/orders.ts";
import { formatOrder } from "../../model/format.ts";
import type { Feature } from "../feature.ts";
import type { World } from "../world.ts";

type LastMove = { given: IssuedOrder; tick: number; ending: Exclude<Outcome, "blocked"> | Blockage };

const ENDINGS = {
  done: "was done",
  replaced: "was replaced",
  dropped: "was dropped",
  noPath: "was blocked: no path leads there, so the squad went as near as it could",
  stuck: "was blocked: most of the members could not get on",
};

/** Remembers how each squad's last movement ended, so that `explain` can say why it stands where it does. */
export function lastMovesPart(world: World): Feature {
  const { squads, sequence, signals, clock } = world;
  const lastMoves = new Map<string, LastMove>();
  // The report of a blockage comes just before the end of its order.
  const blockages = new Map<string, Blockage>();
  sequence.listen(
    signals.events.stream$,
    (event) => event.type === "squad.blocked" && blockages.set(event.squad, event.reason),
  );
  squads.on("orderEnded", (squad, { given, outcome }) => {
    const ending = outcome === "blocked" ? (blockages.get(squad) ?? "stuck") : outcome;
    blockages.delete(squad);
    if (isMovement(given.order)) lastMoves.set(squad, { given, tick: clock.ticks, ending });
  });
  squads.on("disbanded", (squad) => lastMoves.delete(squad));
  return {
    name: "lastMoves",
    save: () => [...lastMoves],
    restore: (saved: [string, LastMove][]) => saved.forEach(([squad, last]) => lastMoves.set(squad, last)),
    explain(unit) {
      const squad = recordOf(world.field, unit)?.squad ?? "";
      const last = lastMoves.get(squad);
      if (!last || squads.of(squad).context.orders.current) return [];
      return [`Last order: at tick ${last.tick}, ${formatOrder(last.given)}, ${ENDINGS[last.ending]}.`];
    },
  };
}
