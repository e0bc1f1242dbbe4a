import { definitionOf } from "../../actors/definitions.ts";
import { disbandSquad } from "../../actors/departures.ts";
import { layShape, musterOf } from "../../actors/layout.ts";
import { SILENT } from "../../actors/logger.ts";
import type { Handlers } from "../../actors/part.ts";
import { appear, createRecord, type Spawn } from "../../actors/spawning.ts";
import { foundSquad, handOver, joinSquad, leaveSquads } from "../../actors/squads.ts";
import { inLobby, type World } from "../../actors/world.ts";
import { facingOf, poseOf } from "../../field/anchor.ts";
import { anchorOf, positionAt, recordOf, rowOf } from "../../field/roll.ts";
import { slotsOf } from "../../field/slots.ts";
import type { Member } from "../../model/member.ts";
import { present } from "../../model/present.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { accept, refuse, type Refusal, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { mean, toGround } from "../../model/vec.ts";
import { pack } from "../../rules/offsets.ts";
import { rearPlaces } from "../../rules/reconcile.ts";
import { castRoles, plainRoleOf, refuseRoles } from "../../rules/roles.ts";
import { leads } from "../../rules/succession.ts";
import { noSuch, refuseNewcomers, refuseUnknownSquad, refuseUnknownUnit } from "./checks.ts";
import { refuseOwner, withRole } from "./create-squad.ts";

/** Requests that change who is in a squad, and whose it is. Each is all or nothing. */
export const reorganiseHandlers = (world: World): Handlers => ({
  recruit: (request) => refuseUnknownSquad(world, request.squad) ?? recruit(world, request),
  transfer: ({ unit, to }) =>
    refuseUnknownUnit(world, unit) ?? refuseUnknownSquad(world, to) ?? transfer(world, [unit], to),
  merge({ into, from }) {
    const refusal =
      refuseUnknownSquad(world, into) ?? refuseUnknownSquad(world, from) ?? refuseUnmustered(world, from);
    if (refusal) return refusal;
    if (into === from) return refuse("invalid", `squad ${quote(into)} cannot merge with itself`);
    return transfer(
      world,
      world.squads.of(from).context.members.map((member) => member.id),
      into,
    );
  },
  split: (request) =>
    refuseUnknownSquad(world, request.squad) ??
    refuseUnmustered(world, request.squad) ??
    split(world, request),
  disband({ squad }) {
    if (!world.squads.get(squad)) return noSuch("squad", squad);
    disbandSquad(world, squad);
    return accept();
  },
  setRole: (request) => refuseUnknownUnit(world, request.unit) ?? setRole(world, request),
  setOwner({ squad, owner }) {
    const refusal =
      refuseUnknownSquad(world, squad) ?? (owner === null ? undefined : refuseOwner(world, owner));
    if (refusal) return refusal;
    const { context } = world.squads.of(squad);
    const side = owner === null ? context.side : world.peers.of(owner).context.side;
    const pledged =
      side === context.side
        ? undefined
        : (refuseUnmustered(world, squad) ?? refuseTurncoats(world, context.members));
    if (pledged) return pledged;
    if (owner !== context.owner) handOver(world, squad, { owner, side });
    return accept();
  },
});

function refuseUnmustered(world: World, squad: string): Refusal | undefined {
  if (world.squads.of(squad).context.awaited === 0) return undefined;
  return refuse(
    "wrongState",
    `squad ${quote(squad)} is still waiting for members; try again once they have spawned`,
  );
}

function refuseTurncoats({ field }: World, members: readonly Member[]): Refusal | undefined {
  const pledged = members
    .map(({ id }) => recordOf(field, id))
    .find((record) => record?.peer != null || record?.rank === "lord");
  if (pledged)
    return refuse(
      "invalid",
      `unit ${quote(pledged.id)} is a player or a lord, and cannot go over to the enemy; transfer it first`,
    );
}

/** The roles of a squad's members, and of those that it is waiting for. */
function rolesIn(world: World, squad: string): string[] {
  const { members, awaited } = world.squads.of(squad).context;
  const coming = awaited > 0 ? world.spawns.entries.filter((spawn) => spawn.squad === squad) : [];
  return [...members.map((member) => member.role), ...coming.map((spawn) => spawn.record.role)];
}

function recruit(world: World, { squad, members: asked }: Checked<"recruit">): Reply<"recruit"> {
  const { field } = world;
  const { context } = world.squads.of(squad);
  const definition = definitionOf(world, squad);
  const members = asked.map((member) => withRole(definition, member, member.role ?? plainRoleOf(definition)));
  const refusal =
    refuseRoles(definition, [...rolesIn(world, squad), ...members.map((member) => member.role)]) ??
    refuseNewcomers(world, context.side, members);
  if (refusal) return refusal;

  const anchor = anchorOf(field, squad);
  const slots = anchor.slotCount > 0 ? slotsOf(anchor) : [{ x: 0, y: 0 }];
  const places = rearPlaces(slots, members.length, anchor.spacing || 1);
  const reserved = new Set(members.map((member) => member.id));
  const spawns = members.map((member, index): Spawn => {
    const record = createRecord(world, context, member, reserved);
    const exact = member.at !== undefined && field.ground.isWalkable(member.at.x, member.at.y);
    const at = member.at ?? inSightOfCentre(world, squad, toGround(poseOf(anchor), places[index]));
    return {
      id: record.id,
      due: 0,
      reinforcement: false,
      record,
      squad,
      at,
      facing: facingOf(anchor),
      exact,
    };
  });
  joinSquad(world, squad, [], -spawns.length);
  if (inLobby(world)) world.spawns.add(spawns);
  return { ok: true, units: (inLobby(world) ? spawns : appear(world, spawns)).map((spawn) => spawn.id) };
}

