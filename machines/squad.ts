import { squadSetup } from "./squad-setup.ts";

/** A squad: who holds which slot, the order in force, and companions who stay back. */
export const squadMachine = squadSetup.createMachine({
  id: "squad",
  context: ({ input }) => ({
    ...input,
    members: [],
    orders: { current: null, queue: [], standing: [] },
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
              // The commonest order goes straight there, which spares it a step through `holding`.
              { guard: "isMoveAtOnce", target: ".underWay.moving", actions: "replace" },
              { guard: "replacesMovement", target: ".holding", actions: "replace" },
              { guard: "actsAtOnce", actions: "doNow" },
              { actions: "enqueue" },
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
                ORDER: [{ guard: "replacesMovement", actions: "replace" }, { actions: "enqueue" }],
                ASSIGNED: "holding",
              },
            },
            holding: {
              always: [
                { guard: "nextIsMove", target: "underWay.moving" },
                { guard: "nextIsFollow", target: "underWay.following" },
                { guard: "nextIsCharge", target: "underWay.charging" },
                { guard: "nextIsAdvance", target: "underWay.advancing" },
                { guard: "nextIsFallBack", target: "underWay.fallingBack" },
                { guard: "nextIsRetreat", target: "underWay.retreating" },
                { guard: "nextIsInstant", actions: "doNext" },
              ],
            },
            underWay: {
              entry: "beginNext",
              initial: "moving",
              on: { FINISHED: { target: "holding", actions: "finish" } },
              states: {
                moving: { tags: "endsOnArrival" },
                following: { tags: "pursuing" },
                charging: { tags: "pursuing" },
                advancing: { tags: ["pursuing", "endsOnArrival"] },
                fallingBack: { tags: "endsOnArrival" },
                retreating: { tags: "endsOnArrival" },
              },
            },
          },
        },
        stayBacks: {
          initial: "none",
          states: {
            none: { always: { guard: "hasStayBacks", target: "queued" } },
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
