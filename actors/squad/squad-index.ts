import type { Field } from "../../field/field.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { squadMachine, subFormationMachine } from "../../machines/index.ts";
import type { Ownership } from "../../machines/squad-setup.ts";
import { idOfFormation } from "../../model/troops.ts";
import type { ActorRegistry } from "../runtime/actor-registry.ts";

export const formationIdOf = ({ side, formation }: Omit<Ownership, "owner">): string =>
  idOfFormation(side, formation);

/** Finds squads by what their charts say. It is worked out from the charts alone, and lists the oldest first. */
export class SquadIndex {
  private readonly byFormation = new Map<string, Set<string>>();
  private readonly byOwner = new Map<string, Set<string>>();
  private readonly unassigned = new Set<string>();
  private readonly unshaped = new Set<string>();

  constructor(
    private readonly field: Field,
    squads: ActorRegistry<typeof squadMachine>,
    subFormations: ActorRegistry<typeof subFormationMachine>,
  ) {
    squads.index((id, after, before) => {
      const isGone = after.status === "done";
      const now = after.context;
      const was = before?.context;
      if (isGone || now.owner !== was?.owner) refile(this.byOwner, id, was?.owner, isGone ? null : now.owner);
      if (isGone || now.side !== was?.side || now.formation !== was.formation) {
        refile(this.byFormation, id, was && formationIdOf(was), isGone ? null : formationIdOf(now));
      }
      mark(this.unassigned, id, after.hasTag("assigningSlots"));
    });
    subFormations.index((id, after) => mark(this.unshaped, id, after.value === "reshaping"));
  }

  inFormation(formation: string): string[] {
    return this.oldestFirst(this.byFormation.get(formation));
  }

  ownedBy(peer: string): string[] {
    return this.oldestFirst(this.byOwner.get(peer));
  }

  assigningSlots(): string[] {
    return this.oldestFirst(this.unassigned);
  }

  reshaping(): string[] {
    return this.oldestFirst(this.unshaped);
  }

  private oldestFirst(squads: Set<string> | undefined): string[] {
    if (!squads || squads.size === 0) return [];
    return [...squads].sort((a, b) => anchorOf(this.field, a).serial - anchorOf(this.field, b).serial);
  }
}

function mark(set: Set<string>, id: string, isIn: boolean): void {
  if (isIn) set.add(id);
  else set.delete(id);
}

function refile(
  files: Map<string, Set<string>>,
  id: string,
  from: string | null | undefined,
  to: string | null,
): void {
  if (from != null && files.get(from)?.delete(id) && files.get(from)?.size === 0) files.delete(from);
  if (to !== null) files.set(to, (files.get(to) ?? new Set<string>()).add(id));
}