/** A point, or the squad's centre if a wall lies between the two. */
function inSightOfCentre({ field }: World, squad: string, at: Spawn["at"]): Spawn["at"] {
  const { x, y } = anchorOf(field, squad);
  return field.ground.isClear(x, y, at.x, at.y, 0.1) ? at : { x, y };
}

/** Units as their squads know them, or the reason why one of them cannot be moved. */
function movable(
  world: World,
  units: readonly string[],
): Result<{ members: (Omit<Member, "slot"> & { isLeader: boolean })[] }> {
  const members = [];
  const known = new Map<string, Member>();
  for (const unit of units) {
    const { squad, role } = present(recordOf(world.field, unit), "a unit");
    const from = squad === null ? undefined : world.squads.of(squad).context;
    if (from && !known.has(unit)) for (const member of from.members) known.set(member.id, member);
    if (known.get(unit)?.stayBack)
      return refuse("wrongState", `unit ${quote(unit)} is staying back, and is about to leave the field`);
    members.push({ id: unit, role, isLeader: from !== undefined && leads(role, from.leaderRole) });
  }
  return { ok: true, members };
}

function transfer(world: World, units: readonly string[], to: string): Result {
  const { context } = world.squads.of(to);
  const record = present(recordOf(world.field, units[0]), "a unit");
  if (record.squad === to) return accept();
  if (record.side !== context.side) {
    return refuse(
      "invalid",
      `unit ${quote(record.id)} is on the side ${quote(record.side)}, and squad ${quote(to)} on ${quote(context.side)}`,
    );
  }
  const moving = movable(world, units);
  if (!moving.ok) return moving;
  const definition = definitionOf(world, to);
  // A squad has one leader, so one who comes from another falls in with the rest.
  const members = moving.members.map(({ id, role, isLeader }) => ({
    id,
    role: isLeader ? plainRoleOf(definition) : role,
  }));
  const refusal = refuseRoles(definition, [...rolesIn(world, to), ...members.map((member) => member.role)]);
  if (refusal) return refusal;
  leaveSquads(world, units);
  joinSquad(world, to, members);
  return accept();
}

function split(world: World, { squad, units }: Checked<"split">): Reply<"split"> {
  const { field } = world;
  if (new Set(units).size < units.length) return refuse("invalid", "units: a unit is listed twice");
  for (const unit of units) {
    const record = recordOf(field, unit);
    if (!record) return noSuch("unit", unit);
    if (record.squad !== squad)
      return refuse("invalid", `unit ${quote(unit)} is not in squad ${quote(squad)}`);
  }
  const moving = movable(world, units);
  if (!moving.ok) return moving;

  const { context } = world.squads.of(squad);
  const definition = definitionOf(world, squad);
  const plain = plainRoleOf(definition);
  const roles = castRoles(
    definition,
    moving.members.map(({ role }) => (role === plain ? undefined : role)),
  );
  const { shape, spacing } = world.subFormations.of(squad).context;
  const parent = anchorOf(field, squad);
  const pose = {
    at: mean(units.map((unit) => positionAt(field, rowOf(field, unit)))),
    facing: facingOf(parent),
  };
  const { side, formation, owner, troop } = context;
  const charter = {
    side,
    formation,
    owner,
    troop,
    definition: context.definition,
    shape,
    spacing: spacing?.metres,
  };
  const created = foundSquad(world, { ...charter, pose, awaited: units.length });
  standClear(world, created, units.length, parent.id);
  leaveSquads(world, units);
  joinSquad(
    world,
    created,
    units.map((id, index) => ({ id, role: roles[index] })),
    units.length,
  );
  return { ok: true, squad: created };
}

/** Moves a squad that has not laid out yet to ground that no ally has claimed. */
function standClear(world: World, squad: string, count: number, parent: string): void {
  const { field } = world;
  const anchor = anchorOf(field, squad);
  const muster = { count, radius: musterOf(world, anchorOf(field, parent)).radius, standing: [] };
  const { slots, radius } = layShape(
    { ...world, log: SILENT },
    squad,
    world.subFormations.of(squad).context,
    muster,
  );
  const trial = { ...anchor, layout: pack(slots), radius };
  if (!field.claims.isFree(trial, poseOf(anchor)))
    Object.assign(anchor, field.claims.beside(field.ground, trial, poseOf(anchor)));
}

function setRole(world: World, { unit, role }: Checked<"setRole">): Result {
  const record = present(recordOf(world.field, unit), "a unit");
  if (record.squad === null) return refuse("wrongState", `unit ${quote(unit)} is in no squad yet`);
  if (record.role === role) return accept();
  const roles = rolesIn(world, record.squad);
  const refusal = refuseRoles(
    definitionOf(world, record.squad),
    roles.with(roles.indexOf(record.role), role),
  );
  if (refusal) return refusal;
  world.squads.send(record.squad, { type: "SET_ROLE", unit, role });
  return accept();
}
