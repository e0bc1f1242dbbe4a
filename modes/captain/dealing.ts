import { disbandSquad } from "../../actors/departures.ts";
import type { Part } from "../../actors/part.ts";
import { foundSquad, joinSquad, leaveSquads } from "../../actors/squads.ts";
import { BATTLE, type World } from "../../actors/world.ts";
import { facingAt, positionAt, recordOf, rowOf } from "../../field/roll.ts";
import { SIDES } from "../../model/captain.ts";
import { ROLES } from "../../model/member.ts";
import { quote } from "../../model/text.ts";
import { mean } from "../../model/vec.ts";
import { deal } from "../../rules/deal.ts";
import { castRoles } from "../../rules/roles.ts";
import { captainsOf } from "./admission.ts";
import { commonFormation, MOST_BOTS, muster, SQUAD_OF_BOTS } from "./muster.ts";

/** Spawns both sides, and deals bots to their captains: after each wave, and again when a captain leaves. */
export function dealingPart(world: World): Part {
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
  };
  const isBetweenWaves = (): boolean =>
    world.battle.of(BATTLE).value !== "spawning" && !world.spawns.isDue(world.clock.ticks);

  world.battle.on("spawnPhaseBegan", () => muster(world));
  world.battle.on("spawnPhaseEnded", dealAll);
  sequence.listen(signals.spawned.stream$, (spawns) => {
    undealt.push(...spawns.filter((spawn) => spawn.squad === null).map((spawn) => spawn.id));
    if (undealt.length > 0 && isBetweenWaves()) dealAll();
  });
  sequence.listen(signals.peerLeft.stream$, ({ peer, side, squads }) => {
    for (const squad of squads) {
      const { members, awaited } = world.squads.of(squad).context;
      if (awaited === 0 && squadsToDealTo(world, side).length === 0) continue;
      const bots = members.map((member) => member.id);
      leaveSquads(world, bots);
      disbandSquad(world, squad);
      undealt.push(...bots);
      world.log.info("Merge", `The ${bots.length} bots of ${quote(peer)} are to be dealt again`);
    }
    if (undealt.length > 0 && isBetweenWaves()) dealAll();
  });
  return { name: "dealing", save: () => undealt, restore: (saved: string[]) => void (undealt = saved) };
}

/** The first squad of each captain who has one. */
const squadsToDealTo = (world: World, side: string): string[] =>
  captainsOf(world, side).flatMap((captain) => world.index.ownedBy(captain).slice(0, 1));

function dealSide(world: World, side: string, bots: string[]): void {
  const { field } = world;
  const squads = squadsToDealTo(world, side);
  const held = squads.map(
    (squad) =>
      world.squads.of(squad).context.members.filter(({ id }) => recordOf(field, id)?.peer === null).length,
  );
  const hands = deal(held, bots.length, world.settings.captain.deal, MOST_BOTS);
  const dealt = squads.map((): string[] => []);
  const spare: string[] = [];
  bots.forEach((bot, index) => (dealt[hands[index]] ?? spare).push(bot));

  squads.forEach((squad, hand) => {
    const { awaited, owner } = world.squads.of(squad).context;
    const stillToSpawn =
      awaited > 0 ? world.spawns.entries.filter((spawn) => spawn.squad === squad).length : 0;
    if (dealt[hand].length === 0 && awaited === stillToSpawn) return;
    joinSquad(
      world,
      squad,
      dealt[hand].map((id) => ({ id, role: ROLES.soldier })),
      awaited - stillToSpawn,
    );
    world.log.info("Merge", `${dealt[hand].length} bots are dealt to ${quote(owner ?? "")}`);
  });
  for (let first = 0; first < spare.length; first += SQUAD_OF_BOTS)
    formUnderAi(world, side, spare.slice(first, first + SQUAD_OF_BOTS));
}

function formUnderAi(world: World, side: string, bots: string[]): void {
  const { field } = world;
  const rows = bots.map((bot) => rowOf(field, bot));
  const pose = { at: mean(rows.map((row) => positionAt(field, row))), facing: facingAt(field, rows[0]) };
  const troop = recordOf(field, bots[0])?.troop ?? "infantry";
  const squad = foundSquad(world, {
    side,
    formation: commonFormation(world, side),
    owner: null,
    troop,
    pose,
    awaited: bots.length,
  });
  const roles = castRoles(
    undefined,
    bots.map(() => undefined),
  );
  joinSquad(
    world,
    squad,
    bots.map((id, index) => ({ id, role: roles[index] })),
    bots.length,
  );
  world.log.info("Merge", `${bots.length} bots form squad ${quote(squad)} under the AI`);
}
