import { assertEvent, assign, emit, setup } from "xstate";
import { withSlot, type Member } from "../model/member.ts";
import { isMovement, type IssuedOrder, type Order, type Outcome } from "../model/orders.ts";
import type { TroopClass } from "../model/troops.ts";
import {
  beginNext,
  lapse,
  putInForce,
  replaceMovements,
  unfinished,
  type OrderBook,
} from "../rules/order-book.ts";
import { withoutMembers } from "../rules/succession.ts";
import type { DeadlineTicks, Timed } from "./chart.ts";

/** Whose squad it is, and where it belongs. `formation` is an index. */
export type Ownership = { side: string; formation: number; owner: string | null };

export type SquadInput = Ownership & {
  id: string;
  definition: string | null;
  troop: TroopClass;
  leaderRole: string;
  /** Members who have yet to spawn or be dealt. */
  awaited: number;
};

export type SquadContext = SquadInput & {
  members: Member[];
  orders: OrderBook;
  deadlines: DeadlineTicks<"FADED">;
};

export type SquadEvent =
  | { type: "JOINED"; members: Member[]; awaited: number }
  | { type: "LEFT"; units: string[] }
  | { type: "SET_ROLE"; unit: string; role: string }
  | { type: "ASSIGNED"; slots: (number | null)[] }
  | ({ type: "HAND_OVER" } & Ownership)
  | { type: "ORDER"; given: IssuedOrder }
  | { type: "FINISHED"; outcome: Outcome }
  | { type: "FADE"; ticks: number }
  | { type: "SLOTS_READY" | "TURNED" | "FADED" };

export type SquadEffect =
  | { type: "mustered" | "activated" | "halted" | "disbanded" }
  | { type: "orderBegan"; given: IssuedOrder }
  | { type: "orderEnded"; given: IssuedOrder; outcome: Outcome }
  | { type: "faded"; units: string[] };

const base = setup({
  types: {
    context: {} as SquadContext,
    input: {} as SquadInput,
    events: {} as Timed<SquadEvent>,
    emitted: {} as SquadEffect,
  },
});

type Now = { context: SquadContext; event: Timed<SquadEvent> };

function givenIn({ event }: Pick<Now, "event">): IssuedOrder {
  assertEvent(event, "ORDER");
  return event.given;
}

/** An action that rewrites the order book and emits what that brought about. */
const onOrders = (
  change: (now: Now) => [OrderBook, ...SquadEffect[]],
): ReturnType<typeof base.enqueueActions> =>
  base.enqueueActions(({ context, event, enqueue }) => {
    const [orders, ...effects] = change({ context, event });
    enqueue.assign({ orders });
    for (const effect of effects) enqueue.emit(effect);
  });

const ended = (orders: IssuedOrder[], outcome: Outcome): SquadEffect[] =>
  orders.map((given) => ({ type: "orderEnded", given, outcome }));

const doAtOnce = (book: OrderBook, given: IssuedOrder): [OrderBook, ...SquadEffect[]] => [
  putInForce(book, given),
  { type: "orderBegan", given },
  ...ended([given], "done"),
];

const nextIs =
  (type: Order["type"]) =>
  ({ context }: Now): boolean =>
    context.orders.queue[0]?.order.type === type;

/** The guards and actions that the squad's chart names. */
export const squadSetup = base.extend({
  guards: {
    nobodyLeft: ({ context }) => context.members.length === 0 && context.awaited === 0,
    hasStayBacks: ({ context }) => context.members.some((member) => member.stayBack),
    hasNoStayBacks: ({ context }) => !context.members.some((member) => member.stayBack),
    toTheEnemy: ({ context, event }) => event.type === "HAND_OVER" && event.side !== context.side,
    replacesMovement: (now) => isMovement(givenIn(now).order) && !givenIn(now).order.queue,
    isMoveAtOnce: (now) =>
      givenIn(now).order.type === "move" &&
      !givenIn(now).order.queue &&
      now.context.orders.queue.length === 0,
    actsAtOnce: (now) => !isMovement(givenIn(now).order) && !givenIn(now).order.queue,
    nextIsMove: nextIs("move"),
    nextIsFollow: nextIs("follow"),
    nextIsCharge: nextIs("charge"),
    nextIsAdvance: nextIs("advance"),
    nextIsFallBack: nextIs("fallBack"),
    nextIsRetreat: nextIs("retreat"),
    nextIsInstant: ({ context }) => context.orders.queue.length > 0,
  },
  actions: {
    changeMembers: assign(({ context, event }: Now) => {
      assertEvent(event, ["JOINED", "LEFT", "SET_ROLE"]);
      // With other members, the same shape or mount order is no longer a repeat.
      const orders = lapse(context.orders, "shape", "mount");
      if (event.type === "JOINED")
        return { orders, members: [...context.members, ...event.members], awaited: event.awaited };
      if (event.type === "LEFT")
        return { orders, members: withoutMembers(context.members, event.units, context.leaderRole) };
      return {
        members: context.members.map((it) => (it.id === event.unit ? { ...it, role: event.role } : it)),
      };
    }),
    askForSlots: base.enqueueActions(({ context, enqueue }) => {
      if (context.awaited === 0) enqueue.emit({ type: "mustered" });
    }),
    commitSlots: assign(({ context, event }: Now) => {
      assertEvent(event, "ASSIGNED");
      return {
        members: context.members.map((member, index) =>
          member.slot === event.slots[index] ? member : withSlot(member, event.slots[index]),
        ),
      };
    }),
    announce: emit({ type: "activated" }),
    handOver: assign(({ event }: Now) => {
      assertEvent(event, "HAND_OVER");
      return { side: event.side, formation: event.formation, owner: event.owner };
    }),
    enqueue: onOrders((now) => [
      { ...now.context.orders, queue: [...now.context.orders.queue, givenIn(now)] },
    ]),
    replace: onOrders((now) => {
      const { book, replaced } = replaceMovements(now.context.orders, givenIn(now));
      return [book, ...ended(replaced, "replaced")];
    }),
    doNow: onOrders((now) => doAtOnce(now.context.orders, givenIn(now))),
    doNext: onOrders(({ context: { orders } }) =>
      doAtOnce({ ...orders, queue: orders.queue.slice(1) }, orders.queue[0]),
    ),
    beginNext: onOrders(({ context: { orders } }) => [
      beginNext(orders),
      { type: "orderBegan", given: orders.queue[0] },
    ]),
    finish: onOrders(({ context: { orders }, event }) => {
      assertEvent(event, "FINISHED");
      return [{ ...orders, current: null }, ...ended(unfinished(orders).slice(0, 1), event.outcome)];
    }),
    dropOrders: onOrders(({ context: { orders } }) => [
      { current: null, queue: [], standing: [] },
      ...ended(unfinished(orders), "dropped"),
    ]),
    halt: emit({ type: "halted" }),
    startFade: assign(({ event }: Now) => {
      assertEvent(event, "FADE");
      return { deadlines: { FADED: event.tick + event.ticks } };
    }),
    endFade: assign({ deadlines: {} }),
    removeStayBacks: emit(({ context }: Now) => ({
      type: "faded" as const,
      units: context.members.filter((member) => member.stayBack).map((member) => member.id),
    })),
    leaveTheField: emit({ type: "disbanded" }),
  },
});
