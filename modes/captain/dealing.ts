import { disbandSquad } from "../../actors/squad/departures.ts";
import type { Feature } from "../../actors/feature.ts";
import { createSquadActors, joinSquad, leaveSquads } from "../../actors/squad/squads.ts";
import { BATTLE, type World } from "../../actors/world.ts";
import { facingAt, positionAt, recordOf, rowOf } from "../../field/units/unit-table.ts";
import { SIDES } from "../../model/captain.ts";
import { ROLES } from "../../model/member.ts";
import { quote } from "../../model/text.ts";
import { FORMATIONS_PER_SIDE, idOfFormation } from "../../model/troops.ts";
import { mean } from "../../model/vec.ts";
import { deal } from "./deal.ts";
import { fillRoles } from "../../rules/roles.ts";
import { commonFormation, MOST_BOTS, SQUAD_OF_BOTS } from "./spawn-plan.ts";
import { captainsOf, isMerged } from "./places.ts";

/** Deals bots to their captains: after each wave, and again when a captain leaves the side. */
export function dealingPart(world: World): Feature {
  const { sequence, signals, field } = world;
  /** Bots in no squad, in the order in which they spawned. */
  let undealt: string[] = [];

  const dealAll = (): void => {
    const bots = undealt;
    undealt = [];
    for (const side of SIDES) {
      dealSide(
        world,
        side,
        bots.filter((bot) => recordOf(field, bot)?.side === side && recordOf(field, bot)?.squad === null),
      );
    }
    // A captain's squad that has changed hands, or is not their first, is dealt nobody and must stop waiting.
    for (const squad of world.squads.ids()) reinforce(world, world.squads.of(squad).context, []);
  };
  const dealBetweenWaves = (): void => {
    const isSpawning = world.battle.of(BATTLE).matches("spawning") || world.spawns.isDue(world.clock.ticks);
    if (undealt.length > 0 && !isSpawning) dealAll();
  };
  const dealAgain = (peer: string, side: string, squads: readonly string[]): void => {
    for (const squad of squads) {
      const context = world.squads.get(squad)?.context;
      // With no captain to take them, they stay together under the AI.
      if (!context || (context.awaited === 0 && captainsOf(world, side).length === 0)) continue;
      const bots = context.members.map(({ id }) => id);
      leaveSquads(world, bots);
      disbandSquad(world, squad);
      undealt.push(...bots);
      world.log.info("Merge", `The ${bots.length} bots of ${quote(peer)} are to be dealt again`);
    }
    dealBetweenWaves();
  };

  world.battle.on("spawnPhaseEnded", dealAll);
  sequence.listen(signals.spawned.stream$, (spawns) => {
    for (const { id, squad } of spawns) if (squad === null) undealt.push(id);
    dealBetweenWaves();
  });
  sequence.listen(signals.peerLeft.stream$, ({ peer, side, squads }) => dealAgain(peer, side, squads));
  return {
    name: "dealing",
    handlers: {
      changeSide(request, next) {
        const from = world.peers.get(request.peer)?.context.side;
        const squads = world.index.ownedBy(request.peer);
        const result = next(request);
        if (from !== undefined && from !== request.side) dealAgain(request.peer, from, squads);
        return result;
      },
    },
    save: () => undealt,
    restore: (saved: string[]) => void (undealt = saved),
  };
}

function dealSide(world: World, side: string, bots: string[]): void {
  const { field } = world;
  // In the order of the muster, so that one who has since relieved an AI captain is dealt that squad's own bots.
  const founded = (captain: string): number =>
    field.anchors.get(world.index.ownedBy(captain)[0])?.serial ?? field.nextSerial;
  const captains = captainsOf(world, side).sort((a, b) => founded(a) - founded(b));
  const squads = captains.map((captain) => world.squads.get(world.index.ownedBy(captain)[0])?.context);
  const held = squads.map(
    (squad) => squad?.members.filter(({ id }) => !recordOf(field, id)?.peer).length ?? 0,
  );
  const hands = deal(held, bots.length, world.settings.captain.deal, MOST_BOTS);
  const dealt = captains.map((): string[] => []);
  const spare: string[] = [];
  bots.forEach((bot, index) => (dealt[hands[index]] ?? spare).push(bot));

  captains.forEach((captain, hand) => {
    const squad = squads[hand];
    if (squad) reinforce(world, squad, dealt[hand]);
    else if (dealt[hand].length > 0) formSquad(world, side, captain, dealt[hand]);
    if (dealt[hand].length > 0)
      world.log.info("Merge", `${dealt[hand].length} bots are dealt to ${quote(captain)}`);
  });
  for (let first = 0; first < spare.length; first += SQUAD_OF_BOTS)
    formSquad(world, side, null, spare.slice(first, first + SQUAD_OF_BOTS));
  if (spare.length > 0) world.log.info("Merge", `${spare.length} bots of the ${side} side go to the AI`);
}

/** Adds bots to a squad, which then waits only for those of its own who have yet to spawn. */
function reinforce(
  world: World,
  { id: squad, awaited }: { id: string; awaited: number },
  bots: string[],
): void {
  const toSpawn = awaited > 0 ? world.spawns.entries.filter((spawn) => spawn.squad === squad).length : 0;
  if (bots.length === 0 && awaited === toSpawn) return;
  joinSquad(
    world,
    squad,
    bots.map((id) => ({ id, role: ROLES.soldier })),
    awaited - toSpawn,
  );
}

/** Where a side is not merged, a captain's new squad takes a formation that no other captain is in. */
function formationFor(world: World, side: string, owner: string | null): number {
  if (owner === null || isMerged(world.settings, side)) return commonFormation(world, side);
  const isFree = (index: number): boolean =>
    !world.formations.get(idOfFormation(side, index))?.context.owners.length;
  return Array.from({ length: FORMATIONS_PER_SIDE }, (_, index) => index).find(isFree) ?? 0;
}

/** Makes a squad where some bots stand, for the AI or for a captain who has lost their own. */
function formSquad(world: World, side: string, owner: string | null, bots: string[]): void {
  const { field } = world;
  const rows = bots.map((bot) => rowOf(field, bot));
  const squad = createSquadActors(world, {
    side,
    formation: formationFor(world, side, owner),
    owner,
    troop: recordOf(field, bots[0])?.troop ?? "infantry",
    pose: { at: mean(rows.map((row) => positionAt(field, row))), facing: facingAt(field, rows[0]) },
    awaited: bots.length,
  });
  const roles = fillRoles(
    undefined,
    bots.map(() => (owner === null ? undefined : ROLES.soldier)),
  );
  joinSquad(
    world,
    squad,
    bots.map((id, index) => ({ id, role: roles[index] })),
    bots.length,
  );
}
