import { rowsNeedingSlots } from "../../actors/sub-formation/layout.ts";
import type { Spawn } from "../../actors/squad/spawning.ts";
import { handOver } from "../../actors/squad/squads.ts";
import type { World } from "../../actors/world.ts";
import { centreOf, facingOf } from "../../field/movement/anchor.ts";
import { anchorOf, facingAt, positionAt, recordAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import type { Placement } from "../../model/enlisted.ts";
import { quote } from "../../model/text.ts";
import { idOfFormation } from "../../model/troops.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { commands } from "./rules.ts";
import { hasArrived, isOfParty, type Enlistment, type Enlistments } from "./enlistment.ts";
import { gather, standFast } from "./party.ts";
import { catchUp, fallIn, isOfStrays } from "./ranks.ts";
import { ArmyCache, type Destination } from "./army-cache.ts";

type Ending = Omit<Placement, "attempts">;

/** One attempt to place a player. Undefined if it has to wait. */
export function tryPlacing(
  world: World,
  armies: ArmyCache,
  enlistment: Enlistment,
  isLast: boolean,
): Ending | undefined {
  const { field, settings } = world;
  const { side, tier, party, isReinforcement } = enlistment;
  const row = rowOf(field, party[0]);
  const leads = commands(settings.enlisted, tier);
  if (settings.enlisted.kind === "naval") {
    if (!leads) {
      fallIn(world, row, armies.ranksOf(side, enlistment.formation));
      sendToRanks(world, armies, party.slice(1));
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
  if (to) armies.landing.land(row, { at: to, facing: spot.facing });
  if (leads) bringSquad(world, armies, enlistment, destination);
  else takePlace(world, armies, enlistment, destination);
  const why = `placed by formation ${quote(idOfFormation(side, formation))}, since ${reason}`;
  return to
    ? { outcome: "teleported", target, to: { ...to }, reason: why }
    : {
        outcome: "alreadyThere",
        target,
        reason: `${why}; ${isRalliedTo ? "the others came to them" : "they were near enough already"}`,
      };
}

function bringSquad(world: World, armies: ArmyCache, enlistment: Enlistment, destination: Destination): void {
  const { field } = world;
  const { target, formation, spot } = destination;
  const player = rowOf(field, enlistment.party[0]);
  for (const squad of world.index.ownedBy(enlistment.peer)) {
    if (target === "largestFormation") handOver(world, squad, { formation });
    const members = rowsNeedingSlots(world, squad).filter((row) => recordAt(field, row).peer === null);
    gather(
      world,
      armies.landing,
      enlistment,
      { at: positionAt(field, player), facing: spot.facing },
      members,
    );
    standFast(world, squad, spot.facing);
  }
}

function takePlace(world: World, armies: ArmyCache, enlistment: Enlistment, destination: Destination): void {
  const [player, ...companions] = enlistment.party;
  const row = rowOf(world.field, player);
  const { squad } = recordAt(world.field, row);
  const formation = destination.target === "largestFormation" ? destination.formation : enlistment.formation;
  const isInRanks = fallIn(world, row, armies.ranksOf(enlistment.side, formation));
  if (!isInRanks && squad !== null && anchorOf(world.field, squad).rows.length === 1) {
    handOver(world, squad, { formation });
    standFast(world, squad, destination.spot.facing);
  }
  sendToRanks(world, armies, companions);
}

/** Sends those of a soldier's party who are on the field, and have yet to reach the ranks, to those of their class. */
function sendToRanks(world: World, armies: ArmyCache, units: readonly string[]): void {
  for (const squad of new Set(units.flatMap((unit) => recordOf(world.field, unit)?.squad ?? [])))
    sendOn(world, armies, squad, centreOf(anchorOf(world.field, squad)));
}

/** If a squad is one of strays, sends it on from `at` to the ranks of its class. */
export function sendOn(world: World, armies: ArmyCache, squad: string, at: Vec): void {
  if (!isOfStrays(world, squad)) return;
  const { side, formation } = world.squads.of(squad).context;
  catchUp(world, squad, at, armies.ranksOf(side, formation));
}

/** Once one of the army's squads has formed, calls in the soldiers and companions who had no ranks to join. */
export function callInStrays(world: World, enlistments: Enlistments, squad: string): void {
  const { field } = world;
  const context = world.squads.get(squad)?.context;
  if (context?.owner !== null) return;
  if (anchorOf(field, squad).rows.every((row) => isOfParty(recordAt(field, row)))) return;
  const units = [...enlistments.values()]
    .filter(
      ({ side, tier, placement }) =>
        side === context.side && placement !== null && !commands(world.settings.enlisted, tier),
    )
    .flatMap(({ party }) => party.filter((unit) => recordOf(field, unit)?.formation === context.formation));
  sendToRanks(world, new ArmyCache(world, enlistments), units);
}

/** Brings those who spawn after their player was placed to the player, and has a party stand as it has spawned. */
export function receive(world: World, enlistments: Enlistments, spawns: readonly Spawn[]): void {
  const { field, squads } = world;
  const armies = new ArmyCache(world, enlistments);
  for (const squad of new Set(spawns.map((spawn) => spawn.squad))) {
    const snapshot = squad === null ? undefined : squads.get(squad);
    if (squad === null || !snapshot) continue;
    const { owner } = snapshot.context;
    const newcomers = spawns.filter((spawn) => spawn.squad === squad);
    if (owner === null && !isOfParty(newcomers[0].record)) continue;

    const enlistment =
      owner === null
        ? [...enlistments.values()].findLast(({ party }) => party.includes(newcomers[0].id))
        : enlistments.get(owner);
    const active = newcomers.flatMap(({ id, stayBack }) => (stayBack ? [] : [id]));
    const player = owner === null ? null : world.peers.of(owner).context.unit;
    if (enlistment && hasArrived(enlistment) && player !== null) {
      const row = rowOf(field, player);
      const pose = { at: positionAt(field, row), facing: facingAt(field, row) };
      gather(
        world,
        armies.landing,
        enlistment,
        pose,
        active.map((unit) => rowOf(field, unit)),
      );
    }
    if (snapshot.matches({ serving: { slots: "waitingForFormation" } }))
      standFast(world, squad, facingOf(anchorOf(field, squad)));
    if (owner === null && (enlistment?.placement?.outcome ?? "expired") !== "expired")
      sendToRanks(world, armies, active);
  }
}
