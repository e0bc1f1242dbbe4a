import { disbandSquad, removeUnits } from "../../actors/squad/departures.ts";
import type { Feature } from "../../actors/feature.ts";
import { cancelSpawns } from "../../actors/squad/spawning.ts";
import { BATTLE, type World } from "../../actors/world.ts";
import { liveRows, recordAt } from "../../field/units/unit-table.ts";
import { SIDES, type BySide, type RoundEnd, type Side } from "../../model/captain.ts";
import { leaderOf, scoreOf } from "../../rules/score.ts";
import { callUp } from "./admission.ts";
import { enlistAiCaptains, type AiCaptains } from "./ai-captains.ts";
import { captainsOf } from "./places.ts";

const HOW: Record<RoundEnd, string> = { wipeOut: "by a wipe-out", morale: "on morale", time: "on time" };

export function survivorsOf({ field }: World): BySide {
  const count = (side: Side): number => field.records.filter((record) => record?.side === side).length;
  return { attacker: count("attacker"), defender: count("defender") };
}

/** Whether a side has nobody on the field, and nobody still to come. */
function isWipedOut({ field, spawns }: World, side: Side): boolean {
  for (const anchor of field.anchors.values())
    if (anchor.side === side && anchor.rows.length > 0) return false;
  return (
    !field.records.some((record) => record?.side === side) &&
    !spawns.entries.some(({ record }) => record.side === side)
  );
}

/** Takes the last round's troops away. Their captains keep their places. */
function clearField(world: World): void {
  for (const side of SIDES)
    for (const captain of captainsOf(world, side)) world.peers.send(captain, { type: "STAND_DOWN" });
  cancelSpawns(world, () => true);
  for (const squad of world.squads.ids()) disbandSquad(world, squad);
  removeUnits(
    world,
    liveRows(world.field).map((row) => recordAt(world.field, row).id),
    "dismissed",
  );
}

/** Readies the field and the places for each round, tells the battle's chart of a wipe-out, and reports results. */
export function roundsPart(world: World, ai: AiCaptains): Feature {
  const { battle, publish } = world;
  const end = (by: RoundEnd): void =>
    battle.send(BATTLE, { type: "ROUND_OVER", by, survivors: survivorsOf(world) });
  const endIfWipedOut = (sides: readonly Side[]): void => {
    if (battle.of(BATTLE).matches("fighting") && sides.some((side) => isWipedOut(world, side)))
      end("wipeOut");
  };

  battle.on("spawnPhaseBegan", () => {
    const { round } = battle.of(BATTLE).context;
    if (round > 1) clearField(world);
    for (const side of SIDES) {
      callUp(world, side);
      if (world.settings.captain.aiCaptains) enlistAiCaptains(world, ai, side);
    }
    publish({ type: "round.began", round });
  });
  battle.on("fightBegan", () => endIfWipedOut(SIDES));
  world.sequence.listen(world.signals.removed.stream$, ({ record }) =>
    endIfWipedOut(SIDES.filter((side) => side === record.side)),
  );
  // A side can also empty by its last squad going over to the enemy, or its last wave finding no room.
  world.sequence.listen(world.signals.ticks.stream$, (tick) => {
    if (tick % world.settings.tickRate === 0 && battle.of(BATTLE).context.match) endIfWipedOut(SIDES);
  });
  battle.on("roundCalled", (_, { by }) => end(by));

  battle.on("roundEnded", (_, { result }) => {
    const { round, winner, by } = result;
    publish({ type: "round.ended", ...structuredClone(result) });
    const outcome = winner ? `goes to the ${winner} side, ${HOW[by]}` : "is drawn";
    publish({ type: "chat", to: null, message: `Round ${round} ${outcome}.` });
  });
  battle.on("matchEnded", () => {
    const score = scoreOf(battle.of(BATTLE).context.results);
    publish({ type: "match.ended", winner: leaderOf(score), score });
  });
  return { name: "rounds" };
}
