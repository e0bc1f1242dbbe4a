import type { UnitInit } from "../../actors/spawner.ts";
import type { LayoutDeps } from "../../actors/sub-formation/layout.ts";
import { planSpots } from "../../actors/sub-formation/spawn-spots.ts";
import type { Needs } from "../../actors/world.ts";
import type { Definition } from "../../model/definition.ts";
import { groupBy } from "../../model/group-by.ts";
import { minBy } from "../../model/min-by.ts";
import { definitionNamed, refuseShape, refuseUnregistered } from "../../model/registry.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { alreadyTaken, invalid, overCapacity, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import {
  indexOfFormation,
  TROOP_CLASSES,
  troopBody,
  troopNamed,
  type TroopName,
} from "../../model/troops.ts";
import { defaultMembers, refuseRoles, withRoles, type Recruit } from "../../rules/roles.ts";
import { refuseNewcomers, refuseOwner } from "./checks.ts";

type Deps = LayoutDeps &
  Needs<"field" | "battle" | "squads" | "peers" | "spawner" | "settings" | "registry" | "clock" | "mode">;

type Spec = Checked<"createSquad">;

export function createSquad(deps: Deps, spec: Spec): Reply<"createSquad"> {
  const definition = definitionNamed(deps.registry, spec.definition);
  const members = membersOf(spec, definition);
  const refusal = refuseSpec(deps, spec, definition, members);
  if (refusal) return refusal;

  const { troops } = deps.registry;
  const troop = squadTroop(spec, definition, members);
  const radii = members.map((member) => troopBody(troops, member.troop ?? troop, member.mounted).radius);
  const radius = Math.max(...radii);
  const fault = deps.field.ground.faultNear(spec.at);
  if (fault) return invalid(`no ground was found near \`at\`. ${fault}`);
  const centre = deps.field.ground.nearestSpot(spec.at, radius);
  if (!centre) return overCapacity(`there is no ground with room for a unit of radius ${radius} m`);
  const pose = { at: centre, facing: spec.facing ?? { x: 0, y: 1 } };
  const { spots, shortfall } = planSpots(deps, spec, definition, members, pose, radii);
  if (shortfall > 0)
    return overCapacity(
      `shortfall: the ground there has no room for ${shortfall} of the ${members.length} members`,
    );

  const named = spec.formation === undefined ? undefined : indexOfFormation(spec.formation);
  const belonging = {
    side: spec.side,
    formation:
      deps.mode().formationFor?.(spec.side, spec.owner ?? null, named) ??
      named ??
      indexOfFormation(troopNamed(troops, troop).class),
  };
  const squad = deps.squads.create({
    ...spec,
    ...belonging,
    troop,
    owner: spec.owner ?? null,
    pose,
    awaited: members.length,
  });
  const inLobby = deps.battle.state === "lobby";
  const waits = inLobby || Boolean(spec.delay);
  const due = (inLobby ? 0 : deps.clock.ticks) + (spec.delay ?? 0);
  const reserved = new Set(members.map((member) => member.id));
  const spawns = members.map((member, index) => {
    const rank = spec.lord && index === 0 ? "lord" : null;
    const unit: UnitInit = { ...member, ...belonging, troop: member.troop ?? troop, rank };
    const exact = !waits || member.at !== undefined;
    return deps.spawner.plan(unit, { due, squad, at: spots[index], facing: pose.facing, exact }, reserved);
  });
  deps.spawner.add(spawns, waits);
  return { ok: true, squad };
}

function squadTroop(
  { troop, formation }: Spec,
  definition: Definition | undefined,
  members: Recruit[],
): TroopName {
  const ofMembers = members.every((member) => member.troop)
    ? minBy([...groupBy(members, (member) => member.troop)], ([, alike]) => -alike.length)[0]
    : undefined;
  const ofFormation = formation === undefined ? undefined : TROOP_CLASSES[indexOfFormation(formation)];
  return troop ?? definition?.troop ?? ofMembers ?? ofFormation ?? "infantry";
}

function membersOf({ members, size }: Spec, definition: Definition | undefined): Recruit[] {
  const defaults = defaultMembers(definition);
  return withRoles(
    definition,
    members ?? Array.from({ length: size ?? defaults.length }, (_, index) => defaults[index] ?? {}),
  );
}

function refuseSpec(
  deps: Deps,
  spec: Spec,
  definition: Definition | undefined,
  members: Recruit[],
): Refusal | undefined {
  const { definitions, drivers } = deps.registry;
  const unknown =
    refuseUnregistered("driver", spec.driver, drivers) ??
    refuseUnregistered("definition", spec.definition, definitions);
  if (unknown) return unknown;
  if (spec.id !== undefined && deps.field.anchors.has(spec.id)) return alreadyTaken("squad", spec.id);
  if (members.length === 0) return invalid("a squad needs `size`, `members`, or a definition with members");
  if (spec.members && spec.size !== undefined && spec.size !== members.length)
    return invalid(`size is ${spec.size}, but ${members.length} members are listed; give one or the other`);
  if (spec.lord && hasLord(deps, spec.side))
    return invalid(`the side ${quote(spec.side)} already has a lord`);
  return (
    (spec.shape === undefined ? undefined : refuseShape(deps.registry, definition, spec.shape)) ??
    (spec.owner === undefined ? undefined : refuseOwner(deps, spec.owner, spec.side)) ??
    refuseRoles(definition, members) ??
    refuseNewcomers(deps, spec.side, members)
  );
}

function hasLord({ field, spawner }: Deps, side: string): boolean {
  const records = [...field.records, ...spawner.queue.entries.map((spawn) => spawn.record)];
  return records.some((record) => record?.rank === "lord" && record.side === side);
}
