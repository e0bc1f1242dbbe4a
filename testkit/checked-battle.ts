import { toObserver, type InspectionEvent } from "xstate";
import {
  createBattle,
  InputError,
  restoreBattle,
  type Battle,
  type BattleConfig,
  type Driver,
  type Registry,
  type Reply,
  type Request,
  type Result,
} from "../index.ts";
import { quote } from "../model/text.ts";
import { innerRequestIn, missedOutput } from "./inner-requests.ts";
import { invariants as builtIn, NOTHING_THROWS } from "./invariants/index.ts";
import { viewsOf, Violation } from "./invariant.ts";
import type { Cause, Check, DriverCall, Invariant, BattleOutput, BattleViews } from "./invariant.ts";
import { silenceErrors } from "./silence-errors.ts";

/** A battle's configuration. Where drivers keep state, give a function, so that a restored copy has its own. */
export type RefereeConfig = Omit<BattleConfig, "registry"> & { registry?: Registry | (() => Registry) };

/** A request that was made, and its answer. */
export type Entry = { tick: number; request: Request; result?: Result };

const noOutput = (): BattleOutput => ({
  events: [],
  orders: [],
  attempts: [],
  driverCalls: [],
  innerRequests: [],
});

/** Runs one battle, checks every invariant after each request and tick, and throws a `Violation` at the first fault. */
export class Referee {
  /** To read. Make requests and ticks through the referee. */
  readonly battle: Battle;
  /** Every request so far. */
  readonly timeline: Entry[] = [];
  /** The tick of the latest restore. */
  restoredAt: number | undefined;
  /** The views as they are now. */
  views: BattleViews;
  /** What the latest request or tick brought. */
  latest = noOutput();
  private output = noOutput();
  private knownHash: string | undefined;
  private readonly registry: Registry | undefined;
  private readonly checks: [name: string, check: Check][];

  constructor(
    private readonly config: RefereeConfig = {},
    invariants: readonly Invariant[] = builtIn,
  ) {
    const registry = (this.registry = withDriverSpy(this.newRegistry(), (call) =>
      this.output.driverCalls.push(call),
    ));
    const observer = toObserver(config.inspect);
    const inspect = (event: InspectionEvent): unknown => {
      const request = innerRequestIn(event);
      if (request) this.output.innerRequests.push(request);
      return observer.next?.(event);
    };
    const battle = (this.battle = createBattle({ ...config, registry, inspect }));
    Object.assign(this.output, missedOutput(battle));
    battle.events$.subscribe((event) => this.output.events.push(event));
    silenceErrors(battle);
    battle.orders$.subscribe((order) => this.output.orders.push(order));
    battle.retryWindows$.subscribe((attempt) => this.output.attempts.push(attempt));
    this.views = viewsOf(battle);
    this.checks = invariants.map((it) => [it.name, "check" in it ? it.check : it.watch()]);
  }

  /** Makes a request. A refusal is no fault. */
  request<Given extends Request>(request: Given): Reply<Given["type"]> {
    const entry: Entry = { tick: this.battle.ticks, request };
    this.timeline.push(entry);
    this.runAndCheck(() => {
      const hashBefore = this.hash();
      entry.result = this.battle.request(request);
      return { type: "request", request, result: entry.result, hashBefore };
    });
    return entry.result as Reply<Given["type"]>;
  }

  /** Runs `count` ticks. */
  tick(count = 1): void {
    for (let done = 0; done < count; done++) this.runAndCheck(() => (this.battle.tick(), { type: "tick" }));
  }

  /** Restores a copy from a snapshot. Until the next restore it gets the same requests, and must answer alike. */
  restore(): void {
    this.restoredAt = this.battle.ticks;
    const options = { terrain: this.config.terrain, registry: this.newRegistry() };
    this.runAndCheck(() => ({ type: "restore", copy: restoreBattle(this.battle.snapshot(), options) }));
  }

  /** Makes the last checks, and stops the battle. */
  stop(): void {
    this.runAndCheck(() => ({ type: "end" }));
    this.runAndCheck(() => (this.battle.stop(), { type: "stop" }));
  }

  private readonly hash = (): string => (this.knownHash ??= this.battle.hash());

  private newRegistry(): Registry | undefined {
    const { registry } = this.config;
    return typeof registry === "function" ? registry() : registry;
  }

  private runAndCheck(act: () => Cause): void {
    const { battle, registry, hash, views: before } = this;
    let checking = NOTHING_THROWS.name;
    let fault: ReturnType<Check>;
    try {
      const cause = act();
      this.knownHash = undefined;
      if (cause.type !== "stop") this.views = viewsOf(battle);
      const { state, units, squads, formations, peers } = this.views;
      const { events, orders, attempts, driverCalls, innerRequests } = (this.latest = this.output);
      this.output = noOutput();
      // Written out, since spreading costs more than most checks.
      // prettier-ignore
      const now = { state, units, squads, formations, peers, events, orders, attempts, driverCalls, innerRequests, battle, registry, cause, before, hash };
      for (const [name, check] of this.checks) {
        checking = name;
        fault = check(now);
        if (fault && isAssertion(fault)) fault = undefined;
        if (fault || fault === "") break;
      }
    } catch (cause) {
      throw new Violation(checking, battle.ticks, String(cause), { cause });
    }
    if (typeof fault === "string") throw new Violation(checking, battle.ticks, fault);
    if (fault) throw badCheckResult(checking, fault);
  }
}

/** What Chai's or Vitest's `expect` returns when it passes, as in `check: () => expect(a).toBe(b)`. */
const isAssertion = (result: unknown): boolean => typeof Object(result).assert === "function";

/** The error for a check whose result could mean either that it holds or that it does not. */
function badCheckResult(invariant: string, result: unknown): InputError {
  const refusal = (what: string, fix: string): InputError =>
    new InputError(`The check of the invariant ${quote(invariant)} returned ${what}: ${fix}`);
  const fix = "return what is wrong as text, and nothing or false when all is well";
  if (result instanceof Promise) {
    // Its rejection would otherwise end the process before this error is told.
    result.catch(() => undefined);
    return refusal("a promise", `it must not be async; ${fix}`);
  }
  if (Array.isArray(result)) return refusal("a list", `join it, or take its first item; ${fix}`);
  return refusal(result === true ? "true" : `a value of type ${typeof result}`, fix);
}

/** The registry, with drivers that also tell `onCall` of each acquire and release. */
function withDriverSpy(
  registry: Registry | undefined,
  onCall: (call: DriverCall) => void,
): Registry | undefined {
  if (!registry?.drivers) return registry;
  const drivers = Object.entries(registry.drivers).map(([name, driver]): [string, Driver] => {
    const relay = (call: DriverCall["call"]) => (unit: string, squad: string) => {
      onCall({ call, driver: name, unit, squad });
      return driver[call]?.(unit, squad);
    };
    // One with no `apply` is left for the battle to refuse.
    if (typeof driver?.apply !== "function") return [name, driver];
    return [name, { acquire: relay("acquire"), release: relay("release"), apply: driver.apply.bind(driver) }];
  });
  return { ...registry, drivers: Object.fromEntries(drivers) };
}
