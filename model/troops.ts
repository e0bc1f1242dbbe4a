import * as z from "zod";
import { suggest } from "./spelling.ts";
import { oneOf } from "./values.ts";

/** In the order of their formations, 0 to 3. */
export const TROOP_CLASSES = ["infantry", "ranged", "cavalry", "horseArcher"] as const;
export type TroopClass = (typeof TROOP_CLASSES)[number];

export const FORMATIONS_PER_SIDE = 8;

export const troopClass = oneOf(TROOP_CLASSES);
export const formationIndex = z
  .int()
  .min(0)
  .max(FORMATIONS_PER_SIDE - 1);

/** One of a side's formations, by troop class or by index. */
export const formationChoice = z.union([troopClass, formationIndex], {
  error: ({ input }) => `must be an index from 0 to 7 or a troop class; ${suggest(input, TROOP_CLASSES)}`,
});

export const indexOfFormation = (choice: TroopClass | number): number =>
  typeof choice === "number" ? choice : TROOP_CLASSES.indexOf(choice);
export const idOfFormation = (side: string, index: number): string => `${side}:${index}`;
export const rides = (troop: TroopClass): boolean => troop === "cavalry" || troop === "horseArcher";
export const shoots = (troop: TroopClass): boolean => troop === "ranged" || troop === "horseArcher";
export const formationIdOf = ({ side, formation }: { side: string; formation: number }): string =>
  idOfFormation(side, formation);
