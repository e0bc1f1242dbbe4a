import type { Needs } from "../../actors/world.ts";
import { recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import { SIDES } from "../../model/captain.ts";
import { groupBy } from "../../model/group-by.ts";
import { ROLES } from "../../model/member.ts";
import { quote } from "../../model/text.ts";
import { FORMATIONS_PER_SIDE, idOfFormation } from "../../model/troops.ts";
import { withRoles } from "../../rules/roles.ts";
import { deal } from "./deal.ts";
import { captainsOf, commonFormation, isMerged } from "./places.ts";
import { MOST_BOTS, SQUAD_OF_BOTS } from "./spawn-plan.ts";

type Deps = Needs<
  "field" | "battle" | "peers" | "squads" | "spawner" | "departures" | "settings" | "clock" | "log"
>;

/** Deals bots to their captains: after each wave, and again when a captain leaves the side. */
export class Dealer {
  /** Bots in no squad, in the order in which they spawned. */
  undealt: string[] = [];

  constructor(private readonly deps: Deps) {}

  dealAll(): void {
    const { deps } = this;
    const bots = this.undealt.splice(0).flatMap((bot) => recordOf(deps.field, bot) ?? []);
    const bySide = groupBy(bots, ({ side, squad }) => (squad === null ? side : null));
    for (const side of SIDES) dealSide(deps, side, bySide.get(side)?.map(({ id }) => id) ?? []);
    // A captain's squad that has changed owner, or is not their first, is dealt nobody and must stop waiting.
    for (const squad of deps.squads.ids()) reinforce(deps, squad, []);
  }

  /** Deals these bots, once their wave has all spawned. */
  add(bots: readonly string[]): void {
    const { battle, spawner, clock } = this.deps;
    for (const bot of bots) this.undealt.push(bot);
    if (this.undealt.length > 0 && battle.state !== "spawning" && !spawner.queue.isDue(clock.ticks))
      this.dealAll();
  }

  /** Breaks up the squads that a captain has left. With no captain to take the bots, they stay together under the AI. */
  dealAgain(peer: string, side: string, left: readonly string[]): void {
    const { squads, peers, departures, log } = this.deps;
    const freed: string[] = [];
    for (const squad of left) {
      const awaited = squads.get(squad)?.context.awaited;
      if (awaited === undefined || (awaited === 0 && captainsOf(peers, side).length === 0)) continue;
      const bots = squads.membersOf(squad);
      squads.leave(bots);
      departures.disband(squad);
      freed.push(...bots);
      log.info("Merge", `The ${bots.length} bots of ${quote(peer)} are to be dealt again`);
    }
    this.add(freed);
  }
}

function dealSide(deps: Deps, side: string, bots: string[]): void {
  const { field } = deps;
  // In the order of the spawn plan, so that one who has since replaced an AI captain is dealt that squad's own bots.
  const creationOrder = (captain: string): number =>
    field.anchors.get(deps.squads.ownedBy(captain)[0])?.serial ?? field.nextSerial;
  const captains = captainsOf(deps.peers, side).sort((a, b) => creationOrder(a) - creationOrder(b));
  const squads = captains.map((captain) => deps.squads.get(deps.squads.ownedBy(captain)[0])?.context);
  const held = squads.map(
    (squad) => squad?.members.filter(({ id }) => !recordOf(field, id)?.peer).length ?? 0,
  );
  const receivers = deal(held, bots.length, deps.settings.captain.deal, MOST_BOTS);
  const dealt = captains.map((): string[] => []);
  const spare: string[] = [];
  bots.forEach((bot, index) => (dealt[receivers[index]] ?? spare).push(bot));

  captains.forEach((captain, receiver) => {
    const squad = squads[receiver];
    if (squad) reinforce(deps, squad.id, dealt[receiver]);
    else if (dealt[receiver].length > 0) formSquad(deps, side, captain, dealt[receiver]);
    if (dealt[receiver].length > 0)
      deps.log.info("Merge", `${dealt[receiver].length} bots are dealt to ${quote(captain)}`);
  });
  for (let first = 0; first < spare.length; first += SQUAD_OF_BOTS)
    formSquad(deps, side, null, spare.slice(first, first + SQUAD_OF_BOTS));
  if (spare.length > 0) deps.log.info("Merge", `${spare.length} bots of the ${side} side go to the AI`);
}

/** Adds bots to a squad, which then waits only for those of its own who have yet to spawn. */
function reinforce(deps: Deps, squad: string, bots: string[]): void {
  const { awaited } = deps.squads.of(squad).context;
  const toSpawn = deps.spawner.awaitedBy(squad).length;
  if (bots.length === 0 && awaited === toSpawn) return;
  const members = bots.map((id) => ({ id, role: ROLES.soldier }));
  deps.squads.join(squad, members, awaited - toSpawn);
}

/** Where a side is not merged, a captain's new squad takes a formation that no other captain is in. */
function formationFor(deps: Deps, side: string, owner: string | null): number {
  if (owner === null || isMerged(deps.settings, side)) return commonFormation(deps.settings, side);
  const isFree = (index: number): boolean =>
    deps.squads
      .inFormation(idOfFormation(side, index))
      .every((squad) => deps.squads.of(squad).context.owner === null);
  return Array.from({ length: FORMATIONS_PER_SIDE }, (_, index) => index).find(isFree) ?? 0;
}

/** Makes a squad where some bots stand, for the AI or for a captain who has lost their own. */
function formSquad(deps: Deps, side: string, owner: string | null, bots: string[]): void {
  const asked = bots.map((id) => ({ id, role: owner === null ? undefined : ROLES.soldier }));
  const { troop } = recordAt(deps.field, rowOf(deps.field, bots[0]));
  const formation = formationFor(deps, side, owner);
  deps.squads.formFrom(withRoles(undefined, asked), { side, formation, owner, troop });
}
