import type { BattleActor } from "../../actors/battle.ts";
import type { Checks } from "../../actors/feature.ts";
import type { Squads } from "../../actors/squad/squads.ts";
import type { Field } from "../../field/field.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { recordAt, rowOf } from "../../field/units/unit-table.ts";
import { wrongState, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { isAfterSpawnPhase } from "./enlistment.ts";

/** Squads whose stay-backs begin to fade in one tick, so that they do not all leave in one either. */
const FADES_PER_TICK = 8;

/** Whether a unit is a companion who is about to leave the field. */
export const staysBack = (squads: Squads, { id, rank, squad }: UnitRecord): boolean =>
  rank === "companion" &&
  squad !== null &&
  squads.of(squad).context.members.some((member) => member.stayBack && member.id === id);

/** Has companions who stay back begin to fade out, once the spawn phase is over. */
export function startFades(squads: Squads, battle: BattleActor, ticks: number): void {
  if (!isAfterSpawnPhase(battle)) return;
  const ready = squads
    .tagged("stayBacksQueued")
    .filter((squad) => !squads.of(squad).matches({ serving: { slots: "waitingForFormation" } }));
  for (const squad of ready.slice(0, FADES_PER_TICK)) squads.send(squad, { type: "FADE", ticks });
}

/** Keeps them from leaving in any other way. */
export function stayBackChecks(field: Field, squads: Squads): Checks {
  const refuseMove = (units: readonly string[]): Refusal | undefined => {
    const unit = units.find((id) => staysBack(squads, recordAt(field, rowOf(field, id))));
    if (unit) return wrongState(`unit ${quote(unit)} is staying back, and will leave the field by itself`);
  };
  const ofUnit = ({ unit }: { unit: string }): Refusal | undefined => refuseMove([unit]);
  return {
    kill: ofUnit,
    damage: ofUnit,
    dismiss: ofUnit,
    transfer: ofUnit,
    detach: ofUnit,
    setRole: ofUnit,
    split: ({ units }) => refuseMove(units),
    merge: ({ from }) => refuseMove(squads.membersOf(from)),
    disband: ({ squad }) => refuseMove(squads.membersOf(squad)),
  };
}
