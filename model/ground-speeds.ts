/** The shares of a unit's speed that ground may give. */
export const GROUND_SPEEDS = { least: 0.05, most: 4 } as const;
