import type { Needs } from "../../actors/world.ts";
import type { Field } from "../../field/field.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import { findPathNow } from "../../field/navigation/find-path.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { positionAt } from "../../field/units/unit-table.ts";
import { minBy } from "../../model/min-by.ts";
import { advance, direction, distance, type Pose, type Vec } from "../../model/vec.ts";
import { pathLength } from "../../rules/polyline.ts";
import {
  armySquads,
  expectedOf,
  extentsOf,
  formationsOnField,
  loneAllyOnField,
  type ArmyDeps,
  type FormationOnField,
} from "./army.ts";
import { hasArrived, type Enlistment, type Enlistments } from "./enlistment.ts";
import { facingOfAll, mainBody } from "./main-body.ts";
import { chooseSpot, chooseTarget, type TargetChoice } from "./targets.ts";
import { Teleporter, type Finder } from "./teleports.ts";

type Deps = ArmyDeps & Needs<"settings" | "clock">;

/** Metres of detour, and search steps, past which a spot counts as cut off from its formation. */
const DETOUR = 8;
const MOST_SEARCH_STEPS = 4000;

/** What a player is placed by. `find` gives free spots, from the spot itself outward. */
export type PlacementSpot = TargetChoice & {
  spot: Pose;
  find: Finder;
  /** Whether it holds players' parties alone. */
  lacksArmy: boolean;
  /** The player whose party stands in for an army. */
  rallyPoint?: Enlistment;
};

type SpotSearch = Pick<PlacementSpot, "spot" | "find" | "lacksArmy">;

/** The nearest ground to a spot that is not walled off from a formation. */
function groundNear(field: Field, wanted: Vec, rows: readonly number[], radius: number): Vec {
  const { ground } = field;
  const spot = ground.nearestSpot(wanted, radius) ?? wanted;
  if (ground.isOpen) return spot;
  const members = rows.map((row) => positionAt(field, row));
  const from = minBy(members, (at) => distance(at, wanted));
  if (ground.isClear(from.x, from.y, spot.x, spot.y, radius)) return spot;
  const path = findPathNow(ground, from, spot, radius, MOST_SEARCH_STEPS);
  if (path?.reached && pathLength(path.points) <= 1.5 * distance(from, spot) + DETOUR) return spot;
  const way = direction(from, wanted, { x: 0, y: 1 });
  const toWall = ground.reach(from.x, from.y, way.x, way.y, distance(from, wanted));
  return ground.nearestSpot(advance(from, way, Math.max(0, toWall - radius)), radius) ?? from;
}

function cached<Value>(memory: Map<string, Value>, key: string, make: () => Value): Value {
  if (!memory.has(key)) memory.set(key, make());
  return memory.get(key) as Value;
}

/** The armies at one moment. Everyone who is placed at that moment shares it, so each army is looked over once. */
export class ArmyCache {
  private readonly bodies = new Map<string, FormationOnField[]>();
  private readonly soldiers = new Map<string, FormationOnField[]>();
  private readonly expected = new Map<string, ReturnType<typeof expectedOf>>();
  private readonly spots = new Map<string, SpotSearch>();
  private readonly ranks = new Map<string, Anchor[]>();
  private readonly armies = new Map<string, Anchor[]>();
  private ground: Teleporter | undefined;

  constructor(
    private readonly deps: Deps,
    private readonly enlistments: Enlistments,
  ) {}

  get teleporter(): Teleporter {
    return (this.ground ??= new Teleporter(this.deps.field));
  }

  /** The army's own squads. */
  squadsOf(side: string): Anchor[] {
    return cached(this.armies, side, () => armySquads(this.deps, side));
  }

  /** The army's own squads in one formation. */
  ranksOf(side: string, formation: number): Anchor[] {
    const { deps } = this;
    return cached(this.ranks, `${formation} ${side}`, () =>
      this.squadsOf(side).filter(({ id }) => deps.squads.of(id).context.formation === formation),
    );
  }

  /** Those of them that make up its main body. */
  mainSquadsOf(side: string, formation: number): Anchor[] {
    const troops = this.soldiersOf(side)[formation].troops;
    const main = new Set(
      troops.length > 0 ? mainBody(this.deps.field, troops).map(({ squad }) => squad) : [],
    );
    return this.ranksOf(side, formation).filter(({ id }) => main.has(id));
  }

