import type { Spawn } from "../../actors/news.ts";
import type { Needs } from "../../actors/world.ts";
import { setPose } from "../../field/movement/slots.ts";
import { bodyOf } from "../../field/units/modifiers.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { Ownership } from "../../machines/squad-setup.ts";
import { assertDefined } from "../../model/assert.ts";
import { groupBy } from "../../model/group-by.ts";
import { ROLES } from "../../model/member.ts";
import type { Checked } from "../../model/requests.ts";
import { quote } from "../../model/text.ts";
import {
  idOfFormation,
  indexOfFormation,
  troopNamed,
  type TroopClass,
  type TroopName,
} from "../../model/troops.ts";
import type { Pose } from "../../model/vec.ts";
import { clusterBehind } from "./arcs.ts";
import { isAfterSpawnPhase, type Enlistment, type Enlistments } from "./enlistment.ts";
import { reclaimParty, type Leaver, type PartyMember } from "./leavers.ts";
import { groundBehind } from "./rear.ts";
import { classOf, commands } from "./rules.ts";

type Deps = Needs<
  "field" | "battle" | "peers" | "squads" | "spawner" | "departures" | "settings" | "log" | "publish"
>;

const CLASS_NAMES: Record<TroopClass, string> = {
  infantry: "infantry",
  ranged: "ranged",
  cavalry: "cavalry",
  horseArcher: "horse archer",
};

/** Metres between the members of a party as it spawns. */
const CLEARANCE = 0.25;

const ORIGIN: Pose = { at: { x: 0, y: 0 }, facing: { x: 0, y: 1 } };

/** The party that a request asks for, the player first. */
function partyOf(
  { peer, gear, retinue = 0, companions = [] }: Checked<"join">,
  own: TroopClass,
  assigned: TroopClass,
): PartyMember[] {
  return [
    { peer, troop: own, mounted: gear?.mounted ?? false },
    ...Array.from({ length: retinue }, () => ({ rank: "retinue" as const, troop: assigned })),
    ...companions.map(({ troop = "infantry", ...given }) => ({
      ...given,
      troop,
      rank: "companion" as const,
    })),
  ];
}

/**
 * Creates a party's squads, and returns its spawns, which have no places yet. A commander's party is one squad, with
 * those `kept` on the field. A soldier waits alone, and their companions by class, until each can join the army.
 */
function createParty(
  deps: Deps,
  { peer, side, tier = 1 }: Checked<"join">,
  assigned: TroopClass,
  members: PartyMember[],
  kept: string[],
): Spawn[] {
  const { squads, spawner } = deps;
  const leads = commands(deps.settings.enlisted, tier);
  const owner = leads ? peer : null;
  const initFor = (troop: TroopName): Ownership & { troop: TroopName } => ({
    side,
    formation: indexOfFormation(troopNamed(deps.field.troops, troop).class),
    owner,
    troop,
  });
  const groupOf = (member: PartyMember): string =>
    leads || member.peer !== undefined ? "player" : `troop ${member.troop}`;
  const byGroup = new Map<string, string>();
  const survivors = leads ? kept.map((id) => ({ id, role: ROLES.soldier })) : [];
  if (survivors.length > 0)
    byGroup.set("player", squads.formFrom(survivors, initFor(assigned), members.length));
  for (const [group, { length: awaited, 0: first }] of groupBy(members, groupOf)) {
    const init = initFor(group === "player" ? assigned : first.troop);
    if (!byGroup.has(group)) byGroup.set(group, squads.create({ ...init, pose: ORIGIN, awaited }));
  }
  const reserved = new Set(members.map(({ id }) => id));
  return members.map((member) => {
    const squad = assertDefined(byGroup.get(groupOf(member)), "a party's squad");
    const { rank, stayBack = false } = member;
    const role = leads && !rank ? ROLES.sergeant : ROLES.soldier;
    const { formation } = squads.of(squad).context;
    const unit = { ...member, side, formation, role, tags: rank && [rank] };
    return spawner.plan(unit, { ...ORIGIN, squad, stayBack }, reserved);
  });
}

