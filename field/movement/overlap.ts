/** How far allies' bodies may overlap, in radii of the smaller. Those of others may not at all. */
export const Overlap = {
  /** Between two who stand. */
  standing: 0.16,
  /** Past one who stands or comes the other way, so that there is a way between files. */
  passing: 0.3,
  /** No step cuts into this, however hard a crowd presses… */
  most: 0.38,
  /** …but for that of one who turns sideways, since allies leave no other way. */
  squeezing: 1.1,
} as const;
