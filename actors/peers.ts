import { peerMachine } from "../machines/peer.ts";
import type { Checked } from "../model/requests.ts";
import { ActorRegistry } from "./runtime/actor-registry.ts";
import type { Runtime } from "./runtime/runtime.ts";

/** The players' actors. One who is added spectates until the mode admits them. */
export class Peers extends ActorRegistry<typeof peerMachine> {
  constructor(runtime: Runtime) {
    super("peer", peerMachine, runtime);
  }

  /** `takeoverSeconds` is left out where one who falls takes over no bot. */
  add(
    { peer, side, troop, definition }: Pick<Checked<"join">, "peer" | "side" | "troop" | "definition">,
    takeoverSeconds?: number,
  ): void {
    const { clock, ids, settings } = this.runtime;
    this.spawn(peer, {
      id: peer,
      side,
      troop: troop ?? null,
      definition: definition ?? null,
      arrival: ids.next("arrival"),
      graceTicks: clock.ticksIn(settings.captain.graceSeconds),
      takeoverTicks: takeoverSeconds === undefined ? null : clock.ticksIn(takeoverSeconds),
    });
    this.runtime.publish({ type: "peer.joined", peer, side, troop: troop ?? null });
  }

  /** Puts a peer at the back of another side's waiting list. */
  changeSide(peer: string, side: string): void {
    this.send(peer, { type: "CHANGE_SIDE", side, arrival: this.runtime.ids.next("arrival") });
    this.runtime.publish({ type: "peer.changedSide", peer, side });
  }

  is(peer: string, standing: "spectating" | "admitted" | "placing" | "inRanks" | "fallen"): boolean {
    return this.get(peer)?.matches({ present: { standing } }) ?? false;
  }

  /** Puts one who has been given their first squad in command. */
  startCommanding(owner: string | null | undefined): void {
    if (owner != null && this.is(owner, "admitted")) this.send(owner, { type: "TAKE_COMMAND" });
  }
}
