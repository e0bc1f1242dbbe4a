import { and, not, or, stateIn } from "xstate";
import { NO_ORDERS } from "../rules/order-book.ts";
import { MOVEMENT_STATES, type MovementState } from "../rules/order-table.ts";
import { squadSetup } from "./squad-setup.ts";

/** A movement must end when the squad arrives, or go on after a goal that moves, or both. */
type MovementTags = "endsOnArrival" | "pursuing" | ["pursuing", "endsOnArrival" | "followsCaptain"];

/** A squad: who holds which slot, the order in force, who commands it, and companions who stay back. */
export const squadMachine = squadSetup.createMachine({
  id: "squad",
  context: ({ input }) => ({
    ...input,
    members: [],
    orders: NO_ORDERS,
    hasBehaviour: false,
    controller: null,
    deadlines: {},
  }),
  initial: "serving",
  states: {
    serving: {
      type: "parallel",
      always: { guard: "nobodyLeft", target: "disbanded" },
      states: {
        slots: {
          initial: "waitingForFormation",
          states: {
            waitingForFormation: {
              on: {
                JOINED: { actions: ["changeMembers", "askForSlots"] },
                LEFT: { actions: "changeMembers" },
                SET_ROLE: { actions: "changeMembers" },
                SLOTS_READY: "assigningSlots.firstTime",
              },
            },
            assigningSlots: {
              tags: "assigningSlots",
              initial: "closingGaps",
              on: {
                JOINED: { actions: "changeMembers" },
                LEFT: { actions: "changeMembers" },
                SET_ROLE: { actions: "changeMembers" },
                ASSIGNED: { target: "active", actions: "commitSlots" },
              },
              states: {
                firstTime: {
                  tags: "firstTime",
                  on: { ASSIGNED: { target: "#active", actions: ["commitSlots", "announce"] } },
                },
                closingGaps: { tags: "closingGaps", on: { SLOTS_READY: "reforming", TURNED: "reforming" } },
                reforming: {},
              },
            },
            active: {
              id: "active",
              on: {
                JOINED: { target: "assigningSlots", actions: "changeMembers" },
                LEFT: { target: "assigningSlots", actions: "changeMembers" },
                SET_ROLE: { target: "assigningSlots", actions: "changeMembers" },
                SLOTS_READY: "assigningSlots.reforming",
                TURNED: "assigningSlots.reforming",
              },
            },
          },
        },
        order: {
          initial: "deferring",
          on: {
            ORDER: [
              { guard: "isTooLate", actions: "turnAway" },
              // The commonest order begins here. The others begin from `holding`, which takes one more step.
              { guard: "isMoveAtOnce", target: ".underWay.moving", actions: "replace" },
              { guard: "isOtherMovement", target: ".holding", actions: "replace" },
              { guard: "actsAtOnce", actions: "doNow" },
              { actions: "enqueue" },
            ],
            END_ORDERS: [
              { guard: "endsMovementUnderWay", target: ".holding", actions: ["halt", "endOrders"] },
              { actions: "endOrders" },
            ],
            HAND_OVER: [
              { guard: "toTheEnemy", target: ".holding", actions: ["dropOrders", "halt", "handOver"] },
              { actions: "handOver" },
            ],
          },
          states: {
            deferring: {
              tags: "deferring",
              on: {
                ORDER: [
                  { guard: "isTooLate", actions: "turnAway" },
                  { guard: "replacesMovement", actions: "replace" },
                  { actions: "enqueue" },
                ],
                ASSIGNED: "holding",
              },
            },
            holding: {
              always: [
                ...MOVEMENT_STATES.map(({ type, state }) => ({
                  guard: { type: "nextIs", params: type } as const,
                  target: `underWay.${state}`,
                })),
                { guard: "nextIsHostOrder", actions: ["halt", "beginHostOrder"] },
                { guard: "nextIsInstant", actions: "doNext" },
              ],
            },
            underWay: {
              entry: "beginNext",
              initial: "moving",
              on: { FINISHED: { target: "holding", actions: ["halt", "finish"] } },
              states: {
                moving: { tags: "endsOnArrival" },
                following: { tags: ["pursuing", "followsCaptain"] },
                charging: { tags: "pursuing" },
                advancing: { tags: ["pursuing", "endsOnArrival"] },
                fallingBack: { tags: "endsOnArrival" },
                retreating: { tags: "endsOnArrival" },
              } satisfies Record<MovementState, { tags: MovementTags }>,
            },
          },
        },
        control: {
          initial: "free",
          on: {
            ORDER: {
              guard: and([not(stateIn("#ordered")), "isExplicitMovement", not("isTooLate")]),
              target: ".ordered",
            },
            TAKE_CONTROL: { target: ".taken", actions: "noteController" },
            BEHAVIOUR: { actions: "noteBehaviour" },
          },
          states: {
            taken: {
              entry: "announceControl",
              on: {
                RELEASE_CONTROL: [
                  { guard: "hasExplicitMovement", target: "ordered", actions: "noteController" },
                  { target: "choosing", actions: "noteController" },
                ],
              },
            },
            ordered: {
              id: "ordered",
              entry: "announceControl",
              always: { guard: not("hasExplicitMovement"), target: "choosing" },
            },
            choosing: {
              exit: "announceControl",
              always: [
                { guard: "isStopped", target: "stopped" },
                { guard: "isDelegated", target: "delegated" },
                { guard: "hasBehaviour", target: "behaviour" },
                { target: "free" },
              ],
            },
            stopped: { always: { guard: not("isStopped"), target: "choosing" } },
            onTask: {
              entry: "announceControl",
              always: { guard: "isDelegated", target: "choosing" },
              on: { TASK_ENDED: "choosing" },
            },
            delegated: { tags: "delegated", always: { guard: not("isDelegated"), target: "choosing" } },
            behaviour: {
              always: { guard: or(["isDelegated", not("hasBehaviour")]), target: "choosing" },
              on: { TASK_ASSIGNED: "onTask" },
            },
            free: {
              always: { guard: "hasBehaviourOrAi", target: "choosing" },
              on: { TASK_ASSIGNED: "onTask" },
            },
          },
        },
        stayBacks: {
          initial: "none",
          states: {
            none: { on: { JOINED: { guard: "bringsStayBacks", target: "queued" } } },
            queued: { tags: "stayBacksQueued", on: { FADE: { target: "removing", actions: "startFade" } } },
            removing: {
              exit: "endFade",
              always: { guard: "hasNoStayBacks", target: "none" },
              on: { FADED: { actions: "removeStayBacks" } },
            },
          },
        },
      },
    },
    disbanded: { type: "final", entry: ["dropOrders", "leaveTheField"] },
  },
});
