import type { Needs } from "../../actors/world.ts";
import type { EnlistedSettings } from "../../model/enlisted.ts";
import { quote } from "../../model/text.ts";
import { advance } from "../../model/vec.ts";
import type { ArmyDeps } from "./army.ts";
import { groundBehind, rearOf } from "./rear.ts";

type Deps = ArmyDeps & Needs<"log" | "orders" | "requests">;

/** Metres behind the army's rearmost squads at which a wave halts. */
const RESERVE_GAP = 12;

/** Brings a wave of reinforcements on at the map's edge, and sends it up to the army. */
export function sendWave(deps: Deps, { side, size, troop }: EnlistedSettings["waves"][number]): void {
  const { at: rear, facing } = rearOf(deps, side);
  const edge = groundBehind(deps, side, "edge");
  const created = deps.requests.handle({ type: "createSquad", side, size, troop, ...edge });
  const wave = `A wave of ${size} for ${quote(side)}`;
  if (!created.ok) return deps.log.warning("Spawn", `${wave} cannot come: ${created.message}`);
  deps.log.info("Spawn", `${wave} appears at the map's edge, as squad ${quote(created.squad)}`);
  const to = advance(rear, facing, -RESERVE_GAP);
  deps.orders.give([created.squad], { type: "move", to, facing }, "ai");
}
