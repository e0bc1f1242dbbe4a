import type { Feature } from "../../actors/feature.ts";
import type { World } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { Placement } from "../../model/enlisted.ts";
import { assertDefined } from "../../model/assert.ts";
import { quote } from "../../model/text.ts";
import { commands } from "./rules.ts";
import { retryAttempts, type RetryWindow } from "../../streams/retry-window.ts";
import type { Enlistments } from "./enlistment.ts";
import { callInStrays, receive, sendOn, tryPlacing } from "./placing.ts";
import { ArmyCache } from "./army-cache.ts";

const PLACING = { present: { standing: "placing" } } as const;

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
export function windowsPart(world: World, enlistments: Enlistments): Feature {
  const { peers, sequence, signals, settings } = world;
  const windows = new Map<string, RetryWindow>();
  const opened = sequence.channel<RetryWindow>();
  const open = (window: RetryWindow): void => {
    windows.set(window.peer, window);
    opened.post(window);
  };

  sequence.listen(signals.spawned.stream$, (spawns) => {
    receive(world, enlistments, spawns);
    for (const { record } of spawns) if (record.peer !== null) peers.send(record.peer, { type: "PLACE" });
  });

  world.squads.on("activated", (squad) => callInStrays(world, enlistments, squad));
  world.squads.on("orderEnded", (squad, { given: { order, source }, outcome }) => {
    if (outcome === "done" && source === "ai" && order.type === "move")
      sendOn(world, new ArmyCache(world, enlistments), squad, order.to);
  });

  peers.mirror((peer, after) => {
    const window = windows.get(peer);
    if (after.matches(PLACING)) return window ?? open({ peer, attempts: 0 });
    if (!window) return;
    windows.delete(peer);
    const placement = (assertDefined(enlistments.get(peer), "an enlistment").placement ??= {
      attempts: window.attempts,
      outcome: "expired",
      reason: after.status === "done" ? "they left" : "they fell",
    });
    world.log[placement.outcome === "expired" ? "warning" : "info"]("Spawn", describe(peer, placement));
    world.publish({
      type: "peer.placed",
      peer,
      ...placement,
      ...(placement.to && { to: { ...placement.to } }),
    });
  });

  // Attempts come after the field's step, so that a player is still on the spot when the host hears of it.
  const isOpen = (window: RetryWindow): boolean => windows.get(window.peer) === window;
  const attempts$ = retryAttempts(opened.stream$, signals.moved.stream$, isOpen, settings.enlisted.attempts);
  let armies: ArmyCache | undefined;
  let work = 0;
  sequence.listen(signals.ticks.stream$, () => ([armies, work] = [undefined, 0]));
  sequence.listen(attempts$, ({ window, attempt, isLast }) => {
    const { peer } = window;
    window.attempts = attempt;
    world.outbox.retryWindows.post({ tick: world.clock.ticks, peer, attempt });
    const enlistment = assertDefined(enlistments.get(peer), "an enlistment");
    if (enlistments.size > FEW_PLAYERS && work >= WORK_PER_TICK && !isLast) return;
    const ending = tryPlacing(world, (armies ??= new ArmyCache(world, enlistments)), enlistment, isLast);
    if (!ending) return;
    work += WORK_PER_PLAYER + enlistment.party.length;
    enlistment.placement = { attempts: attempt, ...ending };
    peers.send(peer, { type: commands(settings.enlisted, enlistment.tier) ? "TAKE_COMMAND" : "FALL_IN" });
  });

  return {
    name: "retryWindows",
    save: () => [...windows.values()],
    restore: (saved: RetryWindow[]) => saved.forEach(open),
    explain(unit) {
      const peer = recordOf(world.field, unit)?.peer;
      if (peer == null) return [];
      const placement = enlistments.get(peer)?.placement;
      if (placement) return [`${describe(peer, placement)}.`];
      const made = `${windows.get(peer)?.attempts ?? 0} of ${settings.enlisted.attempts} attempts made`;
      return [`${quote(peer)} waits for a formation to finish spawning: ${made}.`];
    },
  };
}
