import type { SquadDefinition, SquadView, UnitView } from "../../index.ts";
import { LIMITS } from "../../model/limits.ts";
import { quote } from "../../model/text.ts";
import type { Invariant, Moment } from "../invariant.ts";

/** Without stay-backs, who take no place: only their views have an opacity. */
const membersOf = ({ units }: Moment, { members }: SquadView): UnitView[] =>
  members.flatMap((id) => units.get(id) ?? []).filter(({ opacity }) => opacity === undefined);

function findExcess(
  members: UnitView[],
  { capacity = LIMITS.members, roles, leader = "leader" }: SquadDefinition,
): string | undefined {
  if (members.length > capacity) return `has ${members.length} members, past its capacity of ${capacity}`;
  for (const role of roles ? new Set(members.map((member) => member.role)) : []) {
    const terms = roles && Object.hasOwn(roles, role) ? roles[role] : undefined;
    const count = members.filter(
      (member) => member.role === role || (member.role === "sergeant" && role === leader && !roles?.sergeant),
    ).length;
    if (!terms && role !== "sergeant") return `has a member in the role ${quote(role)}, which it lacks`;
    if (count > (terms?.capacity ?? Infinity))
      return `has ${count} in the role ${quote(role)}, past its capacity of ${terms?.capacity}`;
  }
}

/** The host may put any troop in a role. The deal may not. */
function findWrongTroop(
  now: Moment,
  members: UnitView[],
  { roles = {} }: SquadDefinition,
): string | undefined {
  const { battle, cause, before } = now;
  const isDeal =
    cause.type === "tick" || (cause.type === "request" && /^(leave|changeSide)$/.test(cause.request.type));
  if (battle.settings.mode !== "captain" || !isDeal) return undefined;
  const wrong = members.find(({ id, role, troop, squad }) => {
    const isDealt = before.units.has(id) && before.units.get(id)?.squad !== squad && role !== "sergeant";
    return isDealt && Object.hasOwn(roles, role) && (roles[role].troop ?? troop) !== troop;
  });
  return wrong && `was dealt ${quote(wrong.id)}, whose troop is not that of the role ${quote(wrong.role)}`;
}

export const keepsToDefinition: Invariant = {
  name: "keeps-to-definition",
  about:
    "However its members came, a squad is within its definition's capacity, and each has a role with room in it.",
  check(now) {
    const definitions = { ...now.registry?.definitions, ...now.battle.settings.definitions };
    for (const squad of now.squads.values()) {
      const definition = squad.definition === null ? undefined : definitions[squad.definition];
      if (!definition) continue;
      const members = membersOf(now, squad);
      const fault = findExcess(members, definition) ?? findWrongTroop(now, members, definition);
      if (fault) return `squad ${quote(squad.id)} ${fault}`;
    }
  },
};

export const oneSergeant: Invariant = {
  name: "one-sergeant",
  about: "A squad has at most one sergeant, who is no companion.",
  check({ battle, units }) {
    const led = new Set<string | null>();
    for (const { id, role, squad, tags } of units.values()) {
      if (role !== "sergeant" || squad === null) continue;
      if (led.has(squad)) return `squad ${quote(squad)} has two sergeants`;
      if (battle.settings.mode === "enlisted" && tags.includes("companion"))
        return `the companion ${quote(id)} is a sergeant`;
      led.add(squad);
    }
  },
};
