import { layShape, type LayoutDeps } from "../../actors/sub-formation/layout.ts";
import { planSpots } from "../../actors/sub-formation/spawn-spots.ts";
import type { Needs } from "../../actors/world.ts";
import type { Definition } from "../../model/definition.ts";
import { ROLES } from "../../model/member.ts";
import { definitionNamed } from "../../model/registry.ts";
import { troopBody, type TroopName } from "../../model/troops.ts";
import type { Pose, Vec } from "../../model/vec.ts";
import { extentOf, pack } from "../../rules/offsets.ts";
import { withRole, type Recruit } from "../../rules/roles.ts";
import { firstShape } from "../../rules/shape-choice.ts";
import { Vacancies } from "../../rules/vacancies.ts";
import { definitionFor } from "./places.ts";
import { squadPositions, type Fronts } from "./start-positions.ts";

type Deps = LayoutDeps & Needs<"field" | "peers">;

export type BlockMember = Recruit & { troop: TroopName };

/** One squad as it is planned. Bots spawn in the roles and on the slots that the deal will give them, if nobody leaves. */
export class SpawnBlock {
  readonly definitionName: string | null;
  readonly definition: Definition | undefined;
  readonly troop: TroopName;
  /** Those who spawn at the start, the captain first. */
  readonly members: BlockMember[];
  pose: Pose = { at: { x: 0, y: 0 }, facing: { x: 0, y: 1 } };
  spots: Vec[] = [];
  private vacancies: Vacancies;

  /** `index` is its place among its side's. With no `captain` it is the AI's. */
  constructor(deps: Deps, index: number, captain?: string) {
    const inTurn = deps.settings.captain.troops;
    this.definitionName = captain === undefined ? null : definitionFor(deps, captain);
    this.definition = definitionNamed(deps.registry, this.definitionName);
    this.troop =
      deps.peers.get(captain)?.context.troop ?? this.definition?.troop ?? inTurn[index % inTurn.length];
    this.members = captain === undefined ? [] : [this.inRole(ROLES.sergeant)];
    this.vacancies = Vacancies.underSergeant(this.definition);
  }

  /** How many more bots its definition allows. */
  get room(): number {
    return this.vacancies.room;
  }

  /** Once it is full, the roles begin again, so that a wave can replace losses in any of them. */
  nextBot(): BlockMember {
    if (this.room === 0) this.vacancies = Vacancies.underSergeant(this.definition);
    return this.inRole(this.vacancies.take() ?? ROLES.soldier);
  }

  nextSpot(): Vec {
    return this.spots.shift() ?? this.pose.at;
  }

  private inRole(role: string): BlockMember {
    const member = withRole(this.definition, {}, role);
    return { ...member, troop: member.troop ?? this.troop };
  }
}

/** Gives each of a side's blocks its ground, and a spot for each of its members. */
export function placeBlocks(deps: Deps, fronts: Fronts, blocks: readonly SpawnBlock[]): void {
  const { ground } = deps.field;
  const radii = blocks.map(({ members }) =>
    members.map(({ troop }) => troopBody(deps.registry.troops, troop).radius),
  );
  const shapes = blocks.map(({ definition }, index) =>
    layShape(deps, firstShape({}, definition), { radii: radii[index], standing: [] }),
  );
  const extent = extentOf(pack(shapes.flatMap(({ slots }) => slots)));
  const widest = Math.max(...shapes.map(({ radius }) => radius));
  const places = squadPositions(ground, fronts, blocks.length, extent, widest);
  blocks.forEach((block, index) => {
    block.pose = { at: places[index], facing: fronts.front.facing };
    const spec = { definition: block.definitionName ?? undefined };
    block.spots = planSpots(deps, spec, block.definition, block.members, block.pose, radii[index]).spots;
  });
}
