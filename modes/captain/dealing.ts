import type { Needs } from "../../actors/world.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import { SIDES } from "../../model/captain.ts";
import { groupBy } from "../../model/group-by.ts";
import { ROLES } from "../../model/member.ts";
import { definitionNamed } from "../../model/registry.ts";
import { quote } from "../../model/text.ts";
import { FORMATIONS_PER_SIDE, idOfFormation } from "../../model/troops.ts";
import { withRoles, type Recruit } from "../../rules/roles.ts";
import { Vacancies } from "../../rules/vacancies.ts";
import { deal, type Receiver } from "./deal.ts";
import { captainsOf, commonFormation, definitionFor, isMerged } from "./places.ts";
import { SQUAD_OF_BOTS } from "./spawn-plan.ts";

type Deps = Needs<
  | "field"
  | "battle"
  | "peers"
  | "squads"
  | "spawner"
  | "departures"
  | "settings"
  | "registry"
  | "clock"
  | "log"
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
    for (const side of SIDES) dealSide(deps, side, bySide.get(side) ?? []);
    // A captain's squad that has changed owner, or is not their own, is dealt nobody and must stop waiting.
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

/** The squad that a captain's bots are dealt to: their oldest that has or awaits a sergeant, or else their oldest. */
function ownSquadOf({ squads, spawner }: Deps, captain: string): string | undefined {
  const owned = squads.ownedBy(captain);
  const hasSergeant = (squad: string): boolean =>
    spawner.membersToBe(squad).some(({ role }) => role === ROLES.sergeant);
  return (owned.length > 1 ? owned.find(hasSergeant) : undefined) ?? owned.at(0);
}

/** The troop of a captain's new squad, if their definition keeps it to one. Their own choice comes before its. */
function troopFor(deps: Deps, captain: string): string | undefined {
  const troop = definitionNamed(deps.registry, definitionFor(deps, captain))?.troop;
  return troop && (deps.peers.of(captain).context.troop ?? troop);
}

function receiverOf(deps: Deps, captain: string, squad: string | undefined): Receiver {
  const { field, squads, spawner, registry } = deps;
  if (squad === undefined) {
    const definition = definitionNamed(registry, definitionFor(deps, captain));
    return { held: 0, vacancies: () => new Vacancies(definition, [], troopFor(deps, captain)) };
  }
  const definition = squads.definitionOf(squad);
  const troop = definition?.troop && squads.of(squad).context.troop;
  return {
    held: squads.membersOf(squad).filter((unit) => !recordOf(field, unit)?.peer).length,
    vacancies: () => new Vacancies(definition, spawner.membersToBe(squad), troop),
  };
}

function dealSide(deps: Deps, side: string, bots: UnitRecord[]): void {
  const { field, log } = deps;
  const ageOf = (squad = ""): number => field.anchors.get(squad)?.serial ?? field.nextSerial;
  // In the order of the spawn plan, so that one who has since replaced an AI captain is dealt that squad's own bots.
  const captains = captainsOf(deps.peers, side)
    .map((captain) => ({ captain, squad: ownSquadOf(deps, captain) }))
    .sort((a, b) => ageOf(a.squad) - ageOf(b.squad));
  const receivers = captains.map(({ captain, squad }) => receiverOf(deps, captain, squad));
  const { hands, spare } = deal(receivers, bots, deps.settings.captain.deal);

  captains.forEach(({ captain, squad }, index) => {
    const members = hands[index].map(({ bot, role }) => ({ id: bot.id, role }));
    if (squad !== undefined) reinforce(deps, squad, members);
    else if (members.length > 0) formSquad(deps, side, captain, members);
    if (members.length > 0) log.info("Merge", `${members.length} bots are dealt to ${quote(captain)}`);
  });
  for (let first = 0; first < spare.length; first += SQUAD_OF_BOTS) {
    const members = spare.slice(first, first + SQUAD_OF_BOTS).map(({ id }) => ({ id }));
    formSquad(deps, side, null, withRoles(undefined, members));
  }
  if (spare.length > 0) log.info("Merge", `${spare.length} bots of the ${side} side go to the AI`);
  if (spare.length > 0 && captains.length > 0 && isMerged(deps.settings, side))
    log.warning(
      "Merge",
      `No captain's squad of the ${side} side has a place for ${spare.length} bots. They hold until it has no such squad left; lower botsPerSide or the waves, or command them`,
    );
}

/** Adds bots to a squad, which then waits only for those of its own who have yet to spawn. */
function reinforce(deps: Deps, squad: string, members: { id: string; role: string }[]): void {
  const { awaited } = deps.squads.of(squad).context;
  const toSpawn = deps.spawner.awaitedBy(squad).length;
  if (members.length === 0 && awaited === toSpawn) return;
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
function formSquad(deps: Deps, side: string, owner: string | null, bots: Recruit[]): void {
  const first = recordAt(deps.field, rowOf(deps.field, bots[0].id ?? ""));
  const troop = (owner === null ? undefined : troopFor(deps, owner)) ?? first.troop;
  const formation = formationFor(deps, side, owner);
  const definition = owner === null ? null : definitionFor(deps, owner);
  deps.squads.formFrom(bots, { side, formation, owner, troop, definition });
}
