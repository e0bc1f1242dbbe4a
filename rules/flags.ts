import type { Side } from "../model/captain.ts";
import { clamp, distance, mean, type Vec } from "../model/vec.ts";

/** `taking` is the side that holds a flag which it does not own yet, and the tick at which it will. */
export type Flag = { at: Vec; owner: Side | null; taking: { side: Side; due: number } | null };

/** A round's flags, and the morale that they move. Morale is a line through time, so no tick need touch it. */
export type Contest = {
  flags: Flag[];
  /** Morale a tick, for each flag of lead. */
  rate: number;
  /** Morale as it stood at the tick `since`. */
  morale: number;
  since: number;
};

export const newContest = (flags: readonly Vec[], rate: number): Contest => ({
  flags: flags.map((at) => ({ at, owner: null, taking: null })),
  rate,
  morale: 0,
  since: 0,
});

const slopeOf = ({ flags, rate }: Contest): number =>
  rate *
  flags.reduce((lead, { owner }) => lead + Number(owner === "attacker") - Number(owner === "defender"), 0);

export const moraleAt = (contest: Contest, tick: number): number =>
  clamp(contest.morale + slopeOf(contest) * (tick - contest.since), -1, 1);

/** The contest with morale brought up to a tick, ready for a change of slope. */
const upTo = (contest: Contest, tick: number): Contest => ({
  ...contest,
  morale: moraleAt(contest, tick),
  since: tick,
});

/** The tick at which morale reaches either end, as the flags stand. */
export function moraleBreaksAt(contest: Contest): number | null {
  const slope = slopeOf(contest);
  if (slope === 0) return null;
  return contest.since + Math.ceil((Math.sign(slope) - contest.morale) / slope - 1e-6);
}

/** The tick at which the next flag changes hands, if it is held until then. */
export function nextCaptureAt({ flags }: Contest): number | null {
  const dues = flags.flatMap(({ taking }) => (taking ? [taking.due] : []));
  return dues.length > 0 ? Math.min(...dues) : null;
}

export const withTaker = (contest: Contest, flag: number, taking: Flag["taking"]): Contest => ({
  ...contest,
  flags: contest.flags.with(flag, { ...contest.flags[flag], taking }),
});

/** Gives each flag that has been held for long enough to its taker. */
export const withCaptures = (contest: Contest, tick: number): Contest => ({
  ...upTo(contest, tick),
  flags: contest.flags.map((flag) =>
    flag.taking && flag.taking.due <= tick ? { at: flag.at, owner: flag.taking.side, taking: null } : flag,
  ),
});

/** Keeps only the flag nearest the middle of them all, and doubles the rate. */
export function withLastFlag(contest: Contest, tick: number): Contest {
  const middle = mean(contest.flags.map((flag) => flag.at));
  const flags = contest.flags.toSorted((a, b) => distance(a.at, middle) - distance(b.at, middle)).slice(0, 1);
  return { ...upTo(contest, tick), flags, rate: 2 * contest.rate };
}

/** Stops morale where it stands. */
export const frozen = (contest: Contest, tick: number): Contest => ({
  ...upTo(contest, tick),
  flags: contest.flags.map((flag) => ({ ...flag, taking: null })),
  rate: 0,
});
