import type { Field, Orders, Peers, Runtime, Spawner, Squads } from "../../actors/index.ts";
import { anchorOf, recordOf } from "../../field/units/unit-table.ts";
import { LIMITS } from "../../model/limits.ts";
import { quote } from "../../model/text.ts";
import { admit, captainsOf, freePlaces } from "./places.ts";

type Deps = Runtime & { field: Field; peers: Peers; squads: Squads; spawner: Spawner; orders: Orders };

/** The peers that the battle plays itself. */
export class AiCaptains {
  readonly ids = new Set<string>();

  constructor(private readonly deps: Deps) {}

  /** Has AI captains join a side until it is full. */
  fill(side: string): void {
    const { deps } = this;
    const { peers, ids, settings } = deps;
    for (let free = freePlaces(deps, side); free > 0 && peers.size < LIMITS.peers; free--) {
      const peer = ids.generate("ai", (id) => peers.get(id) !== undefined);
      this.ids.add(peer);
      peers.add({ peer, side }, settings.captain.takeoverSeconds);
      admit(deps, peer);
    }
  }

  relieve(peer: string): void {
    const { deps: deps, ids: ai } = this;
    const { peers, field } = deps;
    const strength = (captain: string): number =>
      deps.squads.ownedBy(captain).reduce((sum, squad) => sum + anchorOf(field, squad).rows.length, 0);
    const { side, troop } = peers.of(peer).context;
    const suits = (captain: string): number =>
      Number(deps.squads.ownedBy(captain).some((squad) => deps.squads.of(squad).context.troop === troop));
    const [relieved] = captainsOf(deps.peers, side)
      .filter((captain) => ai.has(captain))
      .sort((a, b) => suits(b) - suits(a) || strength(b) - strength(a));
    if (relieved === undefined) return;

    const { unit } = peers.of(relieved).context;
    const body =
      unit === null
        ? deps.spawner.queue.entries.find(({ record }) => record.peer === relieved)?.record
        : recordOf(field, unit);
    const squads = deps.squads.ownedBy(relieved);
    // The body changes hands first, since a peer who leaves takes theirs along.
    if (body) body.peer = peer;
    peers.send(relieved, { type: "EMBODY", unit: null });
    peers.send(relieved, { type: "LEAVE" });

    admit(deps, peer);
    peers.send(peer, { type: "TAKE_COMMAND" });
    for (const squad of squads) deps.squads.handOver(squad, { owner: peer });
    peers.send(peer, body ? { type: "EMBODY", unit } : { type: "FELL" });
    deps.orders.give(squads, { type: "stop" }, "ai");
    deps.log.info("Formation", `${quote(peer)} takes the place of the AI captain ${quote(relieved)}`);
    const troops = squads.length > 0 ? "command its troops" : "will have troops at the next round";
    deps.publish({ type: "chat", to: peer, message: `You take the place of an AI captain, and ${troops}.` });
  }

  save(): string[] {
    return [...this.ids];
  }

  restore(saved: string[]): void {
    for (const peer of saved) this.ids.add(peer);
  }
}
