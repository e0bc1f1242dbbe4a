import { takeUntil, tap } from "rxjs";
import { TestScheduler } from "rxjs/testing";
import { describe, expect, it } from "vitest";
import { retryAttempts, routeOrders, SpawnQueue, spawnTicks } from "../../streams/index.ts";

const marbles = (run) => new TestScheduler((actual, expected) => expect(actual).toEqual(expected)).run(run);
const TICKS = { 1: 1, 2: 2, 3: 3, 4: 4, 5: 5 };

describe("spawnTicks", () => {
  it("lets out so many a tick, by due tick and then in turn, and is silent when nobody is due", () => {
    const [late, a, b, c] = [{ id: "late", due: 4 }, ...["a", "b", "c"].map((id) => ({ id, due: 0 }))];
    const queue = new SpawnQueue();
    queue.add([late, a, b, c]);
    marbles(({ cold, expectObservable }) => {
      const spawned$ = cold("1-2-3-4-5|", TICKS).pipe(spawnTicks(queue, 2));
      expectObservable(spawned$).toBe("x-y---z--|", { x: [a, b], y: [c], z: [late] });
    });
  });

  it("passes an error on, and leaves the rest queued", () => {
    const queue = new SpawnQueue();
    queue.add([{ id: "a", due: 2 }]);
    marbles(({ cold, expectObservable }) =>
      expectObservable(cold("1#", TICKS).pipe(spawnTicks(queue, 1))).toBe("-#"),
    );
    expect(queue.has("a")).toBe(true);
  });
});

describe("routeOrders", () => {
  it("gives an order once to each squad, in turn, with its own target in a group", () => {
    const issued = { id: "order-1", order: { type: "stop" }, peer: null, source: "explicit" };
    const dispatches = {
      a: { issued, squads: ["p"] },
      b: { issued, squads: [] },
      c: { issued, squads: ["p", "q"], groupTargets: ["left", "right"] },
    };
    marbles(({ cold, expectObservable }) =>
      expectObservable(cold("a-b-c----|", dispatches).pipe(routeOrders)).toBe("x---(yz)-|", {
        x: { squad: "p", issued },
        y: { squad: "p", issued: { ...issued, groupTarget: "left" } },
        z: { squad: "q", issued: { ...issued, groupTarget: "right" } },
      }),
    );
  });
});

describe("retryAttempts", () => {
  const windowOf = (peer, ticks = 0) => ({ peer, ticks, attempts: ticks });
  const attempt = (window, count, isLast = false) => ({ window, attempt: count, isLast });

  it("makes one attempt a tick for each window, from its opening to its last tick", () => {
    const [a, b] = [windowOf("ann"), windowOf("bo", 1)];
    marbles(({ hot, expectObservable }) => {
      const attempts$ = hot("-a----b|", { a, b }).pipe(retryAttempts(hot("t-t-t--t-t-t"), { ticks: 2 }));
      expectObservable(attempts$).toBe("--x-y--(z|)", {
        x: attempt(a, 1),
        y: attempt(a, 2, true),
        z: attempt(b, 2, true),
      });
    });
  });

  it("stops listening to ticks once a window is closed", () => {
    const a = windowOf("ann");
    let isOpen = true;
    marbles(({ hot, expectObservable, expectSubscriptions }) => {
      const ticks$ = hot("-t-t-t-t");
      const attempts$ = hot("a", { a }).pipe(
        retryAttempts(ticks$, { ticks: 9, isOpen: () => isOpen }),
        tap(({ attempt }) => (isOpen = attempt < 2)),
        takeUntil(hot("--------x")),
      );
      expectObservable(attempts$).toBe("-x-y----|", { x: attempt(a, 1), y: attempt(a, 2) });
      expectSubscriptions(ticks$.subscriptions).toBe("^----!");
    });
  });

  it("skips ticks that have no time, but never the last", () => {
    const a = windowOf("ann");
    marbles(({ hot, expectObservable }) => {
      const attempts$ = hot("a", { a }).pipe(
        retryAttempts(hot("-t-t-t-t"), { ticks: 3, hasTime: () => false }),
      );
      expectObservable(attempts$).toBe("-----x", { x: attempt(a, 1, true) });
    });
  });
});

it.each([0, 1.5, undefined])("a count of %s is refused at once", (count) => {
  expect(() => spawnTicks(new SpawnQueue(), count)).toThrow(/perTick/);
  expect(() => retryAttempts(null, { ticks: count })).toThrow(/options\.ticks/);
});
