import type { Needs } from "../../actors/world.ts";
import { assertDefined } from "../../model/assert.ts";
import { retryTicks, type Placement } from "../../model/enlisted.ts";
import { quote } from "../../model/text.ts";
import type { Channel } from "../../streams/event-queue.ts";
import {
  retryAttempts,
  type Attempt,
  type RetryOptions,
  type RetryWindow,
} from "../../streams/retry-window.ts";
import { ArmyCache } from "./army-cache.ts";
import type { Enlistment, Enlistments } from "./enlistment.ts";
import { tryPlacing, type PlacingDeps } from "./placing.ts";
import { commands } from "./rules.ts";

/** Work is counted in members moved. Once a tick has had its share, further attempts in it wait their turn. */
const WORK_PER_TICK = 64;
const WORK_PER_PLAYER = 16;

/** Up to this many players cost too little to be kept waiting. */
const FEW_PLAYERS = 20;

const OUTCOMES: Record<Placement["outcome"], string> = {
  teleported: "was teleported",
  alreadyThere: "stayed in place",
  expired: "was not placed",
  naval: "stayed aboard",
};

const describe = (peer: string, { outcome, attempts, reason }: Placement): string =>
  `${quote(peer)} ${OUTCOMES[outcome]} after ${attempts} ${attempts === 1 ? "attempt" : "attempts"}: ${reason}`;

/** Runs a retry window for each player, for just as long as their chart is in `placing`. */
export class RetryWindows {
  private readonly windows = new Map<string, RetryWindow>();
  private readonly ticks: Channel<number>;
  private readonly start: (window: RetryWindow) => void;
  /** These last for one tick. */
  private armies: ArmyCache | undefined;
  private work = 0;

  constructor(
    private readonly deps: PlacingDeps & Needs<"queue" | "publish" | "outbox" | "clock">,
    private readonly enlistments: Enlistments,
  ) {
    const { queue, settings } = deps;
    const terms: RetryOptions = {
      ticks: retryTicks(settings),
      isOpen: (window) => this.windows.get(window.peer) === window,
      hasTime: () => enlistments.size <= FEW_PLAYERS || this.work < WORK_PER_TICK,
    };
    this.ticks = queue.channel();
    this.start = queue.connect(
      (attempt: Attempt) => this.attempt(attempt),
      retryAttempts(this.ticks.stream$, terms),
    );
  }

  open(window: RetryWindow): void {
    this.windows.set(window.peer, window);
    this.start(window);
  }

  close(peer: string): void {
    const { peers, log, publish } = this.deps;
    const { attempts } = assertDefined(this.windows.get(peer), "a retry window");
    this.windows.delete(peer);
    const reason = peers.get(peer) ? "they fell" : "they left";
    const placement = (this.enlistmentOf(peer).placement ??= { attempts, outcome: "expired", reason });
    log[placement.outcome === "expired" ? "warning" : "info"]("Spawn", describe(peer, placement));
    publish({ type: "peer.placed", peer, ...structuredClone(placement) });
  }

  tick(tick: number): void {
    this.armies = undefined;
    this.work = 0;
    this.ticks.post(tick);
  }

  explain(peer: string): string {
    const placement = this.enlistments.get(peer)?.placement;
    if (placement) return `${describe(peer, placement)}.`;
    const made = `${this.windows.get(peer)?.attempts ?? 0} of ${retryTicks(this.deps.settings)} attempts made`;
    return `${quote(peer)} waits for a formation to finish spawning: ${made}.`;
  }

  save(): RetryWindow[] {
    return [...this.windows.values()];
  }

  restore(saved: RetryWindow[]): void {
    for (const window of saved) this.open(window);
  }

  private enlistmentOf(peer: string): Enlistment {
    return assertDefined(this.enlistments.get(peer), "an enlistment");
  }

  private attempt({ window, attempt, isLast }: Attempt): void {
    const { deps, enlistments } = this;
    const { peer } = window;
    deps.outbox.retryWindows.post({ tick: deps.clock.ticks, peer, attempt });
    const enlistment = this.enlistmentOf(peer);
    const ending = tryPlacing(deps, (this.armies ??= new ArmyCache(deps, enlistments)), enlistment, isLast);
    if (!ending) return;
    this.work += WORK_PER_PLAYER + enlistment.party.length;
    enlistment.placement = { attempts: attempt, ...ending };
    deps.peers.send(peer, {
      type: commands(deps.settings.enlisted, enlistment.tier) ? "TAKE_COMMAND" : "FALL_IN",
    });
  }
}