/** Has a party spawn round its player. Parties that were given one point stand behind those `ahead` of them. */
function positionParty({ field, settings }: Deps, spawns: readonly Spawn[], home: Pose, ahead: number): void {
  const { figures } = settings;
  const radius = Math.max(...spawns.map(({ record }) => bodyOf(field, record).radius));
  const at = field.ground.nearestSpot(home.at, figures.footRadius) ?? home.at;
  const { facing } = home;
  const places = [at, ...clusterBehind({ at, facing }, 2 * radius + CLEARANCE, spawns.length - 1, ahead)];
  spawns.forEach((spawn, index) => {
    const place = places[index];
    spawn.at = field.ground.isClear(at.x, at.y, place.x, place.y, radius) ? place : at;
    spawn.facing = facing;
    const anchor = anchorOf(field, assertDefined(spawn.squad, "a party's squad"));
    setPose(field, anchor, { at, facing });
  });
}

/** How many have yet to leave the point where a player's party spawns, of those who joined earlier. */
function countAhead(enlistments: Enlistments, { peer, side, at }: Enlistment): number {
  let ahead = 0;
  for (const other of enlistments.values()) {
    if (other.peer === peer) break;
    const isThere = other.side === side && other.at?.x === at?.x && other.at?.y === at?.y;
    if (isThere && other.placement === null) ahead += other.party.length;
  }
  return ahead;
}

export function enlist(
  deps: Deps,
  enlistments: Enlistments,
  join: Checked<"join">,
  leaver: Leaver | undefined,
): void {
  const { peer, side, tier = 1, at = null } = join;
  const { enlisted } = deps.settings;
  const detected = classOf(enlisted, join);
  const own = detected ?? "infantry";
  const assigned = enlisted.formationByGear ? own : "infantry";
  deps.peers.add({ peer, side, troop: detected });
  const [player, ...asked] = partyOf(join, own, assigned);
  const { kept, toSpawn } = leaver ? reclaimParty(deps, leaver, side, tier) : { kept: [], toSpawn: asked };
  const fallen = leaver?.fallen;
  const spawns = createParty(deps, join, assigned, fallen ? toSpawn : [player, ...toSpawn], kept);
  for (const type of fallen ? (["ADMIT", "TAKE_COMMAND", "FELL"] as const) : (["ADMIT"] as const))
    deps.peers.send(peer, { type });

  const formation = indexOfFormation(assigned);
  const isReinforcement = isAfterSpawnPhase(deps.battle);
  const party = [...(fallen ? [fallen.unit] : []), ...spawns.map(({ id }) => id), ...kept];
  const placement = fallen?.placement ?? null;
  const enlistment = { peer, side, tier, formation, at, isReinforcement, party, placement };
  enlistments.set(peer, enlistment);
  const terms = `at tier ${tier} in formation ${quote(idOfFormation(side, formation))}`;
  deps.log.info("Formation", `${quote(peer)} enlists ${terms}, with a party of ${party.length}`);
  if (detected) deps.publish({ type: "chat", to: peer, message: `Your class is ${CLASS_NAMES[detected]}.` });

  if (spawns.length === 0) return;
  const home =
    at || deps.battle.state === "lobby"
      ? { ...ORIGIN, at: at ?? ORIGIN.at }
      : groundBehind(deps, side, isReinforcement ? "edge" : "far");
  positionParty(deps, spawns, home, countAhead(enlistments, enlistment));
  // Full ground must not cost a returning player their troops.
  if (leaver) for (const spawn of spawns) spawn.mustAppear = true;
  deps.spawner.add(spawns, deps.battle.state === "lobby");
}

/** In the lobby an army may be made after its players join, so the ground behind it is found at the start. */
export function positionBehindArmies(deps: Deps, enlistments: Enlistments): void {
  const queued = new Map(deps.spawner.queue.entries.map((spawn) => [spawn.id, spawn]));
  const homes = new Map<string, Pose>();
  for (const enlistment of enlistments.values()) {
    const { side, at, party } = enlistment;
    if (at !== null) continue;
    const home = homes.get(side) ?? groundBehind(deps, side, "far");
    homes.set(side, home);
    const spawns = party.flatMap((unit) => queued.get(unit) ?? []);
    positionParty(deps, spawns, home, countAhead(enlistments, enlistment));
  }
}
