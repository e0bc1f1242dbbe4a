import { dequal } from "dequal";
import { describeDifference } from "../../formats/recording/difference.ts";
import type { Battle, BattleEvent } from "../../index.ts";
import type { Invariant, Moment } from "../invariant.ts";
import { FAULTY_PREFIX } from "../faults.ts";
import { silenceErrors } from "../silence-errors.ts";

export const noErrorLogged: Invariant = {
  name: "no-error-logged",
  about:
    "Nothing is logged as an error, as a throw from the host's driver, score, shape, behaviour, order or mode is.",
  check({ cause, events }) {
    if (cause.type === "request" && cause.request.type === "log") return;
    for (const event of events)
      if (event.type === "log" && event.level === "error" && !event.message.includes(FAULTY_PREFIX))
        return event.message;
  },
};

export const refusalChangesNothing: Invariant = {
  name: "refusal-changes-nothing",
  about: "A refused request leaves the hash as it was.",
  check: ({ cause, hash }) =>
    cause.type === "request" &&
    !cause.result.ok &&
    cause.hashBefore !== hash() &&
    `${cause.request.type} was refused (${cause.result.message}), but changed the hash`,
};

/** Ticks after a restore at which hashes are compared, besides its last moment. Events are compared at all. */
const COMPARED_AFTER = new Set([1, 16]);

type RestoredCopy = { copy: Battle; since: number; events: BattleEvent[] };

/** A copy's drivers acquire their units anew, so what they throw is the copy's own. */
const isShared = (event: BattleEvent): boolean =>
  event.type === "log"
    ? event.level !== "error"
    : !(event.type === "chat" && event.message.includes("[Error]"));

function compareHashes({ copy }: RestoredCopy, { battle, hash }: Moment): string | undefined {
  if (copy.hash() === hash()) return undefined;
  return `has another hash: ${describeDifference(battle.snapshot(), copy.snapshot()) ?? "its snapshot is the same"}`;
}

/** Does to the copy what was done to the original, and says how they differ. */
function repeatOnCopy(restored: RestoredCopy, now: Moment): string | undefined {
  const { copy, since } = restored;
  const { cause } = now;
  if (cause.type === "request") {
    const result = copy.request(cause.request);
    if (!dequal(result, cause.result))
      return `answered ${JSON.stringify(result)}, not ${JSON.stringify(cause.result)}`;
  } else if (cause.type === "tick") copy.tick();
  else return compareHashes(restored, now);

  const [heard, events] = [restored.events.splice(0), now.events].map((list) => list.filter(isShared));
  for (let index = 0; index < Math.max(heard.length, events.length); index++) {
    if (dequal(heard[index], events[index])) continue;
    const [own, original] = [heard, events].map((list) => JSON.stringify(list[index]) ?? "nothing");
    return compareHashes(restored, now) ?? `published ${own}, not ${original}`;
  }
  if (cause.type === "tick" && COMPARED_AFTER.has(copy.ticks - since)) return compareHashes(restored, now);
}

export const restoreAgrees: Invariant = {
  name: "restore-agrees",
  about: "A restored copy has the same hash, now and later, and gives the same answers and events.",
  watch() {
    let restored: RestoredCopy | undefined;
    return (now) => {
      const { cause } = now;
      let fault = restored && repeatOnCopy(restored, now);
      if (!fault && (cause.type === "restore" || cause.type === "end")) {
        restored?.copy.stop();
        restored = undefined;
      }
      if (!fault && cause.type === "restore") {
        const { events, copy } = (restored = {
          copy: cause.copy,
          since: cause.copy.ticks,
          events: [],
        } as RestoredCopy);
        copy.events$.subscribe((event) => events.push(event));
        silenceErrors(copy);
        fault = compareHashes(restored, now);
      }
      return fault && `the copy restored at tick ${restored?.since} ${fault}`;
    };
  },
};
