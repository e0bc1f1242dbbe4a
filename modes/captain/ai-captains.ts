import type { Needs } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { PeerContext } from "../../machines/peer.ts";
import type { BySide, Side } from "../../model/captain.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Order } from "../../model/orders.ts";
import { rememberRecent } from "../../model/recent.ts";
import { quote } from "../../model/text.ts";
import { admit, captainsOf, freePlaces, waitingList } from "./places.ts";
import { stopSteering } from "./takeover.ts";

type Deps = Needs<
  "field" | "peers" | "squads" | "spawner" | "orders" | "settings" | "ids" | "log" | "publish"
>;

/** What a person has given up in this round: the AI captain who took their place on each side, and their last troops. */
type GivenUp = Partial<BySide<string>> & { strength: number | null };

/** What a person may have told a squad that would keep it from fighting, and the order that undoes each. */
const RESETS: Order[] = [
  { type: "delegate", on: false },
  { type: "fire", allowed: true },
  { type: "mount", mounted: true },
];

/** The peers that the battle plays itself. They hold the places, with their troops, that no person does. */
export class AiCaptains {
  readonly ids = new Set<string>();
  readonly givenUp = new Map<string, GivenUp>();

  constructor(private readonly deps: Deps) {}

  /** For a new round: as many leave a side as it takes to let in those who were wiped out. */
  makeRoom(side: string): void {
    const { peers } = this.deps;
    this.givenUp.clear();
    const needed = Math.max(0, waitingList(peers, side).length - freePlaces(this.deps, side));
    for (const captain of this.on(side).reverse().slice(0, needed)) peers.send(captain, { type: "LEAVE" });
  }

  /** Has AI captains join a side until it is full. */
  fill(side: string): void {
    for (let free = freePlaces(this.deps, side); free > 0; free--) admit(this.deps, this.add(side));
  }

  /** Has a new AI captain take the place, the troops and the unit of a person who is giving them up. If a spectator waits, it passes them on at once. */
  standIn(person: PeerContext): void {
    const { peers, squads, orders, log } = this.deps;
    const { id, side } = person;
    const captain = this.add(side);
    const earlier = this.givenUp.get(id);
    rememberRecent(
      this.givenUp,
      id,
      { ...earlier, [side]: captain, strength: this.strengthOf(id) },
      LIMITS.peers,
    );
    for (const squad of this.passPlace(person, captain)) {
      const { standing } = squads.of(squad).context.orders;
      for (const reset of RESETS)
        if (standing.some(({ order }) => order.type === reset.type))
          orders.give([squad], reset, "explicit", captain);
    }
    log.info("Formation", `The AI captain ${quote(captain)} takes the place of ${quote(id)}`);
    for (const spectator of waitingList(peers, side))
      if (this.on(side).length > 0) this.handPlaceTo(spectator);
  }

  /** Gives a spectator the place, the troops and the unit of an AI captain of their side, if one is theirs to take. */
  handPlaceTo(peer: string): void {
    const { peers, squads, log, publish } = this.deps;
    const captain = this.choose(peers.of(peer).context);
    if (captain === undefined) return;
    const passed = this.passPlace(peers.of(captain).context, peer);
    peers.send(captain, { type: "LEAVE" });
    for (const squad of passed) squads.cancelOrders(squad, "replaced", (source) => source === "explicit");
    log.info("Formation", `${quote(peer)} takes the place of the AI captain ${quote(captain)}`);
    const troops = passed.length > 0 ? "command its troops" : "will have troops at the next round";
    publish({ type: "chat", to: peer, message: `You take the place of an AI captain, and ${troops}.` });
  }

  /** Whether a person had no troops left when they last gave up a place in this round. */
  isWipedOut(peer: string): boolean {
    return this.givenUp.get(peer)?.strength === null;
  }

  private on(side: string): string[] {
    return captainsOf(this.deps.peers, side).filter((captain) => this.ids.has(captain));
  }

  private add(side: string): string {
    const { peers, ids, settings } = this.deps;
    const peer = ids.generate("ai", (id) => peers.actor(id) !== undefined || this.givenUp.has(id));
    this.ids.add(peer);
    peers.add({ peer, side }, settings.captain.takeoverSeconds);
    return peer;
  }

  /** A captain's units, or null if they have no squad. */
  private strengthOf(captain: string): number | null {
    const { squads } = this.deps;
    const owned = squads.ownedBy(captain);
    return owned.length === 0 ? null : owned.flatMap((squad) => squads.membersOf(squad)).length;
  }

  /**
   * The place that a person gave up, if an AI captain still has it. Otherwise one that nobody else gave up, of the
   * definition or troop that they ask for, and as strong as their last or else the strongest. Nobody who is wiped out gets troops.
   */
  private choose({ id, side, troop, definition }: PeerContext): string | undefined {
    const { squads } = this.deps;
    const last = this.givenUp.get(id);
    const open = this.on(side).filter((captain) => !this.isWipedOut(id) || this.strengthOf(captain) === null);
    const own = open.find((captain) => captain === last?.[side as Side]);
    if (own !== undefined) return own;
    const kept = new Set([...this.givenUp.values()].map((left) => left[side as Side]));
    const costs = open.map((captain) => {
      const strength = this.strengthOf(captain);
      const suits = squads
        .ownedBy(captain)
        .map((squad) => squads.of(squad).context)
        .some((squad) => (definition === null ? squad.troop === troop : squad.definition === definition));
      const gap = Math.abs((last?.strength ?? LIMITS.units) - (strength ?? 0));
      return { captain, cost: [strength === null, kept.has(captain), !suits, gap].map(Number) };
    });
    const compare = (a: number[], b: number[]): number =>
      a.map((cost, rank) => cost - b[rank]).find(Boolean) ?? 0;
    return costs.sort((a, b) => compare(a.cost, b.cost)).at(0)?.captain;
  }

  /** Returns the squads that have changed hands. */
  private passPlace({ id: from, unit }: PeerContext, to: string): string[] {
    const { field, peers, squads, spawner } = this.deps;
    const body =
      unit === null
        ? spawner.queue.entries.find(({ record }) => record.peer === from)?.record
        : recordOf(field, unit);
    const owned = squads.ownedBy(from);
    stopSteering(field, unit);
    if (body) body.peer = to;
    peers.send(from, { type: "EMBODY", unit: null });
    admit(this.deps, to);
    peers.send(to, { type: "TAKE_COMMAND" });
    for (const squad of owned) squads.handOver(squad, { owner: to });
    peers.send(to, body ? { type: "EMBODY", unit } : { type: "FELL" });
    return owned;
  }
}
