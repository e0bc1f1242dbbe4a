import type { Feature } from "../../actors/feature.ts";
import type { World } from "../../actors/world.ts";
import { refuseEnlistment } from "../../rules/enlistment-fields.ts";

/** No lobby and no cap: everyone who joins is admitted, and the host makes the squads. */
export function openMode(world: World): Feature[] {
  const { peers } = world;
  // A peer who has fallen is back as soon as the host gives them another unit.
  world.sequence.listen(world.signals.spawned.stream$, (spawns) => {
    for (const { record } of spawns)
      if (record.peer !== null) peers.send(record.peer, { type: "TAKE_COMMAND" });
  });
  const open: Feature = {
    name: "open",
    handlers: {
      join(request, next) {
        const result = refuseEnlistment(request) ?? next(request);
        if (result.ok) peers.send(request.peer, { type: "ADMIT" });
        return result;
      },
    },
  };
  return [open];
}
