import { definitionOf, rolesIn } from "../../actors/squad/definitions.ts";
import { disbandSquad } from "../../actors/squad/departures.ts";
import type { Handlers } from "../../actors/feature.ts";
import { handOver } from "../../actors/squad/squads.ts";
import { type World } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { Member } from "../../model/member.ts";
import { assertDefined } from "../../model/assert.ts";
import type { Checked } from "../../model/requests.ts";
import { accept, refuse, type Refusal, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { refuseRoles } from "../../rules/roles.ts";
import { noSuch, refuseOwner, refuseUnknownSquad, refuseUnknownUnit, refuseWhileSpawning } from "./checks.ts";
import { recruit } from "./recruit.ts";
import { split, transfer } from "./regroup.ts";

/** Requests that change who is in a squad, and whose it is. Each is all or nothing. */
export const reorganiseHandlers = (world: World): Handlers => ({
  recruit: (request) => refuseUnknownSquad(world, request.squad) ?? recruit(world, request),
  transfer: ({ unit, to }) =>
    refuseUnknownUnit(world, unit) ?? refuseUnknownSquad(world, to) ?? transfer(world, [unit], to),
  merge({ into, from }) {
    const refusal =
      refuseUnknownSquad(world, into) ?? refuseUnknownSquad(world, from) ?? refuseWhileSpawning(world, from);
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
    refuseWhileSpawning(world, request.squad) ??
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
        : (refuseWhileSpawning(world, squad) ?? refuseSideChange(world, context.members));
    if (pledged) return pledged;
    if (owner !== context.owner) handOver(world, squad, { owner, side });
    return accept();
  },
});

function refuseSideChange({ field }: World, members: readonly Member[]): Refusal | undefined {
  const pledged = members
    .map(({ id }) => recordOf(field, id))
    .find((record) => record?.peer != null || record?.rank === "lord");
  if (pledged)
    return refuse(
      "invalid",
      `unit ${quote(pledged.id)} is a player or a lord, and cannot go over to the enemy; transfer it first`,
    );
}

function setRole(world: World, { unit, role }: Checked<"setRole">): Result {
  const record = assertDefined(recordOf(world.field, unit), "a unit");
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
