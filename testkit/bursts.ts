import fc, { type Arbitrary } from "fast-check";
import type { Order, Request } from "../index.ts";
import { pickOf } from "./id-picks.ts";
import type { requestArbitraries } from "./requests.ts";
import { between, fields, listOf, side, weighted } from "./values.ts";

/** One of several steps in a row that concern the same player or squad. */
export type BurstStep = { request: Request } | { ticks: number } | { seconds: number };

/** The longest grace that generated settings have. */
export const MOST_GRACE_SECONDS = 4;

/** Enough deaths to wipe out most players of a small battle. */
const DEATHS = 8;

/** One player who comes and goes several times in a row, under one id, and is sometimes wiped out on the way. */
export function anyChurn(join: Arbitrary<Request & { type: "join" }>): Arbitrary<BurstStep[]> {
  const ofPlayer = (nth: number): Arbitrary<BurstStep[]> => {
    const peer = pickOf("joined", nth);
    const leave: BurstStep = { request: { type: "leave", peer } };
    const disconnect: BurstStep = { request: { type: "disconnect", peer } };
    const kill: BurstStep = { request: { type: "kill", unit: pickOf("troopOfJoined", nth) } };
    const rejoin = join.map((request): BurstStep => ({ request: { ...request, peer } }));
    const pause = between(1, 3).map((ticks): BurstStep => ({ ticks }));
    const steps = (...list: (BurstStep | Arbitrary<BurstStep>)[]): Arbitrary<BurstStep[]> =>
      fc.tuple(...list.map((step) => (step instanceof fc.Arbitrary ? step : fc.constant(step))));
    const turn = weighted<BurstStep[]>(
      [3, steps(leave, rejoin)],
      [2, steps(leave, pause, rejoin)],
      [3, side.map((to) => [{ request: { type: "changeSide", peer, side: to } }])],
      [1, steps(disconnect, { request: { type: "reconnect", peer } })],
      [1, steps(disconnect, { seconds: MOST_GRACE_SECONDS }, pause, rejoin)],
      [1, steps(...Array<BurstStep>(DEATHS).fill(kill), leave, rejoin)],
      [2, steps(pause)],
    );
    return listOf(turn, 2, 5).map((turns) => turns.flat());
  };
  return fc.oneof(...[0, 1, 2].map(ofPlayer));
}

/** One squad for which the host, its owner, a task, a behaviour and the team AI all compete. */
export function anyChangesOfCommand(
  { assignTask, setBehaviour, addBehaviour, signal, setOwner }: ReturnType<typeof requestArbitraries>,
  move: Arbitrary<Order>,
): Arbitrary<BurstStep[]> {
  const order = weighted<Order>(
    [3, fc.constant({ type: "stop" })],
    [3, fc.boolean().map((on) => ({ type: "delegate", on }))],
    [1, move],
  );
  const ofSquad = (nth: number): Arbitrary<BurstStep[]> => {
    const squad = pickOf("squad", nth);
    const request = weighted<Request>(
      [5, order.map((it) => ({ type: "command", squad, order: it }))],
      [2, order.map((it) => ({ type: "order", peer: pickOf("owner", nth), order: it }))],
      [3, assignTask.map(({ type, task: { side, goal } }) => ({ type, task: { side, goal, count: 3 } }))],
      [2, fc.oneof(addBehaviour, signal).map((it) => ({ ...it, squad }))],
      [1, fc.oneof(setBehaviour, setOwner).map((it) => ({ ...it, squad }))],
    );
    return listOf(weighted<BurstStep>([3, fields({ request })], [1, fields({ ticks: between(1, 8) })]), 3, 8);
  };
  return fc.oneof(...[0, 1, 2].map(ofSquad));
}

/** One squad that is given morale, routs in the middle of its orders, is given more, and may rally. */
export function anyRout({ command, signal }: ReturnType<typeof requestArbitraries>): Arbitrary<BurstStep[]> {
  const ofSquad = (nth: number): Arbitrary<BurstStep[]> => {
    const squad = pickOf("squad", nth);
    const send = (type: string): BurstStep => ({ request: { type: "signal", squad, event: { type } } });
    const meddling = listOf(
      weighted<BurstStep>(
        [3, command.map(({ type, order }) => ({ request: { type, squad, order } }))],
        [2, fc.constant({ request: { type: "kill", unit: pickOf("unit", nth) } })],
        [1, signal.map((it) => ({ request: { ...it, squad } }))],
        [1, fields({ seconds: between(1, 3) })],
      ),
      0,
      3,
    );
    const start: BurstStep = { request: { type: "addBehaviour", squad, behaviour: "morale" } };
    return fc
      .tuple(meddling, meddling, fc.constantFrom([], [send("morale.rally"), { seconds: 3 }]))
      .map(([before, during, after]) => [start, ...before, send("morale.rout"), ...during, ...after]);
  };
  return fc.oneof(...[0, 1, 2].map(ofSquad));
}
