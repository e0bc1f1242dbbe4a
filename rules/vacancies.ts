import type { Definition } from "../model/definition.ts";
import { LIMITS } from "../model/limits.ts";
import { ROLES } from "../model/member.ts";
import { leaderRoleOf, plainRoleOf, termsOfRole, type Holder } from "./roles.ts";
import { leads } from "./succession.ts";

/** One who needs a role. Either field may be left open, for a unit that is yet to be made. */
export type Applicant = { role?: string; troop?: string };

/** The places that a squad has free under its definition, for newcomers whom the battle itself sends. None leads. */
export class Vacancies {
  private size = 0;
  private readonly held = new Map<string, number>();
  /** By role, the plain one first: how many of it the definition's default members have. */
  private readonly wanted = new Map<string, number>();

  /** With `squadTroop`, a role that names no troop is for that one alone. */
  constructor(
    private readonly definition: Definition | undefined,
    members: readonly Holder[],
    private readonly squadTroop?: string,
  ) {
    const listed = [plainRoleOf(definition), ...Object.keys(definition?.roles ?? {})];
    for (const { role, count } of [
      ...listed.map((role) => ({ role, count: 0 })),
      ...(definition?.members ?? []),
    ])
      if (!leads(role, leaderRoleOf(definition))) this.wanted.set(role, (this.wanted.get(role) ?? 0) + count);
    for (const { role, stayBack } of members) if (!stayBack) this.add(role);
  }

  /** The places that a captain's or a commander's new squad has besides its sergeant's. */
  static underSergeant(definition: Definition | undefined): Vacancies {
    return new Vacancies(definition, [{ role: ROLES.sergeant }]);
  }

  /** How many more it can take, if their troops suit. */
  get room(): number {
    let inRoles = 0;
    for (const role of this.wanted.keys()) inRoles += this.roomIn(role);
    return Math.max(0, Math.min(inRoles, (this.definition?.capacity ?? LIMITS.members) - this.size));
  }

  /**
   * Fills a place and returns its role, or undefined if none is free for that troop. The applicant's own role comes
   * first, then one that is for their troop if that is not the usual one, then the one that is furthest below its count
   * in the default members, and then the plain one.
   */
  take({ role: own, troop }: Applicant = {}): string | undefined {
    if (this.room === 0) return undefined;
    const isSpecialist = troop !== undefined && troop !== (this.definition?.troop ?? "infantry");
    let best: string | undefined;
    let least = Infinity;
    for (const [role, count] of this.wanted) {
      const named = termsOfRole(this.definition, role)?.troop ?? this.squadTroop;
      if (this.roomIn(role) === 0 || (troop !== undefined && (named ?? troop) !== troop)) continue;
      const filled = Math.min(1, count === 0 ? 1 : (this.held.get(role) ?? 0) / count);
      const rank = role === own ? -1 : filled + (isSpecialist && named === undefined ? 2 : 0);
      if (rank < least) [best, least] = [role, rank];
    }
    if (best !== undefined) this.add(best);
    return best;
  }

  /** The same for a player or a companion, who prefers the plain role, and keeps their own troop in any. */
  takeAny({ role, troop }: Applicant): string | undefined {
    const own = role !== undefined && this.wanted.has(role) ? role : plainRoleOf(this.definition);
    return this.take({ role: own, troop }) ?? this.take({ role: own });
  }

  /** Gives out no more places in a role, unless the default members have some in it. */
  closeIfUnlisted(role: string): void {
    if (this.wanted.get(role) === 0) this.wanted.delete(role);
  }

  private roomIn(role: string): number {
    const capacity = termsOfRole(this.definition, role)?.capacity ?? LIMITS.members;
    return Math.max(0, capacity - (this.held.get(role) ?? 0));
  }

  private add(role: string): void {
    this.size++;
    this.held.set(role, (this.held.get(role) ?? 0) + 1);
  }
}
