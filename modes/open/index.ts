import type { Mode } from "../../actors/feature.ts";
import type { World } from "../../actors/world.ts";
import type { Checked } from "../../model/requests.ts";
import { accept, invalid, type Refusal } from "../../model/result.ts";
import { refuseEnlistment } from "../../rules/enlistment-fields.ts";

const refuseDefinition = ({ definition }: Checked<"join">): Refusal | undefined =>
  definition === undefined
    ? undefined
    : invalid("definition: in this mode a player gets no squad by joining; give it to createSquad");

/** No lobby and no cap: everyone who joins is admitted, and the host makes the squads. */
export function open({ peers, departures }: World): Mode {
  return {
    checks: [{ join: refuseEnlistment }, { join: refuseDefinition }],
    handlers: {
      join(request) {
        peers.add(request);
        peers.send(request.peer, { type: "ADMIT" });
        return accept();
      },
      changeSide({ peer, side }) {
        if (peers.of(peer).context.side === side) return accept();
        peers.send(peer, { type: "STAND_DOWN" });
        departures.releaseTroops(peers.of(peer).context);
        peers.changeSide(peer, side);
        return accept();
      },
    },
    on: {
      squadMoved: ({ to }) => peers.startCommanding(to?.owner),
      // A peer who has fallen is back as soon as the host gives them another unit.
      unitsSpawned({ spawns }) {
        for (const { record } of spawns)
          if (record.peer !== null) peers.send(record.peer, { type: "TAKE_COMMAND" });
      },
    },
  };
}
