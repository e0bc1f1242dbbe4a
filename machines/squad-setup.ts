import { assertEvent, assign, emit, setup } from "xstate";
import type { Blockage } from "../model/events.ts";
import { withSlot, type Member } from "../model/member.ts";
import { isHostOrder, type IssuedOrder, type Maker, type Order, type Outcome } from "../model/orders.ts";
import type { TroopName } from "../model/troops.ts";
import { isMadeBy } from "../rules/control.ts";
import {
  addStanding,
  beginNext,
  enqueue,
  isDelegated,
  isPart,
  nextOf,
  NO_ORDERS,
  replaceMovements,
  unfinished,
  withoutOrders,
  withoutStanding,
  type OrderBook,
} from "../rules/order-book.ts";
import { endsMovement, isMovement, ruleOf } from "../rules/order-table.ts";
import { withoutMembers } from "../rules/succession.ts";
import type { DeadlineTicks, Timed } from "./chart.ts";

/** Whose squad it is, and where it belongs. `formation` is an index. */
export type Ownership = { side: string; formation: number; owner: string | null };

export type SquadInput = Ownership & {
  id: string;
  definition: string | null;
  troop: TroopName;
  leaderRole: string;
  /** Members who have yet to spawn or be dealt. */
  awaited: number;
};

export type SquadContext = SquadInput & {
  members: Member[];
  orders: OrderBook;
  hasBehaviour: boolean;
  /** The machine that has taken control. */
  controller: Maker | null;
  deadlines: DeadlineTicks<"FADED">;
};

/** How an order ended. `march` is there if its march came to an end by itself. */
export type OrderEnd = { outcome: Outcome; march?: "arrived" | Blockage; by?: string };

export type SquadEvent =
  | { type: "JOINED"; members: Member[]; awaited: number }
  | { type: "LEFT"; units: string[]; companions?: string[] }
  | { type: "SET_ROLE"; unit: string; role: string }
  | { type: "ASSIGNED"; slots: (number | null)[] }
  | ({ type: "HAND_OVER"; toAlly?: boolean } & Ownership)
  | { type: "ORDER"; issued: IssuedOrder }
  | ({ type: "FINISHED" } & OrderEnd)
  | { type: "END_ORDERS"; orders: string[]; outcome: Outcome }
  | { type: "TAKE_CONTROL"; by: Maker }
  | { type: "BEHAVIOUR"; runs: boolean }
  | { type: "RELEASE_CONTROL" | "TASK_ASSIGNED" | "TASK_ENDED" }
  | { type: "FADE"; ticks: number }
  | { type: "SLOTS_READY" | "TURNED" | "FADED" };

export type SquadEffect =
  | { type: "allPresent" | "activated" | "controlChanged" | "halted" | "disbanded" }
  | { type: "orderBegan"; issued: IssuedOrder }
  | { type: "hostOrderBegan"; issued: IssuedOrder }
  | ({ type: "orderEnded"; issued: IssuedOrder } & OrderEnd)
  | { type: "faded"; units: string[] };

const base = setup({
  types: {
    context: {} as SquadContext,
    input: {} as SquadInput,
    events: {} as Timed<SquadEvent>,
    emitted: {} as SquadEffect,
    tags: {} as
      | "assigningSlots"
      | "firstTime"
      | "closingGaps"
      | "deferring"
      | "endsOnArrival"
      | "pursuing"
      | "followsCaptain"
      | "delegated"
      | "stayBacksQueued",
  },
});

type Now = { context: SquadContext; event: Timed<SquadEvent> };

