import type { Needs } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { ROLES } from "../../model/member.ts";
import { definitionNamed } from "../../model/registry.ts";
import { quote } from "../../model/text.ts";
import { TROOP_CLASSES } from "../../model/troops.ts";
import type { Enlistment } from "./enlistment.ts";
import { announceClass } from "./joining.ts";
import { rankOf } from "./leavers.ts";
import { formByTroop, formSquad, type PartyUnit } from "./party-squads.ts";
import { classOf, commands, retinueCap, withPlaces } from "./rules.ts";
import { staysBack } from "./stay-backs.ts";

type Deps = Needs<"field" | "squads" | "peers" | "spawner" | "settings" | "registry" | "log" | "publish">;

/** Promotes or demotes a player, who gains or loses their squad at the tier of command. Nobody is made or removed. */
export function setTier(deps: Deps, enlistment: Enlistment, tier: number): void {
  const { enlisted } = deps.settings;
  const { peer, tier: was, gear } = enlistment;
  if (tier === was) return;
  enlistment.tier = tier;
  deps.log.info("Formation", `${quote(peer)} goes from tier ${was} to tier ${tier}`);
  if (gear && !classOf(enlisted, { tier: was, gear }))
    announceClass(deps, peer, classOf(enlisted, { tier, gear }));
  if (commands(enlisted, was)) {
    // Whom the host has added to their squads is of the party from now on.
    const own = deps.squads.ownedBy(peer).flatMap((squad) => deps.squads.membersOf(squad));
    const added = unitsOf(deps, own).filter(({ record }) => record.peer === null && record.rank !== "lord");
    enlistment.party = [...new Set([...enlistment.party, ...added.map(({ record }) => record.id)])];
    if (commands(enlisted, tier)) trimRetinue(deps, enlistment);
    else takeCommandAway(deps, enlistment);
  } else if (commands(enlisted, tier)) giveCommand(deps, enlistment);
}

/** Those of these units who are on the field or are to spawn. */
function unitsOf({ field, spawner }: Deps, ids: readonly string[]): PartyUnit[] {
  const queued = new Map(spawner.queue.entries.map((spawn) => [spawn.id, spawn]));
  return ids.flatMap((id) => {
    const spawn = queued.get(id);
    const record = spawn?.record ?? recordOf(field, id);
    return record ? [{ record, spawn }] : [];
  });
}

const squadOf = ({ record, spawn }: PartyUnit): string | null => spawn?.squad ?? record.squad;

/** A party's player, unless they have fallen, and their followers in the squads that `owner` has, or in none. */
function partyUnder(
  deps: Deps,
  { peer, side, party }: Enlistment,
  owner: string | null,
): { player: PartyUnit[]; followers: PartyUnit[] } {
  const { squads } = deps;
  const units = unitsOf(deps, party);
  const followers = units.filter(
    (unit) =>
      unit.record.peer === null &&
      unit.record.side === side &&
      (squads.get(squadOf(unit))?.context.owner ?? null) === owner &&
      !staysBack(squads, unit.record),
  );
  return { player: units.filter(({ record }) => record.peer === peer), followers };
}

const isCompanion = ({ record }: PartyUnit): boolean => record.rank === "companion";

/** Their companions, and what is left of a retinue that they had, leave the ranks for the player's own squad. */
function giveCommand(deps: Deps, enlistment: Enlistment): void {
  const { peers, registry, settings } = deps;
  const { peer, tier, formation } = enlistment;
  const { player, followers } = partyUnder(deps, enlistment, null);
  if (player.length === 0) return;
  const name = peers.of(peer).context.definition;
  const definition = definitionNamed(registry, name);
  const asked = followers.map((unit) => ({
    ...unit,
    rank: rankOf(unit.record),
    troop: unit.record.troop,
    stayBack: unit.spawn?.stayBack,
  }));
  const taken = withPlaces(settings.enlisted, tier, definition, asked);
  for (const { record } of taken) record.rank = rankOf(record);
  formSquad(deps, [{ ...player[0], role: ROLES.sergeant }, ...taken], {
    formation: deps.squads.get(squadOf(player[0]))?.context.formation ?? formation,
    owner: peer,
    troop: definition?.troop ?? TROOP_CLASSES[formation],
    definition: name,
  });
  if (peers.is(peer, "inRanks")) peers.send(peer, { type: "TAKE_COMMAND" });
}

/** The party is broken up as one below the tier of command is, and the retinue goes to the army. */
function takeCommandAway(deps: Deps, enlistment: Enlistment): void {
  const { squads, peers } = deps;
  const { peer } = enlistment;
  const { player, followers } = partyUnder(deps, enlistment, peer);
  const { formation, troop } = squads.get(squads.ownedBy(peer)[0])?.context ?? {
    formation: enlistment.formation,
    troop: TROOP_CLASSES[enlistment.formation],
  };
  releaseRetinue(
    deps,
    followers.filter((unit) => !isCompanion(unit)),
  );
  formByTroop(deps, followers.filter(isCompanion));
  if (player.length > 0) formSquad(deps, player, { formation, owner: null, troop });
  // Stay-backs may be left in them, or others whom the host put there.
  for (const squad of squads.ownedBy(peer)) squads.handOver(squad, { owner: null });
  if (peers.get(peer)?.matches({ present: { standing: "commanding" } }))
    peers.send(peer, { type: "FALL_IN" });
}

function trimRetinue(deps: Deps, enlistment: Enlistment): void {
  const retinue = partyUnder(deps, enlistment, enlistment.peer).followers.filter(
    (unit) => !isCompanion(unit),
  );
  releaseRetinue(deps, retinue.slice(retinueCap(deps.settings.enlisted, enlistment.tier)));
}

/** They become a squad with no owner, which is the army's once it has come up to it. */
function releaseRetinue(deps: Deps, retinue: readonly PartyUnit[]): void {
  if (retinue.length === 0) return;
  const { formation, troop } = deps.squads.of(assertDefined(squadOf(retinue[0]), "a party's squad")).context;
  for (const { record } of retinue) record.rank = "retinue";
  formSquad(deps, retinue, { formation, owner: null, troop });
}
