import type { Definition } from "../model/definition.ts";
import { LIMITS } from "../model/limits.ts";
import { ROLES, type MemberSpec } from "../model/member.ts";
import { invalid, overCapacity, overLimit, type Refusal } from "../model/result.ts";
import { suggest } from "../model/spelling.ts";
import { quote } from "../model/text.ts";
import { leads } from "./succession.ts";

type RoleTerms = NonNullable<Definition["roles"]>[string];

export const leaderRoleOf = (definition: Definition | undefined): string =>
  definition?.leader ?? ROLES.leader;

/** The role whose terms and places a member has. A sergeant whom a definition does not list is treated as its leader. */
export const listedRoleOf = (definition: Definition | undefined, role: string): string =>
  role === ROLES.sergeant && definition?.roles && !Object.hasOwn(definition.roles, role)
    ? leaderRoleOf(definition)
    : role;

/** A member, as far as places go. One who stays back takes none. */
export type Holder = { role: string; stayBack?: boolean };

/** What a definition says of a role. */
export function termsOfRole(definition: Definition | undefined, role: string): RoleTerms | undefined {
  const roles = definition?.roles;
  if (!roles) return undefined;
  const listed = listedRoleOf(definition, role);
  return Object.hasOwn(roles, listed) ? roles[listed] : undefined;
}

export const allowsRole = (definition: Definition | undefined, role: string): boolean =>
  !definition?.roles || role === ROLES.sergeant || termsOfRole(definition, role) !== undefined;

/** The role of a member who is given none: the one that a definition has most of. */
export function plainRoleOf(definition: Definition | undefined): string {
  const leader = leaderRoleOf(definition);
  const [commonest] = (definition?.members ?? [])
    .filter(({ role }) => !leads(role, leader))
    .sort((a, b) => b.count - a.count);
  if (commonest) return commonest.role;
  if (allowsRole(definition, ROLES.soldier)) return ROLES.soldier;
  return Object.keys(definition?.roles ?? {}).find((role) => !leads(role, leader)) ?? leader;
}

/** Why a squad of this kind cannot have members with these roles, if it cannot. */
export function refuseRoles(
  definition: Definition | undefined,
  members: readonly Holder[],
): Refusal | undefined {
  const roles = members.flatMap(({ role, stayBack }) => (stayBack ? [] : role));
  if (members.length > LIMITS.members)
    return overLimit(`${members.length} members are past the limit of ${LIMITS.members} in a squad`);
  if (roles.indexOf(ROLES.sergeant) !== roles.lastIndexOf(ROLES.sergeant))
    return overCapacity("a squad has one sergeant; give the one that it has another role first");
  if (!definition) return undefined;
  if (roles.length > definition.capacity)
    return overCapacity(
      `${roles.length} members are more than the squad's capacity of ${definition.capacity}`,
    );
  const counts = new Map<string, number>();
  for (const role of roles) counts.set(role, (counts.get(role) ?? 0) + 1);
  for (const [role, count] of counts) {
    if (!allowsRole(definition, role))
      return invalid(
        `the squad has no role ${quote(role)}; ${suggest(role, Object.keys(definition.roles ?? {}))}`,
      );
    const capacity = termsOfRole(definition, role)?.capacity ?? Infinity;
    const isShared =
      role !== ROLES.sergeant &&
      counts.has(ROLES.sergeant) &&
      listedRoleOf(definition, ROLES.sergeant) === role;
    const held = count + Number(isShared);
    if (held > capacity)
      return overCapacity(
        `${held} in the role ${quote(role)}${isShared ? ", with the sergeant," : ""} are more than its capacity of ${capacity}`,
      );
  }
}

/** A definition's default members. */
export const defaultMembers = (definition: Definition | undefined): { role: string }[] =>
  (definition?.members ?? []).flatMap(({ role, count }) => new Array<{ role: string }>(count).fill({ role }));

/** A new squad's members, each with a role. Those left open are plain, but the first leads if nobody else does. */
export function withRoles(definition: Definition | undefined, asked: readonly MemberSpec[]): Recruit[] {
  const leader = leaderRoleOf(definition);
  const isLed =
    !allowsRole(definition, leader) || asked.some(({ role }) => role !== undefined && leads(role, leader));
  const first = isLed ? -1 : asked.findIndex(({ role }) => role === undefined);
  const plain = plainRoleOf(definition);
  return asked.map((member, index) =>
    withRole(definition, member, member.role ?? (index === first ? leader : plain)),
  );
}

/** A new member, with its role settled. */
export type Recruit = MemberSpec & { role: string };

/** A member with a role, and that role's troop and top speed unless it has its own. */
export const withRole = (definition: Definition | undefined, member: MemberSpec, role: string): Recruit => ({
  ...member,
  role,
  troop: member.troop ?? termsOfRole(definition, role)?.troop,
  topSpeed: member.topSpeed ?? termsOfRole(definition, role)?.topSpeed,
});
