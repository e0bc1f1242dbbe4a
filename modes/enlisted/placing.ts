import type { Spawn } from "../../actors/news.ts";
import type { Needs } from "../../actors/world.ts";
import { facingOf } from "../../field/movement/anchor.ts";
import { anchorOf, poseAt, positionAt, recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import type { Placement } from "../../model/enlisted.ts";
import { groupBy } from "../../model/group-by.ts";
import { quote } from "../../model/text.ts";
import { idOfFormation } from "../../model/troops.ts";
import { distance } from "../../model/vec.ts";
import { ArmyCache, type PlacementSpot } from "./army-cache.ts";
import type { ArmyDeps } from "./army.ts";
import { hasArrived, isOfParty, type Enlistment, type Enlistments } from "./enlistment.ts";
import { formWhereTheyStand, gather } from "./party.ts";
import { catchUp, isLatecomerSquad, joinNearestSquad, marchBehind, regroupSurvivors } from "./ranks.ts";
import { commands } from "./rules.ts";

export type PlacingDeps = ArmyDeps &
  Needs<"settings" | "log" | "peers" | "clock" | "orders" | "movement" | "subFormations">;

type Ending = Omit<Placement, "attempts">;

/** One attempt to place a player. Undefined if it has to wait. */
export function tryPlacing(
  deps: PlacingDeps,
  armies: ArmyCache,
  enlistment: Enlistment,
  isLast: boolean,
): Ending | undefined {
  const { field, settings } = deps;
  const { side, tier, party, isReinforcement } = enlistment;
  const row = rowOf(field, party[0]);
  const leads = commands(settings.enlisted, tier);
  if (settings.enlisted.kind === "naval") {
    if (!leads) {
      joinNearestSquad(deps, row, armies.ranksOf(side, enlistment.formation));
      sendToRanks(deps, armies, party.slice(1));
    }
    return { outcome: "naval", reason: "nobody is teleported in a naval battle" };
  }
  const destination = armies.destinationOf(enlistment, field.units.radius[row], isLast);
  if (!destination) return isLast ? { outcome: "expired", reason: "no ally is on the field" } : undefined;

  const { target, spot, formation, reason } = destination;
  const isRalliedTo = enlistment.isRallyPoint === true && destination.lacksArmy;
  if (destination.rallyPoint && !isRalliedTo) destination.rallyPoint.isRallyPoint = true;
  const stays =
    isRalliedTo ||
    (!isReinforcement && distance(positionAt(field, row), spot.at) <= settings.enlisted.playerSlack);
  const to = stays ? undefined : (destination.find(row) ?? spot.at);
  if (to) armies.teleporter.land(row, { at: to, facing: spot.facing });
  if (leads) bringSquad(deps, armies, enlistment, destination);
  else takePlace(deps, armies, enlistment, destination);
  const why = `placed by formation ${quote(idOfFormation(side, formation))}, since ${reason}`;
  if (to) return { outcome: "teleported", target, to: { ...to }, reason: why };
  const because = isRalliedTo ? "the others came to them" : "they were near enough already";
  return { outcome: "alreadyThere", target, reason: `${why}; ${because}` };
}

function bringSquad(deps: PlacingDeps, armies: ArmyCache, enlistment: Enlistment, to: PlacementSpot): void {
  const { field } = deps;
  const { target, formation, spot } = to;
  const player = rowOf(field, enlistment.party[0]);
  for (const squad of deps.squads.ownedBy(enlistment.peer)) {
    if (target === "largestFormation") deps.squads.handOver(squad, { formation });
    const members = deps.squads.rowsNeedingSlots(squad).filter((row) => recordAt(field, row).peer === null);
    gather(
      deps,
      armies.teleporter,
      enlistment,
      { at: positionAt(field, player), facing: spot.facing },
      members,
    );
    formWhereTheyStand(deps, squad, spot.facing);
  }
}

function takePlace(deps: PlacingDeps, armies: ArmyCache, enlistment: Enlistment, to: PlacementSpot): void {
  const [player, ...companions] = enlistment.party;
  const row = rowOf(deps.field, player);
  const { squad } = recordAt(deps.field, row);
  const formation = to.target === "largestFormation" ? to.formation : enlistment.formation;
  const isInRanks = joinNearestSquad(deps, row, armies.ranksOf(enlistment.side, formation));
  if (!isInRanks && squad !== null && anchorOf(deps.field, squad).rows.length === 1) {
    deps.squads.handOver(squad, { formation });
    formWhereTheyStand(deps, squad, to.spot.facing);
  }
  sendToRanks(deps, armies, companions);
}

/** Sends those of a soldier's party who are on the field, and have yet to reach the ranks, to those of their class. */
function sendToRanks(deps: PlacingDeps, armies: ArmyCache, units: readonly string[]): void {
  for (const squad of new Set(units.flatMap((unit) => recordOf(deps.field, unit)?.squad ?? []))) {
    if (!isLatecomerSquad(deps, squad)) continue;
    const { side, formation: own, members } = deps.squads.of(squad).context;
    const hasPlayer = members.some(({ id }) => recordOf(deps.field, id)?.peer != null);
    // Companions keep to their class, and at sea there is no marching to another formation.
    const isAtSea = deps.settings.enlisted.kind === "naval";
    const formation = (hasPlayer && !isAtSea ? armies.formationToJoin(side, own) : undefined) ?? own;
    if (formation !== own) deps.squads.handOver(squad, { formation });
    const ranks = armies.ranksOf(side, formation);
    if (ranks.length > 0) catchUp(deps, squad, ranks);
    else if (!isAtSea) marchBehind(deps, anchorOf(deps.field, squad), armies.squadsOf(side));
  }
}

/** Keeps soldiers and their companions who are in no squad of the army marching with it, until one has room. */
export function keepInRanks(deps: PlacingDeps, enlistments: Enlistments): void {
  const armies = new ArmyCache(deps, enlistments);
  for (const { tier, placement, party } of enlistments.values())
    if (placement !== null && !commands(deps.settings.enlisted, tier)) sendToRanks(deps, armies, party);
}

/** Sees to the players and companions of a squad that has lost members, if they are all that is left of it. */
export function checkSurvivors(deps: PlacingDeps, enlistments: Enlistments, squad: string): void {
  if (!isLatecomerSquad(deps, squad)) return;
  const { side } = deps.squads.of(squad).context;
  if (new ArmyCache(deps, enlistments).squadsOf(side).length > 0) regroupSurvivors(deps, squad);
}

/** Brings those who spawn after their player was placed to the player, and has a party stand as it has spawned. */
export function placeLateSpawns(deps: PlacingDeps, enlistments: Enlistments, spawns: readonly Spawn[]): void {
  const { field, squads } = deps;
  const armies = new ArmyCache(deps, enlistments);
  for (const [squad, newcomers] of groupBy(spawns, (spawn) => spawn.squad)) {
    const snapshot = squads.get(squad);
    if (!snapshot) continue;
    const { owner } = snapshot.context;
    if (owner === null && !isOfParty(newcomers[0].record)) continue;

    const enlistment =
      owner === null
        ? [...enlistments.values()].findLast(({ party }) => party.includes(newcomers[0].id))
        : enlistments.get(owner);
    const active = newcomers.flatMap(({ id, stayBack }) => (stayBack ? [] : [id]));
    const player = field.rows.get(deps.peers.get(owner)?.context.unit ?? "");
    const rows = active.map((unit) => rowOf(field, unit));
    if (enlistment && hasArrived(enlistment) && player !== undefined)
      gather(deps, armies.teleporter, enlistment, poseAt(field, player), rows);
    if (snapshot.matches({ serving: { slots: "waitingForFormation" } }))
      formWhereTheyStand(deps, squad, facingOf(anchorOf(field, squad)));
    if (owner === null && (enlistment?.placement?.outcome ?? "expired") !== "expired")
      sendToRanks(deps, armies, active);
  }
}
