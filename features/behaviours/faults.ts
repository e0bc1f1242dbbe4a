import type { Needs } from "../../actors/world.ts";
import { describeCause } from "../../model/host-code.ts";
import { printable, quote } from "../../model/text.ts";
import { nameBehaviour } from "./run.ts";

type Deps = Needs<"clock" | "log">;

export type SavedFault = { squad: string; name: string; tick: number };

/** The squads whose behaviour failed, until they are given another or none. */
export class BehaviourFaults {
  // A cause is not saved: engines word their errors differently, and the hash must not.
  private readonly bySquad = new Map<string, { fault: SavedFault; cause?: string }>();

  constructor(private readonly deps: Deps) {}

  report(squad: string, name: string, cause: unknown): void {
    const fault = { squad, name, tick: this.deps.clock.ticks };
    this.bySquad.set(squad, { fault, cause: describeCause(cause) });
    this.deps.log.error(`${nameBehaviour(name, squad)} failed and was stopped`, cause);
  }

  forget(squad: string): void {
    this.bySquad.delete(squad);
  }

  explain(squad: string): string[] {
    const { fault, cause = "the log of that tick says why" } = this.bySquad.get(squad) ?? {};
    if (!fault) return [];
    const why = printable(cause).replace(/\.?$/, ".");
    return [`Behaviour: ${quote(fault.name)} failed and was stopped at tick ${fault.tick}: ${why}`];
  }

  save(): SavedFault[] {
    return [...this.bySquad.values()].map(({ fault }) => fault);
  }

  restore(fault: SavedFault): void {
    this.bySquad.set(fault.squad, { fault });
  }
}
