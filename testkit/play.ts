import { InputError, type Request } from "../index.ts";
import type { ChartCoverage } from "./coverage.ts";
import { addFaultyListeners } from "./faulty-listeners.ts";
import { terrainOf } from "./maps.ts";
import { invariants } from "./invariants/index.ts";
import { Violation } from "./invariant.ts";
import { stepOf } from "./mover.ts";
import { aim } from "./id-picks.ts";
import { Referee } from "./checked-battle.ts";
import { withRejections } from "./rejections.ts";
import { settle } from "./settle.ts";
import type { Trial, TrialOptions, TrialStep } from "./random-battle.ts";
import faultyRegistry from "./faulty-registry.ts";

/** How a trial went. `steps` are those that were taken, with ids in place of picks. */
export type Played = { referee: Referee; steps: TrialStep[]; violation?: Violation };

/** Plays a trial with every invariant, then stops its faults and waits for all to settle. */
export function playTrial(trial: Trial, options: TrialOptions = {}, coverage?: ChartCoverage): Played {
  return withRejections((last) =>
    play(trial, { ...options, invariants: [...(options.invariants ?? []), last] }, coverage),
  );
}

function play(trial: Trial, options: TrialOptions, coverage?: ChartCoverage): Played {
  const { registry = faultyRegistry, terrain = trial.ground && terrainOf(trial.ground) } = options;
  const referee = new Referee(
    {
      ...trial.settings,
      ...options.settings,
      terrain: terrain ?? undefined,
      registry,
      inspect: coverage?.inspect,
    },
    [...invariants, ...(options.invariants ?? [])],
  );
  if (trial.listeners) addFaultyListeners(referee.battle, trial.listeners);
  const steps: TrialStep[] = [];
  try {
    for (const request of options.opening ?? []) open(referee, request);
    for (const step of trial.steps) takeStep(referee, step, steps);
    settle(referee, () => tick(referee));
    referee.stop();
    return { referee, steps };
  } catch (violation) {
    if (!(violation instanceof Violation)) throw violation;
    return { referee, steps, violation };
  }
}

function open(referee: Referee, request: Request): void {
  const result = referee.request(request);
  if (!result.ok) throw new InputError(`opening: ${request.type} was refused: ${result.message}`);
}

/** Takes a step, and notes it in `taken` before it can fail. */
export function takeStep(referee: Referee, step: TrialStep, taken: TrialStep[] = []): void {
  if ("request" in step) {
    const request = aim(step.request, referee);
    taken.push({ ...step, request });
    for (let made = 0; made < (step.times ?? 1); made++) referee.request(request);
  } else if ("ticks" in step) {
    const waited = { ticks: 0 };
    taken.push(waited);
    while (waited.ticks < step.ticks) {
      waited.ticks++;
      tick(referee);
      if (step.untilNews && referee.latest.events.length > 0) break;
    }
  } else {
    taken.push(step);
    referee.restore();
  }
}

/** One tick. With external movement, the units are first moved as a host would move them. */
function tick(referee: Referee): void {
  const { settings, bulk } = referee.battle;
  const { units, squads } = referee.views;
  if (settings.movement === "external" && [...units.values()].some(({ intent }) => intent?.shouldMove)) {
    const moved = bulk.roster().ids.map((id) => {
      const unit = units.get(id ?? "");
      if (!unit?.intent || squads.get(unit.squad ?? "")?.driver !== undefined) return unit?.position;
      return stepOf(unit.position, unit.intent, 1 / settings.tickRate);
    });
    referee.request({
      type: "setPositions",
      x: moved.map((at) => at?.x ?? 0),
      y: moved.map((at) => at?.y ?? 0),
    });
  }
  referee.tick();
}
