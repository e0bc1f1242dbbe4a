import { join } from "node:path";
import type { Battle, BattleOptions, Request } from "../../index.ts";
import type { BattleRoomOptions, Log } from "../colyseus/index.ts";
import type { Enlistment } from "../colyseus/room-options.ts";
import {
  advance,
  playSteps,
  recordToFile,
  type LoadedScenario,
  type Step,
  type Surprise,
} from "../node/index.ts";

/** The room starts the battle, and people take the parts of the scenario's peers. */
const isForPeople = ({ request, each }: Step): boolean =>
  request.type === "start" || each === "captain" || "peer" in request;

/** The tier, gear and party of the scenario's highest-ranking player. Companions get ids of their own. */
function enlistmentOf({ timeline }: LoadedScenario, side: string): Enlistment | undefined {
  const [senior] = timeline
    .map(({ request }) => request as Request)
    .filter((request) => request.type === "join")
    .sort((one, other) => (other.tier ?? 1) - (one.tier ?? 1));
  if (!senior) return undefined;
  const { tier, gear, retinue, companions } = senior;
  const at = senior.side === side ? senior.at : undefined;
  return { at, tier, gear, retinue, companions: companions?.map(({ stayBack }) => ({ stayBack })) };
}

/** Open mode deals nobody troops, so each of a side's players gets the squads that have no owner. */
function dealFreeSquads(battle: Battle): void {
  battle.requests$.subscribe(({ request }) => {
    if (request.type !== "join" && request.type !== "changeSide") return;
    for (const { id } of battle.squads({ side: request.side, owner: null }))
      battle.setOwner(id, request.peer);
  });
}

/** A room that plays a scenario's settings, map and the host's part of its timeline. */
export function scenarioRoom(
  loaded: LoadedScenario,
  { registry, terrain = loaded.terrain }: BattleOptions,
  { ai: aiCaptains, record }: { ai: boolean; record?: string },
  log: Log,
): BattleRoomOptions {
  const { settings } = loaded;
  const scenario = { ...loaded, timeline: loaded.timeline.filter((step) => !isForPeople(step)) };
  const captain = settings.mode === "captain" ? { ...settings.captain, aiCaptains } : settings.captain;
  const report = (surprises: Surprise[]): void =>
    surprises.forEach(({ message }) => log.warn({ scenario: loaded.file }, message));
  return {
    battle: { ...settings, captain, terrain, registry },
    seats: settings.mode === "captain" ? Math.max(64, 2 * captain.teamCap + 24) : undefined,
    enlist: ({ side }) => (settings.mode === "enlisted" ? enlistmentOf(loaded, side) : undefined),
    step: (battle) => report(advance(scenario, battle)),
    onBattle(battle, { room, match, resumed }) {
      battle.on("log", ({ level, channel, message, tick }) => {
        if (level !== "info") log[level === "error" ? "error" : "warn"]({ room, channel, tick }, message);
      });
      battle.on("match.ended", ({ winner, score, tick }) =>
        log.info({ room, winner, score, tick }, "match ended"),
      );
      if (settings.mode === "open") dealFreeSquads(battle);
      // A battle that is resumed starts a file of its own, which begins at its checkpoint.
      const file = `${room}-${match}${resumed ? `-from-${battle.ticks}` : ""}.replay`;
      if (record !== undefined) recordToFile(battle, join(record, file));
      if (!resumed) report(playSteps(scenario, battle));
    },
  };
}
