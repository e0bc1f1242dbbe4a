import type { Spawn } from "../../actors/news.ts";
import type { Needs } from "../../actors/world.ts";
import { setPose } from "../../field/movement/slots.ts";
import { bodyOf } from "../../field/units/modifiers.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { ROLES } from "../../model/member.ts";
import { definitionNamed } from "../../model/registry.ts";
import type { Checked } from "../../model/requests.ts";
import { quote } from "../../model/text.ts";
import { idOfFormation, indexOfFormation, type TroopClass, type TroopName } from "../../model/troops.ts";
import type { Pose } from "../../model/vec.ts";
import { termsOfRole, withRole, type Recruit } from "../../rules/roles.ts";
import { clusterBehind } from "./arcs.ts";
import type { Enlistment, Enlistments } from "./enlistment.ts";
import { reclaimParty, type Leaver, type PartyMember } from "./leavers.ts";
import { formByTroop, formSquad, type PartyUnit } from "./party-squads.ts";
import { groundBehind } from "./rear.ts";
import { classOf, commands, followersOf, withPlaces, type Follower } from "./rules.ts";

type Deps = Needs<
  | "field"
  | "battle"
  | "peers"
  | "squads"
  | "spawner"
  | "departures"
  | "settings"
  | "registry"
  | "log"
  | "publish"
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

export function announceClass(
  { publish }: Needs<"publish">,
  peer: string,
  detected: TroopClass | undefined,
): void {
  if (detected) publish({ type: "chat", to: peer, message: `Your class is ${CLASS_NAMES[detected]}.` });
}

/**
 * Creates a party's squads, and returns its spawns, which have no places yet, and those who are `kept` on the field. A
 * commander's party is one squad. A soldier waits alone, and their companions by troop, until each can join the army.
 */
function createParty(
  deps: Deps,
  join: Checked<"join">,
  assigned: TroopClass,
  leaver: Leaver | undefined,
): { spawns: Spawn[]; kept: string[] } {
  const { peer, side, tier = 1, gear } = join;
  const { enlisted } = deps.settings;
  const leads = commands(enlisted, tier);
  const definition = leads ? definitionNamed(deps.registry, join.definition) : undefined;
  const rolesFor = <Member extends Follower>(followers: Member[]): (Member & { role: string })[] =>
    withPlaces(enlisted, tier, definition, followers);
  const { kept, toSpawn } = leaver
    ? reclaimParty(deps, leaver, side, rolesFor)
    : { kept: [], toSpawn: rolesFor<PartyMember>(followersOf(join)) };

  const formation = indexOfFormation(assigned);
  const troop = definition?.troop ?? assigned;
  const reserved = new Set(toSpawn.map(({ id }) => id));
  const plan = (
    member: Recruit & Partial<PartyMember>,
    usual: TroopName,
  ): Required<PartyUnit> & { role: string } => {
    const { role, rank, stayBack = false } = member;
    const unit = withRole(definition, member, role);
    const init = { ...unit, side, formation, troop: unit.troop ?? usual, rank, tags: rank && [rank] };
    const spawn = deps.spawner.plan(init, { ...ORIGIN, squad: null, stayBack }, reserved);
    return { record: spawn.record, spawn, role };
  };
  const role = leads ? ROLES.sergeant : ROLES.soldier;
  const mounted = termsOfRole(definition, role)?.troop ? gear?.mounted : (gear?.mounted ?? false);
  const player = leaver?.fallen ? [] : [plan({ peer, role, mounted }, classOf(enlisted, join) ?? "infantry")];
  const followers = toSpawn.map((member) => plan(member, member.rank === "retinue" ? troop : "infantry"));

  const own = leads ? [...kept, ...player, ...followers] : player;
  const init = { formation, troop, owner: leads ? peer : null, definition: leads ? join.definition : null };
  if (own.length > 0) formSquad(deps, own, init);
  if (!leads) formByTroop(deps, followers);
  return {
    spawns: [...player, ...followers].map(({ spawn }) => spawn),
    kept: kept.map(({ record }) => record.id),
  };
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
  isReinforcement: boolean,
): void {
  const { peer, side, tier = 1, at = null, definition } = join;
  const { enlisted } = deps.settings;
  const detected = classOf(enlisted, join);
  const assigned = join.duty ?? (enlisted.formationByGear ? detected : undefined) ?? "infantry";
  deps.peers.add({ peer, side, troop: detected, definition });
  const fallen = leaver?.fallen;
  const { spawns, kept } = createParty(deps, join, assigned, leaver);
  for (const type of fallen ? (["ADMIT", "TAKE_COMMAND", "FELL"] as const) : (["ADMIT"] as const))
    deps.peers.send(peer, { type });

  const formation = indexOfFormation(assigned);
  const gear = { ranged: join.gear?.ranged ?? false, mounted: join.gear?.mounted ?? false };
  const party = [...(fallen ? [fallen.unit] : []), ...spawns.map(({ id }) => id), ...kept];
  const placement = fallen?.placement ?? null;
  const enlistment = { peer, side, tier, gear, formation, at, isReinforcement, party, placement };
  enlistments.set(peer, enlistment);
  const terms = `at tier ${tier} in formation ${quote(idOfFormation(side, formation))}`;
  deps.log.info("Formation", `${quote(peer)} enlists ${terms}, with a party of ${party.length}`);
  announceClass(deps, peer, detected);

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
