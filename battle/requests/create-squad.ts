import { definitionNamed, refuseShape, refuseUnregistered } from "../../actors/squad/definitions.ts";
import type { Handlers } from "../../actors/feature.ts";
import { appear, createRecord, type Spawn } from "../../actors/squad/spawning.ts";
import { createSquadActors } from "../../actors/squad/squads.ts";
import { inLobby, type World } from "../../actors/world.ts";
import type { Definition } from "../../model/definition.ts";
import type { MemberSpec } from "../../model/member.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { indexOfFormation, rides, TROOP_CLASSES, type TroopClass } from "../../model/troops.ts";
import { fillRoles, defaultRoles, refuseRoles, withRole, type Recruit } from "../../rules/roles.ts";
import { alreadyTaken, refuseNewcomers, refuseOwner } from "./checks.ts";
import { planSpots } from "./spawn-spots.ts";

type Spec = Checked<"createSquad">;
export const createSquadHandlers = (world: World): Handlers => ({
  createSquad: (spec) => createSquad(world, spec),
});

function createSquad(world: World, spec: Spec): Reply<"createSquad"> {
  const definition = definitionNamed(world, spec.definition);
  const members = membersOf(spec, definition);
  const refusal = refuseSpec(world, spec, definition, members);
  if (refusal) return refusal;

  const troop = troopOf(spec, definition);
  const { figures } = world.settings;
  const radius = members.some((member) => member.mounted ?? rides(troop))
    ? figures.mountRadius
    : figures.footRadius;
  const fault = world.field.ground.faultNear(spec.at);
  if (fault) return refuse("invalid", `no ground was found near \`at\`. ${fault}`);
  const centre = world.field.ground.nearestSpot(spec.at, radius);
  if (!centre) return refuse("overCapacity", `there is no ground with room for a unit of radius ${radius} m`);
  const pose = { at: centre, facing: spec.facing ?? { x: 0, y: 1 } };
  const { spots, shortfall } = planSpots(world, spec, definition, members, pose, radius);
  if (shortfall > 0) {
    return refuse(
      "overCapacity",
      `shortfall: the ground there has no room for ${shortfall} of the ${members.length} members`,
    );
  }

  const belonging = { side: spec.side, formation: indexOfFormation(spec.formation ?? troop), troop };
  const squad = createSquadActors(world, {
    ...spec,
    ...belonging,
    owner: spec.owner ?? null,
    pose,
    awaited: members.length,
  });
  const waits = inLobby(world) || Boolean(spec.delay);
  const reserved = new Set(members.map((member) => member.id));
  const spawns = members.map((member, index): Spawn => {
    const record = createRecord(
      world,
      belonging,
      spec.lord && index === 0 ? { ...member, rank: "lord" } : member,
      reserved,
    );
    const due = (inLobby(world) ? 0 : world.clock.ticks) + (spec.delay ?? 0);
    const exact = !waits || member.at !== undefined;
    return {
      id: record.id,
      due,
      reinforcement: false,
      record,
      squad,
      at: spots[index],
      facing: pose.facing,
      exact,
    };
  });
  if (waits) world.spawns.add(spawns);
  else appear(world, spawns);
  return { ok: true, squad };
}

function troopOf({ troop, formation }: Spec, definition: Definition | undefined): TroopClass {
  const ofFormation = formation === undefined ? undefined : TROOP_CLASSES[indexOfFormation(formation)];
  return troop ?? definition?.troop ?? ofFormation ?? "infantry";
}

function membersOf({ members, size }: Spec, definition: Definition | undefined): Recruit[] {
  const defaults = defaultRoles(definition);
  const asked: MemberSpec[] =
    members ?? Array.from({ length: size ?? defaults.length }, (_, index) => ({ role: defaults[index] }));
  const roles = fillRoles(
    definition,
    asked.map((member) => member.role),
  );
  return asked.map((member, index) => withRole(definition, member, roles[index]));
}

function refuseSpec(
  world: World,
  spec: Spec,
  definition: Definition | undefined,
  members: Recruit[],
): Refusal | undefined {
  if (spec.definition !== undefined && !definition)
    return refuseUnregistered("definition", spec.definition, world.registry.definitions);
  if (spec.id !== undefined && world.field.anchors.has(spec.id)) return alreadyTaken("squad", spec.id);
  if (members.length === 0)
    return refuse("invalid", "a squad needs `size`, `members`, or a definition with members");
  if (spec.members && spec.size !== undefined && spec.size !== members.length) {
    return refuse(
      "invalid",
      `size is ${spec.size}, but ${members.length} members are listed; give one or the other`,
    );
  }
  if (spec.lord && hasLord(world, spec.side))
    return refuse("invalid", `the side ${quote(spec.side)} already has a lord`);
  return (
    (spec.shape === undefined ? undefined : refuseShape(world, definition, spec.shape)) ??
    (spec.owner === undefined ? undefined : refuseOwner(world, spec.owner, spec.side)) ??
    refuseRoles(
      definition,
      members.map((member) => member.role),
    ) ??
    refuseNewcomers(world, spec.side, members)
  );
}

function hasLord({ field, spawns }: World, side: string): boolean {
  const records = [...field.records, ...spawns.entries.map((spawn) => spawn.record)];
  return records.some((record) => record?.rank === "lord" && record.side === side);
}