  /** The formation `own` while the army has a squad in it, or else the army's largest of two or more. */
  formationToJoin(side: string, own: number): number | undefined {
    if (this.ranksOf(side, own).length > 0) return own;
    const choice = chooseTarget(this.soldiersOf(side), own);
    return choice?.target === "largestFormation" ? choice.formation : undefined;
  }

  /** Where a player goes, or undefined while there is no target, or it is still spawning. */
  destinationOf(enlistment: Enlistment, radius: number, isLast: boolean): PlacementSpot | undefined {
    const { deps } = this;
    const { side, formation: own } = enlistment;
    const bodies = cached(this.bodies, side, () =>
      formationsOnField(deps, side, (record) => this.isWithArmy(record)),
    );
    // A reinforcement comes to an army that is there, and does not wait for squads that are delayed.
    const until =
      enlistment.isReinforcement && bodies.some(({ count }) => count > 0) ? deps.clock.ticks + 1 : Infinity;
    const strengths = isLast
      ? bodies
      : cached(this.expected, `${until} ${side}`, () => expectedOf(deps, side, bodies, until));
    const choice = chooseTarget(strengths, own);
    if (!choice) return isLast ? this.lastResort(enlistment, radius) : undefined;
    const body = bodies[choice.formation];
    if (body.count < strengths[choice.formation].count) return undefined;
    const key = `${choice.formation} ${radius} ${side}`;
    return { ...choice, ...cached(this.spots, key, () => this.spotIn(body, radius)) };
  }

  /** With no squad of the army, there are only lone allies and other parties. Everyone goes to the same one. */
  private lastResort(
    { peer, side, formation, party }: Enlistment,
    radius: number,
  ): PlacementSpot | undefined {
    const lone = loneAllyOnField(this.deps, side);
    const ally = chooseTarget(lone, -1);
    if (ally) return { ...ally, ...this.spotIn(lone[ally.formation], radius) };
    const own = new Set(party);
    const others = [...this.enlistments.values()].filter(
      (other) => other.side === side && other.peer !== peer && this.deps.field.rows.has(other.party[0]),
    );
    const rallyPoint =
      others.find((other) => other.isRallyPoint) ??
      others.find((other) => other.formation === formation) ??
      others.at(0);
    const bodies = formationsOnField(this.deps, side, (record) =>
      rallyPoint
        ? this.playerOf(record) === rallyPoint.peer
        : !own.has(record.id) && this.playerOf(record) !== peer,
    );
    const choice = chooseTarget(bodies, formation);
    return choice && { ...choice, ...this.spotIn(bodies[choice.formation], radius), rallyPoint };
  }

  private soldiersOf(side: string): FormationOnField[] {
    return cached(this.soldiers, side, () => formationsOnField(this.deps, side, () => false));
  }

  /** Whether one of a party counts in their formation. One who is away from the army would draw others from it. */
  private isWithArmy(record: UnitRecord): boolean {
    const { side, squad, steered } = record;
    if (!hasArrived(this.enlistments.get(this.playerOf(record) ?? ""))) return false;
    const army = this.squadsOf(side);
    if (army.length === 0 || this.deps.squads.get(squad)?.context.owner != null) return true;
    return steered === null && army.some(({ id }) => id === squad);
  }

  private playerOf({ peer, squad }: UnitRecord): string | null {
    return peer ?? (squad === null ? null : this.deps.squads.of(squad).context.owner);
  }

  private spotIn(body: FormationOnField, radius: number): SpotSearch {
    const { field, settings } = this.deps;
    const main = mainBody(field, body.troops);
    const rows = main.flatMap((squad) => squad.rows);
    const { at, facing } = chooseSpot(settings.enlisted, extentsOf(field, rows, facingOfAll(main)));
    const spot = { at: groundNear(field, at, rows, radius), facing };
    const find =
      settings.enlisted.kind === "siege" ? () => spot.at : this.teleporter.finder(spot, radius, "allRound");
    return { spot, find, lacksArmy: main.every(({ soldiers }) => soldiers === 0) };
  }
}
