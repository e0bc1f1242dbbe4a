import type { Json } from "../../model/data.ts";
import type { TroopName } from "../../model/troops.ts";
import type { Vec } from "../../model/vec.ts";

/** A mount is where its rider is, until it is left standing `at` a point. */
export type Mount = { id: string; topSpeed: number; at: Vec | null; sought: boolean };

/** What is known of a unit besides its numbers. `squad`, `formation`, `side` and `role` mirror its squad. */
export type UnitRecord = {
  readonly id: string;
  side: string;
  formation: number;
  squad: string | null;
  role: string;
  troop: TroopName;
  tags: readonly string[];
  peer: string | null;
  /** Top speed on foot, where it is not the usual one. */
  footSpeed: number | null;
  mount: Mount | null;
  /** Where its player has sent it and by which order, or "here" while its squad follows it. */
  steered: (Vec & { order: string }) | "here" | null;
  /** What enlisted play knows it as. */
  rank: "lord" | "companion" | "retinue" | null;
  /** The host's own. */
  data?: Json;
};
