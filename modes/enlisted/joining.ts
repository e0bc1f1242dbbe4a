import type { BattleActor, Field, Peers, Runtime, Spawn, Spawner, Squads } from "../../actors/index.ts";
import type { UnitInit } from "../../actors/spawner.ts";
import { setPose } from "../../field/movement/slots.ts";
import { anchorOf, recordOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { ROLES } from "../../model/member.ts";
import type { Checked } from "../../model/requests.ts";
import { quote } from "../../model/text.ts";
import { idOfFormation, indexOfFormation, type TroopClass } from "../../model/troops.ts";
import type { Pose } from "../../model/vec.ts";
import { clusterBehind } from "./arcs.ts";
import { hasArrived, isAfterSpawnPhase, type Enlistment, type Enlistments } from "./enlistment.ts";
import { groundBehind } from "./rear.ts";
import { classOf, commands } from "./rules.ts";

type Deps = Runtime & { field: Field; battle: BattleActor; peers: Peers; squads: Squads; spawner: Spawner };

const CLASS_NAMES: Record<TroopClass, string> = {
  infantry: "infantry",
  ranged: "ranged",
  cavalry: "cavalry",
  horseArcher: "horse archer",
};

/** Metres between the members of a party as it spawns. */
const CLEARANCE = 0.25;

const ORIGIN: Pose = { at: { x: 0, y: 0 }, facing: { x: 0, y: 1 } };

type PartyMember = UnitInit & { troop: TroopClass; stayBack?: boolean };

/**
 * Creates a party's squads, and returns its spawns, which have no places yet. A commander's party is one squad.
 * A soldier waits alone, and their companions by class, until each can fall in with the army.
 */
function createParty(deps: Deps, join: Checked<"join">, own: TroopClass, assigned: TroopClass): Spawn[] {
  const { peer, side, tier = 1, gear, retinue = 0, companions = [] } = join;
  const leads = commands(deps.settings.enlisted, tier);
  const follower = (rank: "retinue" | "companion"): Omit<PartyMember, "troop"> => ({
    role: ROLES.soldier,
    rank,
    tags: [rank],
  });
  const recruits: PartyMember[] = [
    { peer, role: leads ? ROLES.sergeant : ROLES.soldier, troop: own, mounted: gear?.mounted ?? false },
    ...Array.from({ length: retinue }, () => ({ ...follower("retinue"), troop: assigned })),
    ...companions.map((given) => ({ ...follower("companion"), ...given, troop: given.troop ?? "infantry" })),
  ];
  const groups = recruits.map((recruit) => (leads || recruit.peer !== undefined ? "player" : recruit.troop));
  const squads = new Map<string, string>();
  for (const group of new Set(groups)) {
    const troop = group === "player" ? assigned : group;
    const awaited = groups.filter((other) => other === group).length;
    const init = { side, formation: indexOfFormation(troop), owner: leads ? peer : null, troop };
    squads.set(group, deps.squads.create({ ...init, pose: ORIGIN, awaited }));
  }
  const reserved = new Set(companions.map(({ id }) => id));
  return recruits.map((recruit, index): Spawn => {
    const squad = assertDefined(squads.get(groups[index]), "a party's squad");
    const { formation } = deps.squads.of(squad).context;
    const record = deps.spawner.createRecord({ side, formation, troop: recruit.troop }, recruit, reserved);
    const stayBack = recruit.stayBack ?? false;
    return { id: record.id, due: 0, reinforcement: false, record, squad, stayBack, ...ORIGIN };
  });
}

/** Has a party spawn round its player. Parties that were given one point stand behind those `ahead` of them. */
function positionParty({ field, settings }: Deps, spawns: readonly Spawn[], home: Pose, ahead: number): void {
  const { footRadius, mountRadius } = settings.figures;
  const radius = spawns.some(({ record }) => record.mount) ? mountRadius : footRadius;
  const at = field.ground.nearestSpot(home.at, footRadius) ?? home.at;
  const { facing } = home;
  const places = [at, ...clusterBehind({ at, facing }, 2 * radius + CLEARANCE, spawns.length - 1, ahead)];
  spawns.forEach((spawn, index) => {
    const place = places[index];
    Object.assign(spawn, {
      at: field.ground.isClear(at.x, at.y, place.x, place.y, radius) ? place : at,
      facing,
    });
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

export function enlist(deps: Deps, enlistments: Enlistments, join: Checked<"join">): void {
  const { peer, side, tier = 1, at = null } = join;
  const { enlisted } = deps.settings;
  const detected = classOf(enlisted, join);
  const own = detected ?? "infantry";
  const assigned = enlisted.formationByGear ? own : "infantry";
  deps.peers.add({ peer, side, troop: detected });
  const spawns = createParty(deps, join, own, assigned);
  deps.peers.send(peer, { type: "ADMIT" });

  const formation = indexOfFormation(assigned);
  const isReinforcement = isAfterSpawnPhase(deps.battle);
  const party = spawns.map(({ id }) => id);
  const enlistment = { peer, side, tier, formation, at, isReinforcement, party, placement: null };
  enlistments.set(peer, enlistment);
  deps.log.info(
    "Formation",
    `${quote(peer)} enlists at tier ${tier} in formation ${quote(idOfFormation(side, formation))}, with a party of ${party.length}`,
  );
  if (detected) deps.publish({ type: "chat", to: peer, message: `Your class is ${CLASS_NAMES[detected]}.` });

  const home =
    at || deps.battle.state === "lobby"
      ? { ...ORIGIN, at: at ?? ORIGIN.at }
      : groundBehind(deps, side, isReinforcement ? "edge" : "far");
  positionParty(deps, spawns, home, countAhead(enlistments, enlistment));
  if (deps.battle.state === "lobby") deps.spawner.queue.add(spawns);
  else deps.spawner.appear(spawns);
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
    positionParty(
      deps,
      party.flatMap((unit) => queued.get(unit) ?? []),
      home,
      countAhead(enlistments, enlistment),
    );
  }
}

/** Those of a leaver's party who have yet to spawn never do. A retinue that reached the army is the army's now. */
export function releaseParty(deps: Deps, enlistment: Enlistment): void {
  const party = new Set(enlistment.party);
  deps.spawner.cancel(({ id, record }) => party.has(id) && record.rank !== null);
  if (!hasArrived(enlistment)) return;
  for (const unit of party) {
    const record = recordOf(deps.field, unit);
    if (record?.rank === "retinue") record.rank = null;
  }
}
