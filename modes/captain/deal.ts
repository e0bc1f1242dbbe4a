import { groupBy } from "../../model/group-by.ts";
import type { Vacancies } from "../../rules/vacancies.ts";

type Method = "roundRobin" | "blocks";

/** A captain in the deal: the bots that their squad has, and the places that it has free. */
export type Receiver = { held: number; vacancies(): Vacancies };

/**
 * The index of the captain that each of `bots` goes to, as far as there is room. Those that hold fewest are served
 * first, so that counts come to differ by at most one, unless a squad is full.
 */
export function dealTurns(
  captains: readonly { held: number; room: number }[],
  bots: number,
  method: Method,
): number[] {
  const most = Math.max(...captains.map(({ held, room }) => held + room));
  const turns: number[] = [];
  for (
    let level = Math.min(...captains.map(({ held }) => held));
    level < most && turns.length < bots;
    level++
  ) {
    captains.forEach(({ held, room }, index) => {
      if (held <= level && level < held + room && turns.length < bots) turns.push(index);
    });
  }
  return method === "blocks" ? turns.sort((a, b) => a - b) : turns;
}

type Bot = { role: string; troop: string };

/** The bots of each receiver, with their roles, and those for whom none has a place. */
type Deal<Dealt> = { hands: { bot: Dealt; role: string }[][]; spare: Dealt[] };

/** Deals bots in the order given. If a troop then finds no free role, it deals troop by troop, which shares each out evenly. */
export function deal<Dealt extends Bot>(
  receivers: readonly Receiver[],
  bots: readonly Dealt[],
  method: Method,
): Deal<Dealt> {
  const inOrder = dealInOrder(receivers, bots, method);
  if (inOrder.suitsAll) return inOrder;
  return dealInOrder(receivers, [...groupBy(bots, ({ troop }) => troop).values()].flat(), "roundRobin");
}

/** At their turn, each takes the first bot that suits a free role. */
function dealInOrder<Dealt extends Bot>(
  receivers: readonly Receiver[],
  bots: readonly Dealt[],
  method: Method,
): Deal<Dealt> & { suitsAll: boolean } {
  const hands: Deal<Dealt>["hands"] = receivers.map(() => []);
  const vacancies = receivers.map((receiver) => receiver.vacancies());
  // The indices of those not yet dealt, for each troop, with the earliest last.
  const queues = [...groupBy([...bots.keys()].reverse(), (index) => bots[index].troop).values()];
  const earliest = (queue: number[]): number => queue.at(-1) ?? bots.length;
  const takeTurn = (receiver: number): boolean => {
    for (const queue of queues.sort((a, b) => earliest(a) - earliest(b))) {
      const bot = bots.at(earliest(queue));
      const role = bot && vacancies[receiver].take(bot);
      if (!bot || role === undefined) continue;
      queue.pop();
      hands[receiver].push({ bot, role });
      return true;
    }
    return false;
  };
  // One whom no bot suits is out, and their turns are shared out again.
  const out = new Set<number>();
  for (let wereOut = -1; wereOut < out.size;) {
    wereOut = out.size;
    const captains = receivers.map(({ held }, index) => ({
      held: held + hands[index].length,
      room: out.has(index) ? 0 : vacancies[index].room,
    }));
    const left = queues.reduce((sum, queue) => sum + queue.length, 0);
    for (const turn of dealTurns(captains, left, method)) if (!takeTurn(turn)) out.add(turn);
  }
  const spare = queues.flat().sort((a, b) => a - b);
  return { hands, spare: spare.map((index) => bots[index]), suitsAll: out.size === 0 };
}
