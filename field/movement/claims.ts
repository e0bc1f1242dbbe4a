import RBush, { type BBox } from "rbush";
import { minBy } from "../../model/min-by.ts";
import { distance, toGround, type Pose, type Vec } from "../../model/vec.ts";
import { footprintOf, overlap, reachAlong, sideBySide, type Footprint } from "../../rules/footprint.ts";
import { extentOf } from "../../rules/offsets.ts";
import { MOST_RADIUS, type Ground } from "../navigation/ground.ts";
import type { Relations } from "../relations.ts";
import { poseOf, type Anchor } from "./anchor.ts";

export type Claim = { anchor: Anchor; claim: Footprint };

type Entry = BBox & Claim;

/** How far the places round each spot have been tried, so that many squads sent there in one tick do not each start again. */
export type Lattices = Map<string, Generator<Vec, never>>;

/** Metres left between squads that stand side by side. */
const SQUAD_GAP = 1;

/** Metres round its shape within which a squad heeds a neutral. Heeding one from afar would give it away under fog of war. */
const NOTICE = 15;

/** Places tried in a row that were free but behind a wall, before a flood fill is tried in place of the lattice. */
const MOST_WALLED_OFF = 60;

/** The most places tried on cramped ground. If none is free, the squads overlap. */
const TRIES = 3000;

function boxOf(print: Footprint): BBox {
  const across = reachAlong(print, { x: 1, y: 0 });
  const along = reachAlong(print, { x: 0, y: 1 });
  return {
    minX: print.at.x - across,
    minY: print.at.y - along,
    maxX: print.at.x + across,
    maxY: print.at.y + along,
  };
}

export const footprintAt = (anchor: Anchor, pose: Pose): Footprint =>
  footprintOf(pose, extentOf(anchor.layout), anchor.radius);

/** Whether a neutral and its claim are both close by, or it has already been found on the squad's goal. */
function notices(anchor: Anchor, { anchor: other, claim }: Claim): boolean {
  if (anchor.route?.noticed?.includes(other.id)) return true;
  const own = footprintAt(anchor, poseOf(anchor));
  const near = { ...own, halfWidth: own.halfWidth + NOTICE, halfDepth: own.halfDepth + NOTICE };
  return overlap(near, claim) && overlap(near, footprintAt(other, poseOf(other)));
}

/** The ground that squads stand on or are marching to, so that any but enemies who are sent to one spot end side by side. */
export class Claims {
  private readonly entries = new Map<Anchor, Entry>();

  constructor(
    private readonly relations: Relations,
    private readonly tree = new RBush<Entry>(),
    private readonly heedsNeutral = notices,
  ) {}

  /** The same claims, to be read as if there were no neutrals. */
  ofAllies(): Claims {
    return new Claims(this.relations, this.tree, () => false);
  }

  set(anchor: Anchor, claim: Footprint | null): void {
    const old = this.entries.get(anchor);
    if (old) this.tree.remove(old);
    this.entries.delete(anchor);
    anchor.claim = claim;
    if (!claim) return;
    const { minX, minY, maxX, maxY } = boxOf(claim);
    const entry = { minX, minY, maxX, maxY, anchor, claim };
    this.entries.set(anchor, entry);
    this.tree.insert(entry);
  }

  isFree(anchor: Anchor, pose: Pose): boolean {
    return this.on(anchor, footprintAt(anchor, pose)).length === 0;
  }

  /** The claims to some ground of an anchor's allies, and of the neutrals that it notices, in no fixed order. */
  on(anchor: Anchor, print: Footprint): Claim[] {
    return this.tree
      .search(boxOf(print))
      .filter(
        (entry) =>
          entry.anchor.id !== anchor.id &&
          !this.relations.areEnemies(entry.anchor.side, anchor.side) &&
          overlap(entry.claim, print) &&
          (this.relations.areAllies(entry.anchor.side, anchor.side) || this.heedsNeutral(anchor, entry)),
      );
  }

  /** The nearest free place beside a pose that is taken. */
  beside(ground: Ground, anchor: Anchor, pose: Pose, lattices: Lattices = new Map()): Vec {
    const key = `${pose.at.x} ${pose.at.y} ${anchor.side}`;
    const lattice = lattices.get(key) ?? sideBySide();
    lattices.set(key, lattice);
    const { halfWidth, halfDepth } = footprintAt(anchor, pose);
    const isFree = (at: Vec): boolean => this.isFree(anchor, { at, facing: pose.facing });
    // A place that is seen through a gate, or whose slots would spread along a wall, may be in the way of those who follow.
    const walls = ground.clearing(anchor.radius);
    const room = Math.min(halfWidth, MOST_RADIUS, walls.clearance(pose.at.x, pose.at.y));
    const roomAt = ({ x, y }: Vec): number => {
      const metres = Math.min(room, walls.clearance(x, y));
      return walls.isClear(pose.at.x, pose.at.y, x, y, 0.9 * metres) ? metres : 0;
    };
    const isRoomy = (at: Vec): boolean => roomAt(at) >= Math.min(halfDepth, room);
    const fits = (at: Vec): boolean =>
      ground.clearance(at.x, at.y) >= Math.min(halfDepth, 2) &&
      ground.isClear(pose.at.x, pose.at.y, at.x, at.y, anchor.radius) &&
      isRoomy(at);
    let walledOff = 0;
    for (;;) {
      const cell = lattice.next().value;
      const at = toGround(pose, {
        x: cell.x * (2 * halfWidth + SQUAD_GAP),
        y: cell.y * (2 * halfDepth + SQUAD_GAP),
      });
      if (!isFree(at)) continue;
      if (fits(at)) return at;
      if (++walledOff > MOST_WALLED_OFF) break;
    }
    lattices.delete(key);
    let tries = 0;
    const cramped: Vec[] = [];
    for (const at of ground.spotsAround(pose.at, anchor.radius, Math.max(halfDepth / 2, 2))) {
      if (++tries > TRIES) break;
      if (distance(at, pose.at) === 0 || !isFree(at)) continue;
      cramped.push(at);
      if (isRoomy(at)) return at;
      if (distance(at, pose.at) > distance(cramped[0], pose.at) + 4 * halfDepth) break;
    }
    return cramped.length > 0 ? minBy(cramped, (at) => -roomAt(at)) : pose.at;
  }
}
