import type { Battle, BattleEvent } from "../../../index.ts";

export type SavedOutcome = { fallen: string[]; winners: string[] | null };

/** Says when one match is decided. */
export class Outcome {
  /** Of a battle that has no rules of its own for that. Null until it is decided. */
  winners: string[] | null;
  /** Sides that have lost their last unit. */
  private readonly fallen: Set<string>;

  constructor(
    private readonly battle: Battle,
    saved?: SavedOutcome,
  ) {
    this.fallen = new Set(saved?.fallen);
    this.winners = saved?.winners ?? null;
  }

  /** Whether this event decides the match. */
  hear(event: BattleEvent): boolean {
    const { battle, fallen } = this;
    if (battle.settings.mode === "captain") return event.type === "match.ended";
    if (event.type === "mode.ended") return true;
    const hasFallen = event.type === "unit.died" && !battle.bulk.roster().sides.includes(event.last.side);
    if (hasFallen) fallen.add(event.last.side);
    // A truce decides nothing, since it may be broken.
    const isAlliance = event.type === "relation.changed" && event.relation === "ally";
    const isError = event.type === "log" && event.level === "error";
    if (this.winners || !(hasFallen || isAlliance || isError)) return false;
    // A host's mode alone decides, until an error stops it.
    const mode = battle.mode();
    if (mode ? mode.status !== "failed" : isError) return false;
    this.winners = this.findWinners();
    return this.winners !== null;
  }

  save(): SavedOutcome {
    return { fallen: [...this.fallen], winners: this.winners };
  }

  /** Those who have outlived their enemies, with their allies, once no two sides on the field are enemies. */
  private findWinners(): string[] | null {
    const { battle } = this;
    const standing = [...new Set(battle.bulk.roster().sides)].filter((side) => side !== null);
    const fallen = [...this.fallen].filter((side) => !standing.includes(side));
    if (standing.length === 0) return fallen.length > 0 ? [] : null;
    const isTo = (relation: string, others: string[], side: string): boolean =>
      others.some((other) => battle.relation(side, other) === relation);
    if (standing.some((side) => isTo("enemy", standing, side))) return null;
    const victors = standing.filter((side) => isTo("enemy", fallen, side));
    if (victors.length === 0) return null;
    return [...standing, ...fallen].filter(
      (side) => isTo("ally", victors, side) && !isTo("enemy", victors, side),
    );
  }
}
