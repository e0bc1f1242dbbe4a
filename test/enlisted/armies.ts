import { centreOf, membersOf, ok, watched } from "../battles.ts";

export const FAR = { x: 30, y: -150 };
export const NORTH = { x: 0, y: 1 };

/** An enlisted battle in its lobby, with short ways to raise squads and enlist players on the side "lord". */
export function lobby(enlisted = {}, config = {}) {
  const { battle, events, of } = watched({ mode: "enlisted", enlisted, ...config });
  const attempts = [];
  battle.retryWindows$.subscribe((attempt) => attempts.push(attempt));
  const raise = (spec = {}) =>
    ok(battle.createSquad({ side: "lord", at: { x: 0, y: 0 }, size: 20, ...spec })).squad;
  const enlist = (spec = {}) => ok(battle.join({ peer: "p", side: "lord", at: FAR, ...spec }));
  const player = (peer = "p") => battle.unit(battle.peer(peer).unit);
  const party = (peer = "p") => membersOf(battle, player(peer).squad).filter((unit) => unit.peer === null);
  /** Starts the battle, and ticks until a player's placement is announced. */
  const placed = (peer = "p") => {
    ok(battle.start());
    const event = () => of("peer.placed").find((placement) => placement.peer === peer);
    for (let tick = 0; tick < 400 && !event(); tick++) battle.tick();
    return event();
  };
  const soldiers = () => battle.units().filter((unit) => unit.peer === null && unit.tags.length === 0);
  return { battle, events, of, attempts, raise, enlist, player, party, placed, soldiers };
}

export const along = (point, facing) => point.x * facing.x + point.y * facing.y;

/** The point 5 m behind the foremost of some units, level with their centre. */
export function fieldSpot(units, facing = NORTH) {
  const centre = centreOf(units.map((unit) => unit.position));
  const ahead = Math.max(...units.map((unit) => along(unit.position, facing))) - along(centre, facing) - 5;
  return { x: centre.x + facing.x * ahead, y: centre.y + facing.y * ahead };
}