function issuedIn({ event }: Pick<Now, "event">): IssuedOrder {
  assertEvent(event, "ORDER");
  return event.issued;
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

const ended = (orders: IssuedOrder[], outcome: Outcome, how?: Omit<OrderEnd, "outcome">): SquadEffect[] =>
  orders.map((issued) => ({ type: "orderEnded", issued, outcome, ...how }));

const doAtOnce = (book: OrderBook, issued: IssuedOrder): [OrderBook, ...SquadEffect[]] => [
  addStanding(book, issued),
  { type: "orderBegan", issued },
  ...ended([issued], "done"),
];

/** A player's orders hold a squad only while it has an owner. The host's always do. */
const isExplicit = ({ owner }: SquadContext, { source, peer }: IssuedOrder): boolean =>
  source === "explicit" && (peer === null || owner !== null);

const replacesMovement = (now: Now): boolean =>
  !issuedIn(now).order.queue && endsMovement(issuedIn(now).order);

/** An order was accepted, but on its way here another machine took control, or the order that it is part of ended. */
function isTooLate(now: Now): boolean {
  const { controller, orders } = now.context;
  const issued = issuedIn(now);
  return (
    (controller !== null && !isMadeBy(controller, issued)) ||
    (issued.partOf !== undefined && !isPart(orders, issued))
  );
}

const isMoveAtOnce = (now: Now): boolean =>
  replacesMovement(now) && issuedIn(now).order.type === "move" && now.context.orders.queue.length === 0;

/** The guards and actions that the squad's chart names. */
export const squadSetup = base.extend({
  guards: {
    nobodyLeft: ({ context }) => context.members.length === 0 && context.awaited === 0,
    bringsStayBacks: ({ event }) =>
      event.type === "JOINED" && event.members.some((member) => member.stayBack),
    hasNoStayBacks: ({ context }) => !context.members.some((member) => member.stayBack),
    toTheEnemy: ({ context, event }) =>
      event.type === "HAND_OVER" && event.side !== context.side && !event.toAlly,
    isTooLate,
    replacesMovement,
    isMoveAtOnce,
    isOtherMovement: (now) => replacesMovement(now) && !isMoveAtOnce(now),
    actsAtOnce: (now) => !issuedIn(now).order.queue && !replacesMovement(now),
    nextIs: ({ context }, type: Order["type"]) => nextOf(context.orders)?.order.type === type,
    nextIsHostOrder: ({ context: { orders } }) =>
      nextOf(orders) !== undefined && isHostOrder(orders.queue[0].order),
    nextIsInstant: ({ context: { orders } }) =>
      nextOf(orders) !== undefined && !ruleOf(orders.queue[0].order).state,
    endsMovementUnderWay: ({ context: { orders }, event }) =>
      event.type === "END_ORDERS" && orders.current !== null && event.orders.includes(orders.current.id),
    isExplicitMovement: (now) =>
      issuedIn(now).source === "explicit" &&
      isMovement(issuedIn(now).order) &&
      issuedIn(now).partOf === undefined,
    hasExplicitMovement: ({ context }) =>
      unfinished(context.orders).some((issued) => isExplicit(context, issued) && isMovement(issued.order)),
    isStopped: ({ context }) =>
      context.orders.standing.some(
        (issued) =>
          issued.order.type === "stop" && issued.partOf === undefined && isExplicit(context, issued),
      ),
    isDelegated: ({ context }) => isDelegated(context.orders),
    hasBehaviour: ({ context }) => context.hasBehaviour,
    hasBehaviourOrAi: ({ context }) => context.hasBehaviour || isDelegated(context.orders),
  },
  actions: {
    changeMembers: assign(({ context, event }: Now) => {
      assertEvent(event, ["JOINED", "LEFT", "SET_ROLE"]);
      // With other members, the same mount order is no longer a repeat.
      const orders = withoutStanding(context.orders, "mount");
      if (event.type === "JOINED")
        return { orders, members: [...context.members, ...event.members], awaited: event.awaited };
      if (event.type === "LEFT")
        return {
          orders,
          members: withoutMembers(context.members, event.units, context.leaderRole, event.companions),
        };
      return {
        members: context.members.map((it) => (it.id === event.unit ? { ...it, role: event.role } : it)),
      };
    }),
    askForSlots: base.enqueueActions(({ context, enqueue }) => {
      if (context.awaited === 0) enqueue.emit({ type: "allPresent" });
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
    enqueue: onOrders((now) => [enqueue(now.context.orders, issuedIn(now))]),
    turnAway: onOrders((now) => [now.context.orders, ...ended([issuedIn(now)], "replaced")]),
    replace: onOrders((now) => {
      const { book, replaced } = replaceMovements(now.context.orders, issuedIn(now));
      return [book, ...ended(replaced, "replaced")];
    }),
    doNow: onOrders((now) => doAtOnce(now.context.orders, issuedIn(now))),
    doNext: onOrders(({ context: { orders } }) =>
      doAtOnce({ ...orders, queue: orders.queue.slice(1) }, orders.queue[0]),
    ),
    beginNext: onOrders(({ context: { orders } }) => [
      beginNext(orders, "current"),
      { type: "orderBegan", issued: orders.queue[0] },
    ]),
    beginHostOrder: onOrders(({ context: { orders } }) => [
      beginNext(orders, "hostOrder"),
      { type: "hostOrderBegan", issued: orders.queue[0] },
    ]),
    endOrders: onOrders(({ context: { orders }, event }) => {
      assertEvent(event, "END_ORDERS");
      const gone = unfinished(orders).filter(({ id }) => event.orders.includes(id));
      return [withoutOrders(orders, gone), ...ended(gone, event.outcome)];
    }),
    finish: onOrders(({ context: { orders }, event }) => {
      assertEvent(event, "FINISHED");
      return [
        { ...orders, current: null },
        ...ended(unfinished(orders).slice(0, 1), event.outcome, { march: event.march, by: event.by }),
      ];
    }),
    dropOrders: onOrders(({ context: { orders } }) => [NO_ORDERS, ...ended(unfinished(orders), "dropped")]),
    // Giving a squad a behaviour ends a stop, as an order to move does.
    noteBehaviour: assign(({ context: { orders }, event }: Now) => {
      assertEvent(event, "BEHAVIOUR");
      return { hasBehaviour: event.runs, orders: event.runs ? withoutStanding(orders, "stop") : orders };
    }),
    noteController: assign(({ event }: Now) => ({
      controller: event.type === "TAKE_CONTROL" ? event.by : null,
    })),
    announceControl: emit({ type: "controlChanged" }),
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
