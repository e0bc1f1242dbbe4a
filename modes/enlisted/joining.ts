import type { Spawn } from "../../actors/news.ts";
import type { Needs } from "../../actors/world.ts";
import { setPose } from "../../field/movement/slots.ts";
import { anchorOf, facingAt, positionAt, rowOf } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { groupBy } from "../../model/group-by.ts";
import { ROLES } from "../../model/member.ts";
import type { Checked } from "../../model/requests.ts";
import { quote } from "../../model/text.ts";
import { idOfFormation, indexOfFormation, type TroopClass } from "../../model/troops.ts";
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
    ...companions.map((given) => ({
      ...given,
      rank: "companion" as const,
      troop: given.troop ?? "infantry",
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
  const { squads, spawner, field } = deps;
  const leads = commands(deps.settings.enlisted, tier);
  const create = (troop: TroopClass, awaited: number, pose = ORIGIN): string =>
    squads.create({
      side,
      formation: indexOfFormation(troop),
      owner: leads ? peer : null,
      troop,
      pose,
      awaited,
    });
  const groupOf = (member: PartyMember): string =>
    leads || member.peer !== undefined ? "player" : member.troop;
  const byGroup = new Map<string, string>();
  if (leads && kept.length > 0) {
    const row = rowOf(field, kept[0]);
    const squad = create(assigned, members.length + kept.length, {
      at: positionAt(field, row),
      facing: facingAt(field, row),
    });
    squads.leave(kept);
    squads.join(
      squad,
      kept.map((id) => ({ id, role: ROLES.soldier })),
      kept.length,
    );
    byGroup.set("player", squad);
  }
  for (const [group, { length, 0: first }] of groupBy(members, groupOf))
    if (!byGroup.has(group)) byGroup.set(group, create(group === "player" ? assigned : first.troop, length));
  const reserved = new Set(members.map(({ id }) => id));
  return members.map((member): Spawn => {
    const squad = assertDefined(byGroup.get(groupOf(member)), "a party's squad");
    const { rank, troop, stayBack = false } = member;
    const role = leads && !rank ? ROLES.sergeant : ROLES.soldier;
    const { formation } = squads.of(squad).context;
    const record = spawner.createRecord(
      { side, formation, troop },
      { ...member, role, tags: rank ? [rank] : undefined },
      reserved,
    );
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
  const enlistment = {
    peer,
    side,
    tier,
    formation,
    at,
    isReinforcement,
    party,
    placement: fallen?.placement ?? null,
  };
  enlistments.set(peer, enlistment);
  deps.log.info(
    "Formation",
    `${quote(peer)} enlists at tier ${tier} in formation ${quote(idOfFormation(side, formation))}, with a party of ${party.length}`,
  );
  if (detected) deps.publish({ type: "chat", to: peer, message: `Your class is ${CLASS_NAMES[detected]}.` });

  if (spawns.length === 0) return;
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
