export const RELATIONS = ["ally", "neutral", "enemy"] as const;

/** How two sides stand to each other. Only enemies fight, and only allies make way and share what they see. */
export type Relation = (typeof RELATIONS)[number];

/** Two sides, and how they stand. */
export type SidePair = { a: string; b: string; relation: Relation };
