import type { BattleActor } from "../../actors/battle.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import type { Placement } from "../../model/enlisted.ts";
import type { Vec } from "../../model/vec.ts";

/** The terms on which one player serves. */
export type Enlistment = {
  readonly peer: string;
  readonly side: string;
  tier: number;
  /** Null in a snapshot from before it was kept. */
  readonly gear: { ranged: boolean; mounted: boolean } | null;
  /** The index of the formation that they were assigned to. */
  readonly formation: number;
  /** Where they asked to spawn. */
  readonly at: Vec | null;
  readonly isReinforcement: boolean;
  /** Units, the player's own first. */
  party: readonly string[];
  /** Null until their retry window has ended. */
  placement: Placement | null;
  /** Set once another player has been brought to them since there was no army. */
  isRallyPoint?: true;
};

/** By peer, in the order of joining. */
export type Enlistments = Map<string, Enlistment>;

export const isOfParty = ({ peer, rank }: UnitRecord): boolean =>
  peer !== null || rank === "companion" || rank === "retinue";

/** Whether a player has reached the army. */
export const hasArrived = (enlistment: Enlistment | undefined): boolean =>
  enlistment?.placement?.target !== undefined;

export const isAfterSpawnPhase = ({ state }: BattleActor): boolean =>
  state !== "lobby" && state !== "spawning";
