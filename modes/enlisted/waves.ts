import { giveOrder } from "../../actors/squad/orders.ts";
import type { Feature } from "../../actors/feature.ts";
import { handle, inLobby, type World } from "../../actors/world.ts";
import type { EnlistedSettings } from "../../model/enlisted.ts";
import { quote } from "../../model/text.ts";
import { advance } from "../../model/vec.ts";
import { groundBehind, rearOf } from "./rear.ts";

/** Metres behind the army's rearmost squads at which a wave halts. */
const IN_RESERVE = 12;

function arrive(world: World, { side, size, troop }: EnlistedSettings["waves"][number]): void {
  const { at: rear, facing } = rearOf(world, side);
  const created = handle<"createSquad">(world, {
    type: "createSquad",
    side,
    size,
    troop,
    ...groundBehind(world, side, "edge"),
  });
  const wave = `A wave of ${size} for ${quote(side)}`;
  if (!created.ok) return world.log.warning("Spawn", `${wave} cannot come: ${created.message}`);
  world.log.info("Spawn", `${wave} appears at the map's edge, as squad ${quote(created.squad)}`);
  const to = advance(rear, facing, -IN_RESERVE);
  giveOrder(world, [created.squad], { type: "move", to, facing }, { peer: null, source: "ai" });
}

/** Brings on each wave of reinforcements at its tick. */
export function wavesPart(world: World): Feature {
  const { waves } = world.settings.enlisted;
  let startedAt = 0;
  world.battle.on("spawnPhaseBegan", () => (startedAt = world.clock.ticks));
  world.sequence.listen(world.signals.ticks.stream$, (tick) => {
    if (waves.length === 0 || inLobby(world)) return;
    for (const wave of waves) if (startedAt + Math.max(1, wave.after) === tick) arrive(world, wave);
  });
  return { name: "waves", save: () => startedAt, restore: (saved: number) => void (startedAt = saved) };
}
