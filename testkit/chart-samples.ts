import type { AnyEventObject, AnyStateMachine } from "xstate";
import { builtInBehaviours, createBattle, type Order } from "../index.ts";
import * as charts from "../machines/index.ts";

/** How a chart is explored. A built-in chart needs none of it: what is given takes the place of its own. */
export type PathOptions = {
  input?: unknown;
  /** Events that carry data, or several of one type. Other types are sent bare. All have `tick: 0` unless they say. */
  events?: readonly AnyEventObject[];
  /** The part of the context that guards read, where states alone do not decide what comes next. */
  remember?: (context: never) => unknown;
};

const AHEAD = { x: 0, y: 20 };
const NORTH = { x: 0, y: 1 };

type Unstamped<Event> = Event extends unknown ? Omit<Event, "tick"> : never;

/** Has the compiler check a chart's samples. */
const samples = <Input, Event extends AnyEventObject>(
  input: Input,
  events: Unstamped<Event>[],
): PathOptions => ({
  input,
  events: events as unknown as AnyEventObject[],
});

// prettier-ignore
const ORDERS: Order[] = [
  { type: "move", to: AHEAD }, { type: "follow" }, { type: "charge" }, { type: "advance" }, { type: "fallBack" },
  { type: "retreat" }, { type: "stop" }, { type: "delegate", on: true }, { type: "brace" } as never,
];

const squad = (): PathOptions =>
  samples<charts.SquadInput, charts.SquadEvent>(
    // prettier-ignore
    { id: "pikes", side: "blue", formation: 0, owner: null, definition: null, troop: "infantry", leaderRole: "leader", awaited: 1 },
    [
      { type: "JOINED", members: [{ id: "ann", role: "leader", slot: null }], awaited: 0 },
      { type: "JOINED", members: [{ id: "bo", role: "soldier", slot: null, stayBack: true }], awaited: 0 },
      { type: "JOINED", members: [], awaited: 0 },
      { type: "LEFT", units: ["ann", "bo"] },
      { type: "SET_ROLE", unit: "ann", role: "sergeant" },
      { type: "ASSIGNED", slots: [0, null] },
      { type: "HAND_OVER", side: "red", formation: 0, owner: null },
      ...ORDERS.map((order) => ({
        type: "ORDER" as const,
        issued: { id: "order-1", order, peer: null, source: "explicit" as const },
      })),
      { type: "FINISHED", outcome: "done" },
      { type: "END_ORDERS", orders: ["order-1"], outcome: "dropped" },
      { type: "TAKE_CONTROL", by: { behaviour: "morale" } },
      { type: "BEHAVIOUR", runs: true },
      { type: "FADE", ticks: 30 },
    ],
  );

const subFormation = (): PathOptions =>
  samples<charts.SubFormationInput, charts.SubFormationEvent>(
    { id: "pikes", shape: "line", files: null, firstFiles: null, spacing: null },
    [
      { type: "RESHAPE", shape: "column" },
      { type: "NARROW", files: 2 },
      { type: "GO", destination: { to: AHEAD, facing: NORTH, speed: 3, gait: "march" } },
      { type: "FACE", facing: NORTH },
    ],
  );

const formation = (): PathOptions =>
  samples<charts.FormationInput, charts.FormationEvent>({ id: "blue:0", side: "blue", index: 0 }, [
    { type: "SQUAD_JOINED", owner: null },
    { type: "SQUAD_JOINED", owner: "ann" },
    { type: "SQUAD_LEFT", owner: null },
    { type: "APPOINT", unit: "bo" },
  ]);

const peer = (): PathOptions =>
  samples<charts.PeerInput, charts.PeerEvent>(
    { id: "ann", side: "blue", arrival: 1, troop: null, definition: null, graceTicks: 60, takeoverTicks: 60 },
    [
      { type: "EMBODY", unit: "unit-1" },
      { type: "CHANGE_SIDE", side: "red", arrival: 2 },
    ],
  );

const battle = (): PathOptions =>
  samples<charts.BattleInput, charts.BattleChartEvent>(
    {
      hasLobby: true,
      match: {
        rounds: 1,
        deployment: 60,
        fight: 600,
        capture: 60,
        lastFlag: 300,
        flags: [AHEAD],
        moraleRate: 0.001,
      },
    },
    [
      { type: "FLAG_HELD", flag: 0, side: "attacker" },
      { type: "ROUND_OVER", by: "wipeOut", survivors: { attacker: 1, defender: 0 } },
    ],
  );

/** What the built-in behaviours hear, each event with the view of a real squad. */
function behaviour(machine: AnyStateMachine): PathOptions {
  const scene = createBattle();
  scene.createSquad({ side: "blue", at: { x: 0, y: 0 }, size: 1 });
  const [view] = scene.squads();
  const [last] = scene.units();
  scene.stop();
  const enemyAt = (distance: number): object => ({
    enemy: { id: "raiders", centre: { x: 0, y: distance }, distance },
  });
  const fields: Partial<Record<string, object[]>> = {
    "enemy.near": [10, 25, 50].map(enemyAt),
    "unit.died": [{ unit: last.id, by: null, last }],
    "morale.change": [{ by: -0.3 }, { by: 0.3 }],
  };
  return {
    input: {},
    events: machine.events.flatMap((type) =>
      (fields[type] ?? [{ own: true }]).map((more) => ({ type, view, ...more })),
    ),
    remember: ({ missed }: { missed?: number }) => missed,
  };
}

/** An input for a built-in chart, and the events of it that carry data. Undefined for any other chart. */
export function samplesOf(machine: AnyStateMachine): PathOptions | undefined {
  const known: [AnyStateMachine, (machine: AnyStateMachine) => PathOptions][] = [
    [charts.squadMachine, squad],
    [charts.subFormationMachine, subFormation],
    [charts.formationMachine, formation],
    [charts.peerMachine, peer],
    [charts.battleMachine, battle],
  ];
  for (const chart of builtInBehaviours.values()) known.push([chart, behaviour]);
  // `provide` makes a machine with the same configuration.
  return known.find(([chart]) => chart.config === machine.config)?.[1](machine);
}
