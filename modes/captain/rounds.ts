import type { Runtime } from "../../actors/runtime/runtime.ts";
import type { Needs } from "../../actors/world.ts";
import type { Field } from "../../field/field.ts";
import { SIDES, type BySide, type RoundEnd, type RoundResult, type Side } from "../../model/captain.ts";
import { captainsOf } from "./places.ts";

type Deps = Needs<"field" | "battle" | "peers" | "squads" | "spawner" | "departures">;

const HOW: Record<RoundEnd, string> = { wipeOut: "by a wipe-out", morale: "on morale", time: "on time" };

export function survivorsOf(field: Field): BySide {
  const count = (side: Side): number => field.records.filter((record) => record?.side === side).length;
  return { attacker: count("attacker"), defender: count("defender") };
}

/** Whether a side has nobody on the field, and nobody still to come. */
function isWipedOut({ field, spawner }: Deps, side: Side): boolean {
  for (const anchor of field.anchors.values())
    if (anchor.side === side && anchor.rows.length > 0) return false;
  return (
    !field.records.some((record) => record?.side === side) &&
    !spawner.queue.entries.some(({ record }) => record.side === side)
  );
}

/** Takes the last round's troops away. Their captains keep their places. */
export function clearField(deps: Deps): void {
  for (const side of SIDES)
    for (const captain of captainsOf(deps.peers, side)) deps.peers.send(captain, { type: "STAND_DOWN" });
  deps.spawner.cancel(() => true);
  for (const squad of deps.squads.ids()) deps.departures.disband(squad);
  const undealt = deps.field.records.flatMap((record) => record?.id ?? []);
  deps.departures.removeUnits(undealt, "dismissed");
}

export const endRound = ({ battle, field }: Deps, by: RoundEnd): void =>
  battle.tell({ type: "ROUND_OVER", by, survivors: survivorsOf(field) });

export function endIfWipedOut(deps: Deps, sides: readonly Side[] = SIDES): void {
  if (deps.battle.state === "fighting" && sides.some((side) => isWipedOut(deps, side)))
    endRound(deps, "wipeOut");
}

export function announceRound(publish: Runtime["publish"], result: RoundResult): void {
  const { round, winner, by } = result;
  publish({ type: "round.ended", ...structuredClone(result) });
  const outcome = winner ? `goes to the ${winner} side, ${HOW[by]}` : "is drawn";
  publish({ type: "chat", to: null, message: `Round ${round} ${outcome}.` });
}
