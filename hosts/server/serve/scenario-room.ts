import type { Battle, BattleOptions, Request } from "../../../index.ts";
import { isHostMode } from "../../../model/settings.ts";
import { advance, playSteps, type LoadedScenario, type Step, type Surprise } from "../../node/index.ts";
import type { BattleRoomOptions, Log } from "../index.ts";
import type { PlayerEnlistment } from "../room/room-options.ts";
import type { MatchRecorder } from "./match-recorder.ts";

/** The room starts the battle, and people take the parts of the scenario's peers. */
const isPlayerStep = ({ request, each }: Step): boolean =>
  request.type === "start" || each === "captain" || "peer" in request;

/** The tier, gear and party of the scenario's highest-ranking player. Companions get ids of their own. */
function enlistmentOf({ timeline }: LoadedScenario, side: string): PlayerEnlistment | undefined {
  const [highestRanked] = timeline
    .map(({ request }) => request as Request)
    .filter((request) => request.type === "join")
    .sort((one, other) => (other.tier ?? 1) - (one.tier ?? 1));
  if (!highestRanked) return undefined;
  const { tier, gear, retinue, companions } = highestRanked;
  const at = highestRanked.side === side ? highestRanked.at : undefined;
  return { at, tier, gear, retinue, companions: companions?.map(({ stayBack }) => ({ stayBack })) };
}

/** A host's mode may make troops only once players come, so its sides are those that the scenario's peers join. */
function sidesOf({ settings, timeline }: LoadedScenario): string[] | undefined {
  const requests = timeline.map(({ request }) => request as Request);
  const sides = requests.flatMap((request) => (request.type === "join" ? request.side : []));
  return isHostMode(settings.mode) && sides.length > 0 ? [...new Set(sides)] : undefined;
}

/** Open mode gives nobody troops, so a player who joins a side gets the squads that have no owner. */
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
  { ai: aiCaptains, recorder }: { ai: boolean; recorder?: MatchRecorder },
  log: Log,
): BattleRoomOptions {
  const { settings } = loaded;
  const scenario = { ...loaded, timeline: loaded.timeline.filter((step) => !isPlayerStep(step)) };
  const captain = settings.mode === "captain" ? { ...settings.captain, aiCaptains } : settings.captain;
  const report = (surprises: Surprise[]): void =>
    surprises.forEach(({ message }) => log.warn({ scenario: loaded.file }, message));
  return {
    battle: { ...settings, captain, terrain, registry },
    sides: sidesOf(loaded),
    seats: settings.mode === "captain" ? Math.max(64, 2 * captain.teamCap + 24) : undefined,
    enlist: ({ side }) => (settings.mode === "enlisted" ? enlistmentOf(loaded, side) : undefined),
    step: (battle) => report(advance(scenario, battle)),
    onBattle(battle, info) {
      const { room, resumed } = info;
      // The room logs the errors itself.
      battle.on("log", ({ level, channel, message, tick }) => {
        if (level === "warning") log.warn({ room, channel, tick }, message);
      });
      battle.on("match.ended", ({ winner, score, tick }) =>
        log.info({ room, winner, score, tick }, "match ended"),
      );
      if (settings.mode === "open") dealFreeSquads(battle);
      recorder?.record(battle, info);
      if (!resumed) report(playSteps(scenario, battle));
    },
  };
}
