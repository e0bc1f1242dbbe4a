import { ROLES, type Member } from "../model/member.ts";

/** Whether a role is the one that leads a squad, given its definition's `leader`. */
export const leads = (role: string, leaderRole: string): boolean =>
  role === leaderRole || role === ROLES.sergeant;

/**
 * The members after some have gone. If that leaves no leader, the role passes to the longest-serving soldier. None of
 * `companions` is made a sergeant.
 */
export function withoutMembers(
  members: readonly Member[],
  gone: readonly string[],
  leaderRole: string,
  companions: readonly string[] = [],
): Member[] {
  const leaving = new Set(gone);
  const remaining = members.filter((member) => !leaving.has(member.id));
  const lost = members.find((member) => leaving.has(member.id) && leads(member.role, leaderRole));
  if (!lost || remaining.some((member) => leads(member.role, leaderRole))) return remaining;
  // A specialist keeps their own role while there is anyone of the commonest role to take this one.
  const barred = new Set(lost.role === ROLES.sergeant ? companions : []);
  const candidates = remaining.filter((member) => !member.stayBack && !barred.has(member.id));
  const counts = new Map<string, number>();
  for (const { role } of candidates) counts.set(role, (counts.get(role) ?? 0) + 1);
  const most = Math.max(...counts.values());
  const successor = candidates.find((member) => counts.get(member.role) === most);
  return remaining.map((member) => (member === successor ? { ...member, role: lost.role } : member));
}
