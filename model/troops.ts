import * as z from "zod";
import { assertDefined } from "./assert.ts";
import { LIMITS } from "./limits.ts";
import { suggest } from "./spelling.ts";
import { fields, name, oneOf, speed } from "./values.ts";

/** In the order of their formations, 0 to 3. */
export const TROOP_CLASSES = ["infantry", "ranged", "cavalry", "horseArcher"] as const;
export type TroopClass = (typeof TROOP_CLASSES)[number];

/** The name of a troop: one that is built in, or one in the registry. */
export type TroopName = TroopClass | (string & {});

/** How large a unit is, and how it moves: metres, m/s, m/s² and degrees a second. */
export type Body = { radius: number; topSpeed: number; acceleration: number; turnRate: number };

/** A kind of soldier, with every figure filled in. Its own body is the one that it spawns with. */
export type Troop = Body & {
  name: TroopName;
  /** The built-in troop that it derives from, which gives its formation. */
  class: TroopClass;
  /** Whether it spawns on a mount. */
  mounted: boolean;
  onFoot: Body;
  riding: Body;
  /** Health and damage are measured in foot soldiers. */
  health: number;
  melee: { damage: number; seconds: number; reach: number };
  missile: { damage: number; seconds: number; range: number; accuracy: number } | null;
};

export type Troops = ReadonlyMap<string, Troop>;

/** The registry is asked whether it knows the name. */
export const troopName: z.ZodType<TroopName, TroopName> = name;

const radius = z.number().min(0.1).max(5);
const damage = z.number().min(0).max(LIMITS.health);
const seconds = z.number().min(0.1).max(600);

const bodyFields = {
  radius: radius.optional().describe("Metres."),
  topSpeed: speed.optional().describe("Metres a second."),
  acceleration: z.number().min(0.1).max(1000).optional().describe("Metres a second, each second."),
  turnRate: z.number().min(1).max(100_000).optional().describe("Degrees a second."),
};

export const troopSchema = fields({
  like: troopName
    .optional()
    .describe('The troop that gives what is left out, and the formation. Default "infantry".'),
  ...bodyFields,
  mounted: z.boolean().optional().describe("It spawns on a mount, whose figures are those above."),
  onFoot: fields(bodyFields).optional().describe("A mounted troop's figures once it has dismounted."),
  health: z.number().min(0.01).max(LIMITS.health).optional().describe("In foot soldiers."),
  melee: fields({
    damage: damage.optional().describe("Of a mean blow, in foot soldiers' health."),
    seconds: seconds.optional().describe("Between blows."),
    reach: z.number().min(0.2).max(10).optional().describe("Metres between two bodies."),
  })
    .optional()
    .describe("Its blows."),
  missile: fields({
    damage: damage.optional().describe("Of a mean missile, in foot soldiers' health."),
    seconds: seconds.optional().describe("Between missiles."),
    range: z.number().min(1).max(1000).optional().describe("Metres."),
    accuracy: z.number().min(0).max(1).optional().describe("The chance of a hit at no distance."),
  })
    .nullable()
    .optional()
    .describe("Its missiles. Null is none."),
});

/** A kind of soldier, as the host writes it. */
export type TroopDefinition = z.input<typeof troopSchema>;

export const troopNamed = (troops: Troops, troop: string): Troop =>
  assertDefined(troops.get(troop), "a troop");

/** The body of one of a troop, who by default rides if the troop does. */
export function troopBody(troops: Troops, name: string, isRiding?: boolean): Body {
  const troop = troopNamed(troops, name);
  return (isRiding ?? troop.mounted) ? troop.riding : troop.onFoot;
}

export const FORMATIONS_PER_SIDE = 8;

const troopClass = oneOf(TROOP_CLASSES);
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

export const formationIdOf = ({ side, formation }: { side: string; formation: number }): string =>
  idOfFormation(side, formation);
