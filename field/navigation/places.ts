import { advance, direction, distance, toGround, type Vec } from "../../model/vec.ts";
import type { Ground } from "./ground.ts";

/** A walk is short if it is within this many times the straight line, plus these metres. */
const SHORT_SHARE = 1.25;
const SHORT_METRES = 2;

/** Metres of a line that are looked along for walls. What lies further off is seen when it is nearer. */
const LOOKAHEAD = 100;

/** Metres from a place in a rock within which the ground beside it will do. */
const BESIDE = 3;

/** The sine and cosine of 15°, by which ways of escape differ, and how many are tried to each side of straight back. */
const TURN = { x: 0.258819, y: 0.965926 };
const TURNS = 7;

/** Whether nothing but trees stands on the straight line from one point toward another. */
export function isPlainWay(ground: Ground, from: Vec, to: Vec, radius: number): boolean {
  const { x, y } = advance(
    from,
    direction(from, to, { x: 0, y: 0 }),
    Math.min(LOOKAHEAD, distance(from, to)),
  );
  return (
    ground.isClear(from.x, from.y, x, y, radius) ||
    ground.clearing(radius).isClear(from.x, from.y, x, y, radius)
  );
}

/** `wanted` if it is a short walk from `from`, and otherwise the last place before the first wall on the way there. */
export function placeToward(ground: Ground, from: Vec, wanted: Vec, radius: number, margin: number): Vec {
  if (ground.isOpen) return wanted;
  const span = distance(from, wanted);
  const way = direction(from, wanted, { x: 1, y: 0 });
  const free = ground.reach(from.x, from.y, way.x, way.y, span);
  if (free >= span && ground.isClear(from.x, from.y, wanted.x, wanted.y, radius)) return wanted;
  const onGround = [0, -BESIDE, BESIDE]
    .map((on) => advance(wanted, way, on))
    .find(({ x, y }) => ground.isWalkable(x, y));
  const isShort =
    onGround && ground.walkingDistance(from, onGround, radius) <= SHORT_SHARE * span + SHORT_METRES;
  if (isShort) return onGround;
  return advance(from, way, Math.max(0, Math.min(free, span) - margin));
}

/** Where to go for up to some metres to get furthest from a threat: straight away from it, or else along what is in the way. */
export function placeAwayFrom(
  ground: Ground,
  from: Vec,
  threat: Vec,
  metres: number,
  radius: number,
  margin: number,
): Vec {
  const away = direction(threat, from, { x: 1, y: 0 });
  const wanted = advance(from, away, metres);
  let best = placeToward(ground, from, wanted, radius, margin);
  if (distance(best, wanted) <= BESIDE && distance(from, best) >= metres - Math.min(BESIDE, metres / 4))
    return best;
  for (const hand of [1, -1]) {
    let way = away;
    for (let turn = 0; turn < TURNS; turn++) {
      way = toGround({ at: { x: 0, y: 0 }, facing: way }, { x: hand * TURN.x, y: TURN.y });
      const free = ground.reach(from.x, from.y, way.x, way.y, metres + margin) - margin;
      const place = advance(from, way, Math.max(0, free));
      if (distance(place, threat) > distance(best, threat) && ground.canReach(from, place, radius))
        best = place;
    }
  }
  return best;
}
