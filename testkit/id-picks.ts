import type { Request, SquadView, UnitView } from "../index.ts";
import type { Referee } from "./checked-battle.ts";

/** What a pick chooses among. `last` is the squad of the request's previous pick. */
type Pool = (referee: Referee, last: SquadView | undefined, nth: number) => Iterable<string>;

const unitsWhere =
  (isChosen: (unit: UnitView, squad?: SquadView) => boolean): Pool =>
  ({ views: { units, squads } }) =>
    [...units.values()].filter((unit) => isChosen(unit, squads.get(unit.squad ?? ""))).map(({ id }) => id);

/** Ids that requests have been answered with, whether or not they still stand for anything. */
const returnedIds =
  (kind: string): Pool =>
  ({ timeline }) =>
    timeline.flatMap(
      ({ result }) => (result?.ok && (result as Record<string, unknown>)[kind]) || [],
    ) as string[];

/** Every peer who has ever joined, in the order of their first joining. */
const joined = ({ timeline }: Referee): string[] => [
  ...new Set(
    timeline.flatMap(({ request, result }) => (result?.ok && request.type === "join" ? request.peer : [])),
  ),
];

const POOLS = {
  unit: ({ views }) => views.units.keys(),
  player: unitsWhere(({ peer }) => peer !== null),
  leader: unitsWhere(({ role }) => role === "leader" || role === "sergeant"),
  companion: unitsWhere(({ tags }) => tags.includes("companion")),
  /** One who waits for the deal, or whose squad is in the middle of a change. */
  unready: unitsWhere((_, squad) => squad?.state !== "active" || squad.stayBacks !== "none"),
  member: (_, last) => last?.members ?? [],
  squad: ({ views }) => views.squads.keys(),
  ally: ({ views }, last) =>
    [...views.squads.values()].filter((it) => it !== last && it.side === last?.side).map(({ id }) => id),
  behaviour: (_, last) => last?.behaviours ?? [],
  pastSquad: returnedIds("squad"),
  formation: ({ views }, last) => (last ? [last.formation] : views.formations.keys()),
  peer: ({ views }) => views.peers.keys(),
  owner: ({ views }) => [...views.squads.values()].flatMap(({ owner }) => owner ?? []),
  absent: ({ views }) =>
    [...views.peers.values()].filter((it) => it.state === "disconnected").map(({ id }) => id),
  joined,
  /** A unit of the nth of those peers, or one that they command. */
  troopOfJoined(referee, last, nth) {
    const peers = joined(referee);
    const chosen = peers[nth % peers.length];
    return unitsWhere(({ peer }, squad) => peer === chosen || squad?.owner === chosen)(referee, last, nth);
  },
  modifier: returnedIds("modifier"),
  task: returnedIds("task"),
  obstacle: returnedIds("obstacle"),
} satisfies Record<string, Pool>;

/** What a pick may stand for. */
export type PickKind = keyof typeof POOLS;

/** Stands in a request for an id that is not known until the battle runs: the nth of its kind, counting round. */
export const pickOf = (kind: PickKind, nth: number): string => `?${kind}:${nth}`;

/** A request with each pick replaced by an id from the battle as it is now. */
export function aim(request: Request, referee: Referee): Request {
  const { units, squads } = referee.views;
  let last: SquadView | undefined;
  const fill = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(fill);
    if (typeof value === "object" && value !== null)
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fill(inner)]));
    const [, kind, nth] = (typeof value === "string" && /^\?(\w+):(\d+)$/.exec(value)) || [];
    if (!Object.hasOwn(POOLS, kind)) return value;
    const pool = [...POOLS[kind as PickKind](referee, last, Number(nth))];
    const id = pool[Number(nth) % pool.length] ?? "none";
    last = squads.get(units.get(id)?.squad ?? id) ?? last;
    return id;
  };
  const aimed = fill(request) as Request;
  return aimed.type === "setPositions" ? withShiftedPositions(aimed, referee) : aimed;
}

/** In `setPositions`, one pick for each axis stands for every unit's own position, shifted by some decimetres. */
function withShiftedPositions(request: Request & { type: "setPositions" }, { battle }: Referee): Request {
  const now = battle.bulk.read();
  const shifted = (axis: "x" | "y"): ArrayLike<number> => {
    const shift = /^\?shift:(-?\d+)$/.exec(String(request[axis]))?.[1];
    return shift ? Array.from(now[axis], (value) => value + Number(shift) / 10) : request[axis];
  };
  return { ...request, x: shifted("x"), y: shifted("y") };
}

/** The pick for one axis of `setPositions`. */
export const shiftOf = (decimetres: number): ArrayLike<number> =>
  `?shift:${decimetres}` as unknown as ArrayLike<number>;
