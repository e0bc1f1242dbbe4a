import { halt } from "../../field/movement/march.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { IssuedOrder, Outcome } from "../../model/orders.ts";
import type { World } from "../world.ts";

/** Ends the movements of one source that a squad has under way or next in line. */
export function cutShort(world: World, squad: string, source: IssuedOrder["source"], outcome: Outcome): void {
  while (world.squads.get(squad)?.context.orders.current?.source === source) {
    halt(world.field, anchorOf(world.field, squad));
    world.squads.send(squad, { type: "FINISHED", outcome });
  }
}
